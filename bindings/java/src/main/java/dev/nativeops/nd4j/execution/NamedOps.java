package dev.nativeops.nd4j.execution;

import dev.nativeops.NativeOpsBinding;
import dev.nativeops.nd4j.memory.TextBuffer;
import dev.nativeops.nd4j.repairs.Backward;
import dev.nativeops.nd4j.repairs.Repairs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.cpu.nativecpu.rng.CpuNativeRandom;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

/** Runs ND4J's custom ops. Failures have the exception types that they have on stock, with the cause in the message. */
public final class NamedOps {
    public static final Map<String, CustomOpDescriptor> CATALOGUE = Repairs.registerThrough(readCatalogue());

    private NamedOps() {}

    private static Map<String, CustomOpDescriptor> readCatalogue() {
        Map<String, CustomOpDescriptor> ops = new HashMap<>();
        for (String record : new NativeOpsBinding().getAllCustomOps().split(";")) {
            String[] fields = record.split(":");
            ops.put(fields[0], CustomOpDescriptor.builder()
                    .hash(Long.parseLong(fields[1]))
                    .numInputs(Integer.parseInt(fields[2]))
                    .numOutputs(Integer.parseInt(fields[3]))
                    .allowsInplace(fields[4].equals("1"))
                    .numTArgs(Integer.parseInt(fields[5]))
                    .numIArgs(Integer.parseInt(fields[6]))
                    .build());
        }
        return ops;
    }

    public static PackedCall call(String name) {
        return new PackedCall(Kind.CUSTOM, CATALOGUE.get(name).getHash());
    }

    /** None while the op still lacks its inputs. */
    public static List<LongShapeDescriptor> outputShapes(CustomOp op, Arguments arguments) {
        long hash = op.opHash();
        List<LongShapeDescriptor> shapes = new ArrayList<>();
        if (arguments.inputs.isEmpty() && op.getDescriptor().getNumInputs() >= 1) {
            return shapes;
        }
        try {
            GraphNodes.repairForShapes(op, hash, arguments);
            for (long[] words : arguments.pack(hash, List.of()).outputShapes()) {
                shapes.add(LongShapeDescriptor.fromShape(Shape.shape(words), Shape.stride(words),
                        Shape.elementWiseStride(words), Shape.order(words), ArrayOptionsHelper.dataType(words),
                        Shape.isEmpty(words)));
            }
        } catch (RuntimeException cause) {
            throw new ND4JIllegalStateException(failure(op, cause), cause);
        }
        return shapes;
    }

    /** Gives the op its outputs if it has none, and returns the flags of its call. */
    public static int prepare(CustomOp op) {
        GraphNodes.repairOutputs(op);
        if (op.isInplaceCall()) {
            return PackedCall.IN_PLACE;
        } else if (!op.outputArguments().isEmpty()) {
            // Some classes answer numOutputArguments with a constant.
            return 0;
        }
        List<LongShapeDescriptor> shapes = outputShapes(op, new Arguments(op));
        if (shapes.isEmpty() && op.numInputArguments() == 0 && op.getDescriptor().getNumInputs() >= 1) {
            throw new ND4JIllegalStateException("Op [" + op.opName() + "] has no inputs");
        }
        for (LongShapeDescriptor shape : shapes) {
            op.addOutputArgument(Nd4j.create(shape, false));
        }
        return PackedCall.ANY_SHAPE;
    }

    public static INDArray[] run(CustomOp op, Arguments arguments, OpContext context) {
        if (op instanceof Backward) {
            return ((Backward) op).run(arguments.inputs, arguments.outputs);
        }
        Context ours = context instanceof Context ? (Context) context : null;
        int flags = ours == null ? 0 : ours.flags();
        if (ours != null && !ours.hasOwnGenerator()) {
            return run(op, arguments, flags, Nd4j.getRandom());
        }
        CpuNativeRandom generator = new CpuNativeRandom(1);
        try {
            Pair<Long, Long> states = context.getRngStates();
            generator.setStates(states.getFirst(), states.getSecond());
            INDArray[] outputs = run(op, arguments, flags, generator);
            context.setRngStates(generator.rootState(), generator.nodeState());
            return outputs;
        } finally {
            generator.close();
        }
    }

    public static INDArray[] run(CustomOp op, Arguments arguments, int flags, Random random) {
        long hash = op.opHash();
        Pointer generator = random instanceof CpuNativeRandom ? random.getStatePointer() : null;
        try {
            GraphNodes.repair(op, hash, arguments);
            arguments.pack(hash, arguments.outputs).flags(flags).generator(generator).run();
        } catch (RuntimeException cause) {
            throw new RuntimeException(failure(op, cause), cause);
        }
        INDArray[] outputs = arguments.outputs.toArray(new INDArray[0]);
        for (INDArray output : outputs) {
            // An op that writes strings has grown their buffer.
            DataBuffer data = output.data();
            if (data instanceof TextBuffer) {
                ((TextBuffer) data).refresh();
            }
        }
        return outputs;
    }

    private static String failure(CustomOp op, RuntimeException cause) {
        String name = GraphNodes.isNode(op) ? " named \"" + ((DifferentialFunction) op).getOwnName() + "\"" : "";
        return "Op [" + op.opName() + "]" + name + " execution failed: " + cause.getMessage();
    }
}
