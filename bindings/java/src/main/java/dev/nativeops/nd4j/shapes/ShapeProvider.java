package dev.nativeops.nd4j.shapes;

import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.BaseShapeInfoProvider;

/** {@code Nd4j.getShapeInfoProvider()}. */
public final class ShapeProvider extends BaseShapeInfoProvider {
    @Override
    public Pair<DataBuffer, long[]> createShapeInformation(
            long[] shape, long[] stride, long ews, char order, DataType type, boolean empty) {
        return pair(ShapeInfo.of(shape, stride, ews, order, type, empty));
    }

    @Override
    public Pair<DataBuffer, long[]> createShapeInformation(
            long[] shape, long[] stride, long ews, char order, long extras) {
        return pair(ShapeInfo.of(shape, stride, Math.max(ews, 0), order, extras));
    }

    private static Pair<DataBuffer, long[]> pair(ShapeInfo info) {
        return new Pair<>(info.buffer, info.words);
    }

    @Override
    public long getCachedBytes() {
        return ShapeInfo.cachedBytes();
    }

    /** Nothing to do: the cache is small, and gives up entries by itself. */
    @Override
    public void purgeCache() {}
}
