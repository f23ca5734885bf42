package dev.nativeops.nd4j.blas;

import dev.nativeops.nd4j.arrays.NativeArray;
import dev.nativeops.nd4j.execution.Profiling;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * The operands of one call of CBLAS or LAPACKE, as dense column-major copies in single or double precision. So a
 * routine sees a matrix as it is indexed, whatever its order, strides and floating dtype, and cannot reach past its
 * memory.
 */
final class ColumnMajor {
    /** CBLAS's word for this layout. */
    static final int LAYOUT = 102;

    /** Whether the routine runs in double precision. */
    final boolean wide;

    private final String routine;
    private final DataType type;
    private final List<INDArray> copies = new ArrayList<>();
    /** For each copy, the array that it goes back to, or null. */
    private final List<INDArray> targets = new ArrayList<>();

    ColumnMajor(String routine, INDArray first) {
        this.routine = routine;
        type = first.dataType();
        wide = type == DataType.DOUBLE;
        require(first.isR(), "it takes floating arrays, not " + type);
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(routine + ": " + otherwise);
        }
    }

    /** The position of {@code flag} among {@code letters}, in either case. */
    private int choice(char flag, String letters) {
        int position = letters.indexOf(Character.toUpperCase(flag));
        require(position >= 0, "'" + flag + "' is none of the letters " + letters);
        return position;
    }

    boolean transposes(char flag) { return choice(flag, "NTC") > 0; }
    boolean isLeft(char flag) { return choice(flag, "LR") == 0; }
    int trans(char flag) { return 111 + choice(flag, "NTC"); }
    int uplo(char flag) { return 121 + choice(flag, "UL"); }
    int diag(char flag) { return 131 + choice(flag, "NU"); }
    int side(char flag) { return 141 + choice(flag, "LR"); }

    static int length(INDArray vector) {
        return Math.toIntExact(vector.length());
    }

    /** The address of a copy of {@code array}. Its shape is {@code shape}, or any if that is one length. */
    long read(String name, INDArray array, long... shape) {
        boolean fits = shape.length == 1 ? array.length() == shape[0] : Arrays.equals(array.shape(), shape);
        require(fits, name + " has shape " + Arrays.toString(array.shape()) + ", not " + Arrays.toString(shape));
        require(array.dataType() == type, name + " is " + array.dataType() + ", not " + type);
        require(!array.isEmpty(), name + " is empty");
        return add(create(array.shape()).assign(array), null);
    }

    /** {@link #read} for an array that gets the copy's values at the {@link #finish}. */
    long update(String name, INDArray array, long... shape) {
        long address = read(name, array, shape);
        targets.set(targets.size() - 1, array);
        return address;
    }

    long scratch(long length) {
        return add(create(Math.max(length, 1)), null);
    }

    /** The copy that was made last. */
    INDArray last() {
        return copies.get(copies.size() - 1);
    }

    private INDArray create(long... shape) {
        return NativeArray.allocate(wide ? DataType.DOUBLE : DataType.FLOAT, shape, 'f', false, null);
    }

    private long add(INDArray copy, INDArray target) {
        copies.add(copy);
        targets.add(target);
        return copy.data().address();
    }

    void finish() {
        for (int index = 0; index < copies.size(); index++) {
            if (targets.get(index) != null) {
                Profiling.blasCall(false, targets.get(index));
                Profiling.checkValues(targets.get(index).assign(copies.get(index)));
            }
        }
        // Nothing else knows the copies, so their leases hold them for the routine.
        Reference.reachabilityFence(copies);
    }
}
