package dev.nativeops.nd4j.graphs;

import dev.nativeops.Internal;
import dev.nativeops.Port;
import dev.nativeops.nd4j.arrays.Handles;
import dev.nativeops.nd4j.execution.Kind;
import dev.nativeops.nd4j.execution.PackedCall;
import dev.nativeops.nd4j.execution.Profiling;
import dev.nativeops.nd4j.memory.Pointers;
import dev.nativeops.nd4j.memory.Resource;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** An {@code nd_model}. It is freed when it is closed or unreachable, once no run holds it. */
public final class NativeModel {
    /** The most words that {@code nd_packed_infer} stores for one output. */
    private static final int WORDS_OF_A_RESULT = 69;

    private final Resource resource;
    private final long[] inputCount = new long[1], outputCount = new long[1];

    /** {@code bytes} is about what it holds. */
    private NativeModel(long bytes, Consumer<long[]> make) {
        long handle;
        try {
            handle = Handles.stored(make);
        } catch (RuntimeException cause) {
            throw refusal(cause);
        }
        Internal.nd_model_counts(handle, inputCount, outputCount);
        resource = new Resource(handle, bytes, () -> Internal.nd_model_free(handle));
    }

    /** JavaCPP gives the library's errors no class of their own. */
    private static RuntimeException refusal(RuntimeException cause) {
        return cause.getClass() == RuntimeException.class ? new IllegalArgumentException(cause.getMessage()) : cause;
    }

    public static NativeModel load(File file, List<String> outputs) {
        byte[][] names = outputs.stream().map(NativeModel::text).toArray(byte[][]::new);
        try (PointerPointer<?> list = new PointerPointer<>(names)) {
            return new NativeModel(file.length(),
                    out -> Internal.nd_model_load_outputs(Handles.path(file), names.length, list.address(), out));
        }
    }

    /** A network without parameters has null or an empty array for them. */
    public static NativeModel ofNetwork(String configuration, INDArray parameters) {
        INDArray given = parameters == null ? Nd4j.empty() : parameters;
        return Handles.with(given, array -> new NativeModel(
                bytes(given), out -> Internal.nd_model_from_dl4j(text(configuration), array, out)));
    }

    /** {@code description} is the integers of {@code nd_packed_compile}. */
    static NativeModel ofGraph(List<INDArray> constants, long[] description) {
        return new NativeModel(constants.stream().mapToLong(NativeModel::bytes).sum(), out -> {
            PackedCall call = new PackedCall(Kind.CUSTOM);
            constants.forEach(call::input);
            call.ints(description).read(0, (words, count, room) -> Internal.nd_packed_compile(words, count, out));
        });
    }

    private static long bytes(INDArray array) {
        return array.isEmpty() || array.isS() ? 0 : array.length() * array.dataType().width();
    }

    private static byte[] text(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("The text " + text.replace("\0", "\\0") + " holds a NUL");
        }
        return (text + '\0').getBytes(StandardCharsets.UTF_8);
    }

    private <T> T held(LongFunction<T> use) {
        long handle = resource.enter();
        if (handle == 0) {
            throw new IllegalStateException("The model has been closed");
        }
        try {
            return use.apply(handle);
        } catch (RuntimeException cause) {
            throw refusal(cause);
        } finally {
            resource.leave();
        }
    }

    public List<Port> ports(boolean ofOutputs) {
        List<Port> ports = new ArrayList<>();
        ByteBuffer port = ByteBuffer.allocateDirect(5 * Long.BYTES).order(ByteOrder.nativeOrder());
        return held(handle -> {
            for (long index = 0; index < (ofOutputs ? outputCount : inputCount)[0]; index++) {
                if (ofOutputs) {
                    Internal.nd_model_output(handle, index, new Pointer(port).address());
                } else {
                    Internal.nd_model_input(handle, index, new Pointer(port).address());
                }
                ports.add(described(port));
            }
            return List.copyOf(ports);
        });
    }

    /** Reads an {@code nd_port}. */
    private static Port described(ByteBuffer port) {
        int dtype = port.getInt(8), rank = port.getInt(12);
        long[] shape = rank < 0 ? null : new long[rank];
        if (rank > 0) {
            Pointers.bytes(port.getLong(16), (long) rank * Long.BYTES).asByteBuffer().order(ByteOrder.nativeOrder())
                    .asLongBuffer().get(shape);
        }
        return new Port(Handles.text(port.getLong(0)), dtype == 0 ? null : DataType.fromInt(dtype), shape,
                port.getInt(32) != 0);
    }

    /** A null input is left out. */
    private static PackedCall packed(INDArray[] inputs, int report) {
        int[] places = new int[inputs.length];
        int count = 0;
        for (int place = 0; place < inputs.length; place++) {
            if (inputs[place] != null) {
                if (Profiling.isSuspect(inputs[place])) {
                    throw new IllegalStateException("Input " + place + " is closed, or its workspace has been left");
                }
                Nd4j.getCompressor().autoDecompress(inputs[place]);
                places[count++] = place;
            }
        }
        PackedCall call = new PackedCall(Kind.CUSTOM, report);
        for (int index = 0; index < count; index++) {
            call.input(inputs[places[index]]);
        }
        return call.ints(count == places.length ? places : Arrays.copyOf(places, count));
    }

    public INDArray[] run(INDArray[] inputs) {
        int count = (int) outputCount[0], capacity = Math.multiplyExact(count, WORDS_OF_A_RESULT);
        long[] handles = new long[count];
        long[][] shapes = new long[count][];
        INDArray[] outputs = new INDArray[count];
        try {
            held(handle -> {
                PackedCall call = packed(inputs, 0);
                call.read(capacity, (words, size, room) -> {
                    Internal.nd_packed_infer(handle, words, size, room, capacity);
                    for (int index = 0, at = 0; index < count; at += 1 + shapes[index++].length) {
                        handles[index] = call.result(at);
                        shapes[index] = call.shapeInfoAt(at + 1);
                    }
                });
                return null;
            });
            for (int index = 0; index < count; index++) {
                long handle = handles[index];
                handles[index] = 0;
                outputs[index] = Handles.adopted(handle, shapes[index]);
            }
            return outputs;
        } finally {
            for (long handle : handles) {
                if (handle != 0) {
                    Internal.deleteDataBuffer(handle);
                }
            }
        }
    }

    /** {@code kind} is one of the {@code ND_REPORT_} numbers. */
    public String report(INDArray[] inputs, int kind) {
        long array = held(handle -> Handles.stored(out -> packed(inputs, kind)
                .read(0, (words, count, room) -> Internal.nd_packed_report(handle, words, count, out))));
        try {
            return new String(Handles.strings(array, 1).get(0), StandardCharsets.UTF_8);
        } finally {
            Internal.nd_free(array);
        }
    }

    public void close() {
        resource.close();
    }
}
