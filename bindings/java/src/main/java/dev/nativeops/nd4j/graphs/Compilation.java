package dev.nativeops.nd4j.graphs;

import dev.nativeops.nd4j.graphs.Description.Leaf;
import dev.nativeops.nd4j.memory.NativeBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * The models for one description, which all threads share.
 *
 * <p>A weight is either <i>frozen</i>, which is to say copied into the model and packed, or an input of each run. A
 * frozen one counts as changed once anything but a model has used its memory. It is then an input, until it has been
 * left alone for some runs; and each time that proves too few, twice as many are waited for.
 */
final class Compilation {
    private static final int MOST_PATIENCE = 256;

    final long[] key;
    /** The library has refused the graph, or has failed on inputs that ND4J's session took. */
    volatile boolean isGivenUp;

    private Watch[] watches;
    private int patience = 1;
    /** The model without a frozen weight, and the one with some. */
    private Variant plain, frozen;

    Compilation(long[] key) {
        this.key = key;
    }

    /** A weight as the last run saw it. */
    private static final class Watch {
        private final INDArray array;
        private final long[] shapeInfo;
        private final Object data, token;
        /** For how many runs it has been so. */
        int quiet;

        Watch(INDArray array) {
            this.array = array;
            shapeInfo = array.shapeInfoJava();
            data = array.data();
            token = token(array);
        }

        /** Null if its memory may be written unseen. */
        private static Object token(INDArray array) {
            boolean isOwn = array.data() instanceof NativeBuffer && !array.isAttached();
            return isOwn ? ((NativeBuffer) array.data()).storage().watch() : null;
        }

        boolean isStill(INDArray now) {
            return now == array && now.data() == data && token != null && token == token(now)
                    && Arrays.equals(shapeInfo, now.shapeInfoJava());
        }
    }

    /** A model, and for each weight what it has frozen, or null. */
    static final class Variant {
        private final Watch[] watches;
        private final NativeModel model;

        Variant(Description description, Watch[] watches) {
            this.watches = watches;
            List<Leaf> constants = new ArrayList<>(description.listed), inputs =
                    new ArrayList<>(description.placeholders);
            for (int index = 0; index < watches.length; index++) {
                (watches[index] == null ? inputs : constants).add(description.weights.get(index));
            }
            List<INDArray> arrays = new ArrayList<>();
            constants.forEach(leaf -> arrays.add(leaf.array));
            model = NativeModel.ofGraph(arrays,
                    new Words().list(values(constants)).list(values(inputs)).all(description.nodes.toArray())
                            .toArray());
        }

        private static int[] values(List<Leaf> leaves) {
            return leaves.stream().mapToInt(leaf -> leaf.value).toArray();
        }

        /** {@code placeholders} are in the order of the description's. */
        INDArray[] run(Description description, List<INDArray> placeholders) {
            List<INDArray> inputs = new ArrayList<>(placeholders);
            for (int index = 0; index < watches.length; index++) {
                if (watches[index] == null) {
                    inputs.add(description.weights.get(index).array);
                }
            }
            return model.run(inputs.toArray(new INDArray[0]));
        }
    }

    /** The model that is right for the weights as they are now. */
    synchronized Variant current(Description description) {
        boolean isFirst = watches == null, isStale = false, canFreezeMore = false;
        watches = isFirst ? new Watch[description.weights.size()] : watches;
        for (int index = 0; index < watches.length; index++) {
            INDArray array = description.weights.get(index).array;
            if (isFirst || !watches[index].isStill(array)) {
                watches[index] = new Watch(array);
                watches[index].quiet = isFirst && watches[index].token != null ? patience : 0;
            } else if (watches[index].quiet < MOST_PATIENCE) {
                watches[index].quiet++;
            }
            Watch kept = frozen == null ? null : frozen.watches[index];
            isStale |= kept != null && kept != watches[index];
            canFreezeMore |= kept == null && watches[index].quiet >= patience;
        }
        if (isStale || canFreezeMore) {
            // A run that another thread has begun keeps the old model, which goes when it is unreachable.
            patience = frozen == null ? patience : Math.min(2 * patience, MOST_PATIENCE);
            Watch[] quiet = Arrays.stream(watches).map(watch -> watch.quiet >= patience ? watch : null)
                    .toArray(Watch[]::new);
            frozen = null;
            frozen = Arrays.stream(quiet).anyMatch(watch -> watch != null) ? new Variant(description, quiet) : null;
        }
        if (frozen == null && plain == null) {
            plain = new Variant(description, new Watch[watches.length]);
        }
        return frozen == null ? plain : frozen;
    }
}
