package dev.nativeops.nd4j.graphs;

import dev.nativeops.nd4j.arrays.Shortcuts;
import dev.nativeops.nd4j.memory.Loan;
import java.util.LinkedHashMap;
import java.util.Map;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.OpaqueVariable;
import org.nd4j.nativeblas.OpaqueVariablesSet;

/** Runs the graphs that NativeOps keeps under ids. */
public final class StoredGraphs {
    private StoredGraphs() {}

    /** {@code ids} has the id of the variable for each of the inputs. */
    public static Map<String, INDArray> execute(NativeOps library, long graph, Map<String, INDArray> inputs,
            Map<String, Integer> ids) {
        int count = inputs.size();
        OpaqueVariablesSet results = Loan.call(() -> {
            try (PointerPointer<?> buffers = new PointerPointer<>(count); PointerPointer<?> shapes =
                    new PointerPointer<>(count);
                    IntPointer numbers = new IntPointer(count)) {
                int index = 0;
                for (Map.Entry<String, INDArray> input : inputs.entrySet()) {
                    if (!ids.containsKey(input.getKey())) {
                        throw new IllegalArgumentException("The input \"" + input.getKey() + "\" has no id");
                    }
                    // A copy is known to lie within its memory.
                    INDArray copy = Shortcuts.plainCopy(input.getValue());
                    buffers.put(index, copy.isEmpty() ? null : copy.data().addressPointer());
                    shapes.put(index, copy.shapeInfoDataBuffer().addressPointer());
                    numbers.put(index++, ids.get(input.getKey()));
                }
                return library.executeStoredGraph(null, graph, buffers, shapes, numbers, count);
            }
        });
        try {
            Map<String, INDArray> outputs = new LinkedHashMap<>();
            for (long index = 0; index < library.getVariablesSetSize(results); index++) {
                OpaqueVariable variable = library.getVariable(results, index);
                outputs.put(library.getVariableName(variable), copyOf(library, variable));
            }
            return outputs;
        } finally {
            library.deleteVariablesSet(results);
        }
    }

    private static INDArray copyOf(NativeOps library, OpaqueVariable variable) {
        LongPointer shapeInfo = library.getVariableShape(variable);
        long[] words = new long[Shape.shapeInfoLength((int) shapeInfo.get())];
        shapeInfo.get(words);
        DataType type = ArrayOptionsHelper.dataType(words);
        if (Shape.isEmpty(words)) {
            return Shape.rank(words) == 0 ? Nd4j.empty(type) : Nd4j.create(type, Shape.shape(words));
        }
        INDArray copy = Nd4j.createUninitialized(type, Shape.shape(words), 'c');
        Loan.run(() -> Pointer.memcpy(
                copy.data().addressPointer(), library.getVariableBuffer(variable), copy.length() * type.width()));
        return copy;
    }
}
