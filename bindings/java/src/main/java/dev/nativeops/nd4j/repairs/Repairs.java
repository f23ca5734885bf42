package dev.nativeops.nd4j.repairs;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.imports.converters.ImportClassMapping;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.impl.shape.CreateView;
import org.nd4j.linalg.api.ops.impl.transforms.dtype.MinMaxDataType;

/**
 * The table of repairs, and their registration with ND4J's {@code DifferentialFunctionClassHolder}.
 *
 * <p>That class takes about a second to start, so the backend waits until SameDiff starts it. It then goes through the
 * backend's catalogue of ops, and notes for each the class that {@link ImportClassMapping} has under its name.
 */
public final class Repairs {
    private static final String HOLDER = "org.nd4j.imports.converters.DifferentialFunctionClassHolder";

    private Repairs() {}

    /** What SameDiff is to make when it copies or loads a node. */
    private static List<DifferentialFunction> standIns() {
        return List.of(
                new Elementwise.Assignment(), new Elementwise.Angle(), new Elementwise.Minimum(),
                new Elementwise.ClipValues(),
                new Indexing.Gather(), new Indexing.ScatterUpdate(), new Indexing.ScatterMul(),
                new Indexing.ScatterDiv(), new Indexing.Stitch(),
                new Shapes.Flatten(), new Shapes.Grid(), new Shapes.Pad(), new Shapes.SetDiagonal(),
                new Shapes.BatchToSpace(), new Shapes.Permute(),
                new Products.Tensor(), new Products.Batch(), new Products.Cross(), new Products.Inverse(),
                new Normalisations.Softmax(), new Normalisations.LogSoftmax(), new Normalisations.LogSumExp(),
                new Normalisations.ClipNorm(), new Normalisations.BatchNorm(),
                new Layers.Convolution(), new Layers.AveragePooling(), new Layers.Lstm(),
                new Images.Resize(), new Images.Fold(),
                new Losses.AbsoluteDifference(), new Losses.CosineDistance(), new Losses.Hinge(), new Losses.Huber(),
                new Losses.Log(), new Losses.LogPoisson(), new Losses.PairwiseSquaredError(), new Losses.SquaredError(),
                new Losses.SigmoidCrossEntropy(), new Losses.SoftmaxCrossEntropy(), new Losses.WithLogits(),
                new Losses.Sparse(), new Losses.L2());
    }

    /** What is to be found by name from then on, by the importers and when a node is saved. */
    private static List<DifferentialFunction> prototypes() {
        return List.of(new ImportedSoftmax(), new Variances());
    }

    /** Ops that SameDiff saves, but has no class to load by. */
    private static List<DifferentialFunction> unlisted() {
        return List.of(new CreateView(), new MinMaxDataType());
    }

    /** A view of the catalogue, which cannot be changed, and registers the repairs when the holder reads it. */
    public static Map<String, CustomOpDescriptor> registerThrough(Map<String, CustomOpDescriptor> catalogue) {
        Set<Map.Entry<String, CustomOpDescriptor>> entries = Collections.unmodifiableMap(catalogue).entrySet();
        return new AbstractMap<>() {
            @Override public CustomOpDescriptor get(Object name) { return catalogue.get(name); }
            @Override public boolean containsKey(Object name) { return catalogue.containsKey(name); }

            @Override
            public Set<Entry<String, CustomOpDescriptor>> entrySet() {
                return new AbstractSet<>() {
                    @Override public int size() { return entries.size(); }

                    @Override
                    public Iterator<Entry<String, CustomOpDescriptor>> iterator() {
                        return holderIsReading() ? withStandIns(entries.iterator()) : entries.iterator();
                    }
                };
            }
        };
    }

    private static boolean holderIsReading() {
        return StackWalker.getInstance().walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(HOLDER)));
    }

    /** The stand-ins have their ops' names for as long as the iteration lasts, so that no importer makes one. */
    private static <T> Iterator<T> withStandIns(Iterator<T> entries) {
        Map<String, DifferentialFunction> byName = ImportClassMapping.getOpNameMapping(), afterwards = new HashMap<>();
        unlisted().forEach(op -> byName.put(op.opName(), op));
        standIns().forEach(op -> afterwards.put(op.opName(), byName.put(op.opName(), op)));
        prototypes().forEach(op -> afterwards.put(op.opName(), op));
        return new Iterator<>() {
            @Override public T next() { return entries.next(); }

            @Override
            public boolean hasNext() {
                if (!entries.hasNext()) {
                    byName.putAll(afterwards);
                }
                return entries.hasNext();
            }
        };
    }
}
