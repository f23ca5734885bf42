package dev.nativeops;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.bytedeco.javacpp.BooleanPointer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.annotation.Name;
import org.bytedeco.javacpp.annotation.Namespace;
import org.bytedeco.javacpp.annotation.Platform;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.OpaqueConstantDataBuffer;
import org.nd4j.nativeblas.OpaqueConstantShapeBuffer;
import org.nd4j.nativeblas.OpaqueContext;
import org.nd4j.nativeblas.OpaqueDataBuffer;
import org.nd4j.nativeblas.OpaqueLaunchContext;
import org.nd4j.nativeblas.OpaqueRandomGenerator;
import org.nd4j.nativeblas.OpaqueResultWrapper;
import org.nd4j.nativeblas.OpaqueShapeList;
import org.nd4j.nativeblas.OpaqueTadPack;
import org.nd4j.nativeblas.OpaqueVariable;
import org.nd4j.nativeblas.OpaqueVariablesSet;

/**
 * ND4J's {@link NativeOps} on the nativeops library. It works without starting ND4J, and {@code nativeops.h} says what
 * each function does. A native error becomes a {@link RuntimeException} from the call that caused it, so
 * {@link #lastErrorCode} has nothing left to report.
 */
@Platform(include = "glue.h", link = "nativeops", library = "jninativeops", compiler = "cpp11")
@Namespace("checked")
@SuppressWarnings("rawtypes") // The interface has raw PointerPointers.
public class NativeOpsBinding implements NativeOps {
    static {
        // Nothing is loaded while JavaCPP generates the glue from this class.
        if (Loader.isLoadLibraries()) {
            Libraries.load();
            requireVersion(jarVersion());
        }
    }

    /** Loads the library if this is its first use. One of another version is an {@link UnsatisfiedLinkError}. */
    public NativeOpsBinding() {}

    /** Calling it initialises this class. */
    static void load() {}

    /** It is not taken from the manifest, which a shaded jar replaces. */
    private static String jarVersion() {
        try (InputStream file = NativeOpsBinding.class.getResourceAsStream("version.txt")) {
            if (file == null) {
                throw new UnsatisfiedLinkError("dev/nativeops/version.txt is missing from the jar");
            }
            return new String(file.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static void requireVersion(String version) {
        if (!version.equals(nd_version())) {
            throw new UnsatisfiedLinkError("nd4j-nativeops " + version + " needs libnativeops " + version
                    + ", but this process has loaded " + nd_version()
                    + ". Look for another copy on the class path, on LD_LIBRARY_PATH or in another class loader");
        }
    }

    private static native String nd_version();

    /** Reads the file that {@code path} names: its bytes up to a NUL or its limit. */
    @Override
    public Pointer numpyFromFile(BytePointer path) {
        return numpyFromFile(terminated(path));
    }

    /** Reads the file that {@code path} names: its bytes up to a NUL or its limit. */
    @Override
    public Pointer mapFromNpzFile(BytePointer path) {
        return mapFromNpzFile(terminated(path));
    }

    /** Also sets the pointer to null, so that a generator that is closed twice or used afterwards does no harm. */
    @Override
    public void deleteRandomGenerator(OpaqueRandomGenerator generator) {
        if (generator != null) {
            freeGenerator(generator);
            generator.setNull();
        }
    }

    private static byte[] terminated(BytePointer path) {
        if (path == null || path.isNull()) {
            return null;
        }
        byte[] bytes = path.getStringBytes();
        return Arrays.copyOf(bytes, bytes.length + 1);
    }

    private native Pointer numpyFromFile(byte[] path);
    private native Pointer mapFromNpzFile(byte[] path);
    private native @Name("deleteRandomGenerator") void freeGenerator(OpaqueRandomGenerator generator);

    /** The number of bytes before the payload in {@link #numpyFromNd4j}'s image. Later versions of ND4J call it. */
    public native long numpyHeaderLength(OpaqueDataBuffer buffer, Pointer shapeBuffer);

    // The error group.

    public native int lastErrorCode();
    public native String lastErrorMessage();

    // The buffer group.

    public native OpaqueDataBuffer allocateDataBuffer(long elements, int dataType, boolean allocateBoth);
    public native OpaqueDataBuffer dbAllocateDataBuffer(long elements, int dataType, boolean allocateBoth);
    public native OpaqueDataBuffer dbCreateExternalDataBuffer(long elements, int dataType, Pointer primary,
            Pointer special);
    public native OpaqueDataBuffer dbCreateView(OpaqueDataBuffer dataBuffer, long length, long offset);
    public native Pointer dbPrimaryBuffer(OpaqueDataBuffer dataBuffer);
    public native Pointer dbSpecialBuffer(OpaqueDataBuffer dataBuffer);
    public native void dbExpandBuffer(OpaqueDataBuffer dataBuffer, long elements);
    public native void dbAllocatePrimaryBuffer(OpaqueDataBuffer dataBuffer);
    public native void dbAllocateSpecialBuffer(OpaqueDataBuffer dataBuffer);
    public native void dbSetPrimaryBuffer(OpaqueDataBuffer dataBuffer, Pointer primaryBuffer, long numElements);
    public native void dbSetSpecialBuffer(OpaqueDataBuffer dataBuffer, Pointer specialBuffer, long numElements);
    public native void dbSyncToSpecial(OpaqueDataBuffer dataBuffer);
    public native void dbSyncToPrimary(OpaqueDataBuffer dataBuffer);
    public native void dbTickHostRead(OpaqueDataBuffer dataBuffer);
    public native void dbTickHostWrite(OpaqueDataBuffer dataBuffer);
    public native void dbTickDeviceRead(OpaqueDataBuffer dataBuffer);
    public native void dbTickDeviceWrite(OpaqueDataBuffer dataBuffer);
    public native void deleteDataBuffer(OpaqueDataBuffer dataBuffer);
    public native void dbClose(OpaqueDataBuffer dataBuffer);
    public native int dbLocality(OpaqueDataBuffer dataBuffer);
    public native int dbDeviceId(OpaqueDataBuffer dataBuffer);
    public native int dbUseCount(OpaqueDataBuffer dataBuffer);
    public native void dbSetDeviceId(OpaqueDataBuffer dataBuffer, int deviceId);
    public native void dbExpand(OpaqueDataBuffer dataBuffer, long newLength);

    // The shape group.

    public native int lengthForShapeBufferPointer(Pointer buffer);
    public native void ravelMultiIndex(PointerPointer extraPointers, LongPointer indices, LongPointer flatIndices,
            long length, LongPointer shapeInfo, int mode);
    public native void unravelIndex(PointerPointer extraPointers, LongPointer indices, LongPointer flatIndices,
            long length, LongPointer shapeInfo);
    public native OpaqueConstantShapeBuffer shapeBuffer(int rank, LongPointer shape, LongPointer strides, int dtype,
            char order, long ews, boolean empty);
    public native OpaqueConstantShapeBuffer shapeBufferEx(int rank, LongPointer shape, LongPointer strides, int dtype,
            char order, long ews, long extras);
    public native Pointer getConstantShapeBufferPrimary(OpaqueConstantShapeBuffer dbf);
    public native Pointer getConstantShapeBufferSpecial(OpaqueConstantShapeBuffer dbf);
    public native void deleteConstantShapeBuffer(OpaqueConstantShapeBuffer state);

    // The tad group.

    public native OpaqueTadPack tadOnlyShapeInfo(LongPointer shapeInfo, IntPointer dimension, int dimensionLength);
    public native LongPointer getPrimaryShapeInfo(OpaqueTadPack pack);
    public native LongPointer getPrimaryOffsets(OpaqueTadPack pack);
    public native LongPointer getSpecialShapeInfo(OpaqueTadPack pack);
    public native LongPointer getSpecialOffsets(OpaqueTadPack pack);
    public native long getNumberOfTads(OpaqueTadPack pack);
    public native int getShapeInfoLength(OpaqueTadPack pack);
    public native void deleteTadPack(OpaqueTadPack pointer);

    // The constant group.

    public native OpaqueConstantDataBuffer constantBufferDouble(int dtype, DoublePointer data, int length);
    public native OpaqueConstantDataBuffer constantBufferLong(int dtype, LongPointer data, int length);
    public native Pointer getConstantDataBufferPrimary(OpaqueConstantDataBuffer dbf);
    public native Pointer getConstantDataBufferSpecial(OpaqueConstantDataBuffer dbf);
    public native long getConstantDataBufferLength(OpaqueConstantDataBuffer dbf);
    public native void deleteConstantDataBuffer(OpaqueConstantDataBuffer state);

    // The memory group.

    public native Pointer mallocHost(long memorySize, int flags);
    public native int freeHost(Pointer pointer);
    public native Pointer pointerForAddress(long address);
    public native LongPointer mmapFile(PointerPointer extraPointers, String fileName, long length);
    public native void munmapFile(PointerPointer extraPointers, LongPointer ptrMap, long length);
    public native void deleteIntArray(Pointer pointer);
    public native void deleteLongArray(Pointer pointer);
    public native void deletePointerArray(Pointer pointer);
    public native void tryPointer(Pointer extras, Pointer buffer, int numBytesToRead);
    public native long getCachedMemory(int deviceId);

    // The exec group.

    public native void execIndexReduceScalar(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape);
    public native void execIndexReduce(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, OpaqueDataBuffer dimensions, LongPointer dimensionsShape,
            LongPointer deviceDimensionsShape);
    public native void execBroadcast(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, OpaqueDataBuffer y, LongPointer yShape, LongPointer deviceYShape,
            OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape, OpaqueDataBuffer dimensions,
            LongPointer dimensionsShape, LongPointer deviceDimensionsShape);
    public native void execBroadcastBool(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer y, LongPointer yShape,
            LongPointer deviceYShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            Pointer extraParams, OpaqueDataBuffer dimensions, LongPointer dimensionsShape,
            LongPointer deviceDimensionsShape);
    public native void execPairwiseTransform(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer y, LongPointer yShape,
            LongPointer deviceYShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            Pointer extraParams);
    public native void execPairwiseTransformBool(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer y, LongPointer yShape,
            LongPointer deviceYShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            Pointer extraParams);
    public native void execReduceFloat(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape);
    public native void execReduceSame(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape);
    public native void execReduceBool(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape);
    public native void execReduceLong(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape);
    public native void execReduceFloat2(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, OpaqueDataBuffer dimensions, LongPointer dimensionsShape,
            LongPointer deviceDimensionsShape);
    public native void execReduceSame2(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, OpaqueDataBuffer dimensions, LongPointer dimensionsShape,
            LongPointer deviceDimensionsShape);
    public native void execReduceBool2(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, OpaqueDataBuffer dimensions, LongPointer dimensionsShape,
            LongPointer deviceDimensionsShape);
    public native void execReduceLong2(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, OpaqueDataBuffer dimensions, LongPointer dimensionsShape,
            LongPointer deviceDimensionsShape);
    public native void execReduce3(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer y, LongPointer yShape,
            LongPointer deviceYShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape);
    public native void execReduce3Scalar(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer y, LongPointer yShape,
            LongPointer deviceYShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape);
    public native void execReduce3Tad(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer y, LongPointer yShape,
            LongPointer deviceYShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            OpaqueDataBuffer dimensions, LongPointer dimensionsShape, LongPointer deviceDimensionsShape,
            LongPointer tadOnlyShapeInfo, LongPointer tadOffsets, LongPointer yTadOnlyShapeInfo,
            LongPointer yTadOffsets);
    public native void execReduce3All(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer y, LongPointer yShape,
            LongPointer deviceYShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            OpaqueDataBuffer dimensions, LongPointer dimensionsShape, LongPointer deviceDimensionsShape,
            LongPointer xTadShape, LongPointer xOffsets, LongPointer yTadShape, LongPointer yOffsets);
    public native void execScalar(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            OpaqueDataBuffer y, LongPointer yShape, LongPointer deviceYShape, Pointer extraParams);
    public native void execScalarBool(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            OpaqueDataBuffer y, LongPointer yShape, LongPointer deviceYShape, Pointer extraParams);
    public native void execSummaryStatsScalar(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, boolean biasCorrected);
    public native void execSummaryStats(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, boolean biasCorrected);
    public native void execSummaryStatsTad(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, Pointer extraParams, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, OpaqueDataBuffer dimensions, LongPointer dimensionsShape,
            LongPointer deviceDimensionsShape, boolean biasCorrected, LongPointer tadShapeInfo, LongPointer tadOffsets);
    public native void execTransformFloat(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, Pointer extraParams);
    public native void execTransformSame(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, Pointer extraParams);
    public native void execTransformStrict(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, Pointer extraParams);
    public native void execTransformBool(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, Pointer extraParams);
    public native void execTransformAny(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            Pointer extraParams);
    public native void execScalarTad(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x, LongPointer xShape,
            LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            OpaqueDataBuffer y, LongPointer yShape, LongPointer deviceYShape, Pointer extraParams,
            OpaqueDataBuffer dimensions, LongPointer dimensionsShape, LongPointer deviceDimensionsShape,
            LongPointer tadShapeInfo, LongPointer tadOffsets, LongPointer tadShapeInfoZ, LongPointer tadOffsetsZ);
    public native void execScalarBoolTad(PointerPointer extraPointers, int opNum, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, OpaqueDataBuffer y, LongPointer yShape, LongPointer deviceYShape,
            Pointer extraParams, OpaqueDataBuffer dimensions, LongPointer dimensionsShape,
            LongPointer deviceDimensionsShape, LongPointer tadShapeInfo, LongPointer tadOffsets,
            LongPointer tadShapeInfoZ, LongPointer tadOffsetsZ);
    public native void execAggregate(PointerPointer extras, int opNum, PointerPointer arguments, int numArguments,
            PointerPointer shapes, int numShapes, IntPointer indexArguments, int numIndexArguments,
            PointerPointer intArrays, int numIntArrays, Pointer realArguments, int numRealArguments, int dataType);
    public native void execAggregateBatch(PointerPointer extras, int numAggregates, int opNum, int maxArgs,
            int maxShapes, int maxIntArrays, int maxIntArraySize, int maxIdx, int maxReals, Pointer ptrToArguments,
            int dataType);

    // The array group.

    public native void specialConcat(PointerPointer extraPointers, int dimension, int numArrays, PointerPointer data,
            PointerPointer inputShapeInfo, Pointer results, LongPointer resultShapeInfo, PointerPointer tadPointers,
            PointerPointer tadOffsets);
    public native void pullRows(PointerPointer extraPointers, OpaqueDataBuffer x, LongPointer xShapeInfo,
            LongPointer dxShapeInfo, OpaqueDataBuffer z, LongPointer zShapeInfo, LongPointer dzShapeInfo, long n,
            LongPointer indexes, LongPointer tadShapeInfo, LongPointer tadOffsets, LongPointer zTadShapeInfo,
            LongPointer zTadOffsets);
    public native void average(PointerPointer extraPointers, PointerPointer x, LongPointer xShapeInfo,
            PointerPointer dx, LongPointer dxShapeInfo, Pointer z, LongPointer zShapeInfo, Pointer dz,
            LongPointer dzShapeInfo, int n, long length, boolean propagate);
    public native void accumulate(PointerPointer extraPointers, PointerPointer x, LongPointer xShapeInfo,
            PointerPointer dx, LongPointer dxShapeInfo, Pointer z, LongPointer zShapeInfo, Pointer dz,
            LongPointer dzShapeInfo, int n, long length);
    public native void shuffle(PointerPointer extraPointers, PointerPointer x, PointerPointer xShapeInfo,
            PointerPointer dx, PointerPointer dxShapeInfo, PointerPointer z, PointerPointer zShapeInfo,
            PointerPointer dz, PointerPointer dzShapeInfo, int n, IntPointer shuffleMap, PointerPointer tadShapeInfo,
            PointerPointer tadOffsets);
    public native void tear(PointerPointer extras, OpaqueDataBuffer tensor, LongPointer xShapeInfo,
            LongPointer dxShapeInfo, PointerPointer targets, LongPointer zShapeInfo, LongPointer tadShapeInfo,
            LongPointer tadOffsets);
    public native void scatterUpdate(PointerPointer extraPointers, int opCode, int numOfUpdates, Pointer hX,
            LongPointer hXShapeInfo, LongPointer hxOffsets, Pointer dX, LongPointer dXShapeInfo, LongPointer dxOffsets,
            Pointer hY, LongPointer hYShapeInfo, LongPointer hyOffsets, Pointer dY, LongPointer dYShapeInfo,
            LongPointer dyOffsets, Pointer hIndices, LongPointer hIndicesShapeInfo, Pointer dIndices,
            LongPointer dIndicesShapeInfo);
    public native void inspectArray(PointerPointer extraPointers, Pointer buffer, LongPointer shapeInfo,
            Pointer specialBuffer, LongPointer specialShapeInfo, Pointer debugInfo);

    // The custom-op group.

    public native String getAllCustomOps();
    public native String getAllOperations();
    public native int execCustomOp2(PointerPointer extraPointers, long opHashCode, Pointer context);
    public native int execCustomOp(PointerPointer extraPointers, long opHashCode, PointerPointer inputBuffers,
            PointerPointer inputShapes, int numInput, PointerPointer outputBuffers, PointerPointer outputShapes,
            int numOutputs, DoublePointer tArgs, int numTArgs, LongPointer iArgs, int numIArgs, BooleanPointer bArgs,
            int numBArgs, boolean isInplace);
    public native OpaqueShapeList calculateOutputShapes(PointerPointer extraPointers, long hash,
            PointerPointer inputShapes, int numInputShapes, DoublePointer tArgs, int numTArgs, LongPointer iArgs,
            int numIArgs);
    public native OpaqueShapeList calculateOutputShapes2(PointerPointer extraPointers, long hash,
            PointerPointer inputBuffers, PointerPointer inputShapes, int numInputShapes, DoublePointer tArgs,
            int numTArgs, LongPointer iArgs, int numIArgs, BooleanPointer bArgs, int numBArgs, IntPointer dArgs,
            int numDArgs);
    public native long getShapeListSize(OpaqueShapeList list);
    public native LongPointer getShape(OpaqueShapeList list, long i);
    public native void deleteShapeList(Pointer ptr);

    // The context group.

    public native OpaqueContext createGraphContext(int nodeId);
    public native OpaqueRandomGenerator getGraphContextRandomGenerator(OpaqueContext ptr);
    public native void markGraphContextInplace(OpaqueContext ptr, boolean reallyInplace);
    public native void setGraphContextCudaContext(OpaqueContext ptr, Pointer stream, Pointer reductionPointer,
            Pointer allocationPointer);
    public native void setGraphContextInputArray(OpaqueContext ptr, int index, Pointer buffer, Pointer shapeInfo,
            Pointer specialBuffer, Pointer specialShapeInfo);
    public native void setGraphContextOutputArray(OpaqueContext ptr, int index, Pointer buffer, Pointer shapeInfo,
            Pointer specialBuffer, Pointer specialShapeInfo);
    public native void setGraphContextInputBuffer(OpaqueContext ptr, int index, OpaqueDataBuffer databuffer,
            Pointer shapeInfo, Pointer specialShapeInfo);
    public native void setGraphContextOutputBuffer(OpaqueContext ptr, int index, OpaqueDataBuffer databuffer,
            Pointer shapeInfo, Pointer specialShapeInfo);
    public native void setGraphContextTArguments(OpaqueContext ptr, DoublePointer arguments, int numberOfArguments);
    public native void setGraphContextIArguments(OpaqueContext ptr, LongPointer arguments, int numberOfArguments);
    public native void setGraphContextDArguments(OpaqueContext ptr, IntPointer arguments, int numberOfArguments);
    public native void setGraphContextBArguments(OpaqueContext ptr, BooleanPointer arguments, int numberOfArguments);
    public native void ctxAllowHelpers(OpaqueContext ptr, boolean reallyAllow);
    public native void ctxSetExecutionMode(OpaqueContext ptr, int execMode);
    public native void ctxShapeFunctionOverride(OpaqueContext ptr, boolean reallyOverride);
    public native void ctxPurge(OpaqueContext ptr);
    public native void deleteGraphContext(OpaqueContext ptr);

    // The random group.

    public native void execRandom(PointerPointer extraPointers, int opNum, Pointer state, OpaqueDataBuffer z,
            LongPointer zShape, LongPointer deviceZShape, Pointer extraParams);
    public native void execRandom3(PointerPointer extraPointers, int opNum, Pointer state, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer y, LongPointer yShape,
            LongPointer deviceYShape, OpaqueDataBuffer z, LongPointer zShape, LongPointer deviceZShape,
            Pointer extraParams);
    public native void execRandom2(PointerPointer extraPointers, int opNum, Pointer state, OpaqueDataBuffer x,
            LongPointer xShape, LongPointer deviceXShape, OpaqueDataBuffer z, LongPointer zShape,
            LongPointer deviceZShape, Pointer extraParams);
    public native Pointer initRandom(PointerPointer extraPointers, long seed, long numberOfElements,
            Pointer pointerToBuffer);
    public native void refreshBuffer(PointerPointer extraPointers, long seed, Pointer pointer);
    public native void reSeedBuffer(PointerPointer extraPointers, long seed, Pointer pointer);
    public native void destroyRandom(Pointer pointer);
    public native OpaqueRandomGenerator createRandomGenerator(long rootSeed, long nodeSeed);
    public native long getRandomGeneratorRootState(OpaqueRandomGenerator ptr);
    public native long getRandomGeneratorNodeState(OpaqueRandomGenerator ptr);
    public native void setRandomGeneratorStates(OpaqueRandomGenerator ptr, long rootSeed, long nodeSeed);
    public native float getRandomGeneratorRelativeFloat(OpaqueRandomGenerator ptr, long index);
    public native double getRandomGeneratorRelativeDouble(OpaqueRandomGenerator ptr, long index);
    public native int getRandomGeneratorRelativeInt(OpaqueRandomGenerator ptr, long index);
    public native long getRandomGeneratorRelativeLong(OpaqueRandomGenerator ptr, long index);
    public native float getRandomGeneratorNextFloat(OpaqueRandomGenerator ptr);
    public native double getRandomGeneratorNextDouble(OpaqueRandomGenerator ptr);
    public native int getRandomGeneratorNextInt(OpaqueRandomGenerator ptr);
    public native long getRandomGeneratorNextLong(OpaqueRandomGenerator ptr);

    // The sort group.

    public native void sort(PointerPointer extraPointers, Pointer x, LongPointer xShapeInfo, Pointer dx,
            LongPointer dxShapeInfo, boolean descending);
    public native void sortTad(PointerPointer extraPointers, Pointer x, LongPointer xShapeInfo, Pointer dx,
            LongPointer dxShapeInfo, IntPointer dimension, int dimensionLength, LongPointer tadShapeInfo,
            LongPointer tadOffsets, boolean descending);
    public native void sortCooIndices(PointerPointer extraPointers, LongPointer indices, Pointer x, long length,
            LongPointer shapeInfo);

    // The convert group.

    public native void convertTypes(PointerPointer extras, int srcType, Pointer x, long n, int dstType, Pointer z);

    // The compress group.

    public native int estimateThreshold(PointerPointer extraPointers, Pointer x, LongPointer xShapeInfo, int n,
            float threshold);

    // The numpy group.

    public native Pointer numpyFromNd4j(Pointer data, Pointer shapeBuffer, long wordSize);
    public native int elementSizeForNpyArrayHeader(Pointer npyArray);
    public native Pointer dataPointForNumpyStruct(Pointer npyArrayStruct);
    public native Pointer numpyHeaderForNd4j(Pointer data, Pointer shapeBuffer, long wordSize, LongPointer length);
    public native Pointer loadNpyFromHeader(Pointer data);
    public native Pointer dataPointForNumpyHeader(Pointer npyArray);
    public native Pointer shapeBufferForNumpyHeader(Pointer npyArray);
    public native Pointer dataPointForNumpy(Pointer npyArray);
    public native Pointer shapeBufferForNumpy(Pointer npyArray);
    public native void releaseNumpy(Pointer npyArray);
    public native int elementSizeForNpyArray(Pointer npyArray);
    public native int getNumNpyArraysInMap(Pointer map);
    public native String getNpyArrayNameFromMap(Pointer map, int index, BytePointer buffer);
    public native Pointer getNpyArrayFromMap(Pointer map, int index);
    public native Pointer getNpyArrayData(Pointer npArray);
    public native LongPointer getNpyArrayShape(Pointer npArray);
    public native int getNpyArrayRank(Pointer npArray);
    public native char getNpyArrayOrder(Pointer npArray);
    public native int getNpyArrayElemSize(Pointer npArray);
    public native void deleteNPArrayStruct(Pointer pointer);
    public native void deleteNPArrayMap(Pointer pointer);
    public native int dataTypeFromNpyHeader(Pointer numpyHeader);

    // The string group.

    public native Pointer createUtf8String(PointerPointer extraPointers, String string, int length);
    public native long getUtf8StringLength(PointerPointer extraPointers, Pointer ptr);
    public native BytePointer getUtf8StringBuffer(PointerPointer extraPointers, Pointer ptr);
    public native void deleteUtf8String(PointerPointer extraPointers, Pointer ptr);

    // The graph group.

    public native OpaqueResultWrapper executeFlatGraph(PointerPointer extraPointers, Pointer flatBufferPointer);
    public native long getResultWrapperSize(OpaqueResultWrapper ptr);
    public native Pointer getResultWrapperPointer(OpaqueResultWrapper ptr);
    public native int registerGraph(PointerPointer extraPointers, long graphId, Pointer flatBufferPointer);
    public native OpaqueVariablesSet executeStoredGraph(PointerPointer extraPointers, long graphId,
            PointerPointer inputBuffers, PointerPointer inputShapes, IntPointer inputIndices, int numInputs);
    public native long getVariablesSetSize(OpaqueVariablesSet set);
    public native int getVariablesSetStatus(OpaqueVariablesSet set);
    public native OpaqueVariable getVariable(OpaqueVariablesSet set, long i);
    public native int getVariableId(OpaqueVariable variable);
    public native int getVariableIndex(OpaqueVariable variable);
    public native String getVariableName(OpaqueVariable variable);
    public native LongPointer getVariableShape(OpaqueVariable variable);
    public native Pointer getVariableBuffer(OpaqueVariable variable);
    public native void deleteResultWrapper(Pointer ptr);
    public native int unregisterGraph(PointerPointer extraPointers, long graphId);
    public native void deleteVariablesSet(OpaqueVariablesSet pointer);
    public native Pointer getGraphState(long id);
    public native void deleteGraphState(Pointer state);
    public native int execCustomOpWithScope(PointerPointer extraPointers, Pointer state, long opHash, long[] scopes,
            int numScopes, PointerPointer inputBuffers, PointerPointer inputShapes, int numInputs,
            PointerPointer outputBuffers, PointerPointer outputShapes, int numOutputs);

    // The env group.

    public native void setElementThreshold(int value);
    public native void setTADThreshold(int value);
    public native int ompGetMaxThreads();
    public native int ompGetNumThreads();
    public native void setOmpNumThreads(int threads);
    public native void setOmpMinThreads(int threads);
    public native void initializeDevicesAndFunctions();
    public native void initializeFunctions(PointerPointer functions);
    public native void enableDebugMode(boolean reallyEnable);
    public native void enableVerboseMode(boolean reallyEnable);
    public native boolean isExperimentalEnabled();
    public native boolean isBlasVersionMatches(int major, int minor, int build);
    public native int binaryLevel();
    public native int optimalLevel();
    public native boolean isMinimalRequirementsMet();
    public native boolean isOptimalRequirementsMet();
    public native String buildInfo();

    // The device group.

    public native Pointer mallocDevice(long memorySize, int deviceId, int flags);
    public native int freeDevice(Pointer pointer, int deviceId);
    public native Pointer createContext();
    public native Pointer createStream();
    public native Pointer createEvent();
    public native int registerEvent(Pointer event, Pointer stream);
    public native int destroyEvent(Pointer event);
    public native int setDevice(int deviceId);
    public native int getDevice();
    public native int streamSynchronize(Pointer stream);
    public native int eventSynchronize(Pointer event);
    public native long getDeviceFreeMemory(int deviceId);
    public native long getDeviceFreeMemoryDefault();
    public native long getDeviceTotalMemory(int deviceId);
    public native int getDeviceMajor(int deviceId);
    public native int getDeviceMinor(int deviceId);
    public native String getDeviceName(int deviceId);
    public native void setVedaDeviceLibFolder(String path);
    public native int memcpySync(Pointer dst, Pointer src, long size, int flags, Pointer reserved);
    public native int memcpyAsync(Pointer dst, Pointer src, long size, int flags, Pointer reserved);
    public native int memcpyConstantAsync(long dst, Pointer src, long size, int flags, Pointer reserved);
    public native int memsetSync(Pointer dst, int value, long size, int flags, Pointer reserved);
    public native int memsetAsync(Pointer dst, int value, long size, int flags, Pointer reserved);
    public native Pointer getConstantSpace();
    public native int getAvailableDevices();
    public native void setGridLimit(int gridSize);
    public native void enableP2P(boolean reallyEnable);
    public native void checkP2P();
    public native boolean isP2PAvailable();
    public native OpaqueLaunchContext defaultLaunchContext();
    public native Pointer lcScalarPointer(OpaqueLaunchContext lc);
    public native Pointer lcReductionPointer(OpaqueLaunchContext lc);
    public native Pointer lcAllocationPointer(OpaqueLaunchContext lc);
    public native Pointer lcExecutionStream(OpaqueLaunchContext lc);
    public native Pointer lcCopyStream(OpaqueLaunchContext lc);
    public native Pointer lcBlasHandle(OpaqueLaunchContext lc);
    public native Pointer lcSolverHandle(OpaqueLaunchContext lc);
}
