// What JavaCPP's generated JNI code calls: each function of nativeops.h, behind a check of the thread's last error.
// The wrappers also convert the arguments, so the Java declarations need no casts and may pass addresses as longs.

#include <cstring>
#include <stdexcept>

#include "nativeops.h"

// JavaCPP would pass text in the JVM's default charset.
#define STRING_BYTES_CHARSET "UTF-8"

// JavaCPP adds a pointer's position to its address, which needs a complete type.
#define COMPLETE(type) struct type { char unused; };
COMPLETE(OpaqueConstantDataBuffer) COMPLETE(OpaqueConstantShapeBuffer) COMPLETE(OpaqueContext)
COMPLETE(OpaqueDataBuffer) COMPLETE(OpaqueLaunchContext) COMPLETE(OpaqueRandomGenerator) COMPLETE(OpaqueResultWrapper)
COMPLETE(OpaqueShapeList) COMPLETE(OpaqueTadPack) COMPLETE(OpaqueVariable) COMPLETE(OpaqueVariablesSet)

namespace checked {

// Throws at the end of the call that it spans, if that call has failed. JavaCPP rethrows in Java.
struct Watch {
    ~Watch() noexcept(false) {
        if (nd_has_error()) {
            // A message starts with the function's name, which means nothing in Java unless it is one of NativeOps.
            const char *message = nd_last_error(), *rest = std::strstr(message, ": ");
            throw std::runtime_error(rest && std::strncmp(message, "nd_", 3) == 0 ? rest + 2 : message);
        }
    }
};

// A returned pointer, which becomes whichever pointer or address Java declares.
struct AnyPointer {
    const void *address;

    template <class T> operator T *() const { return (T *)address; }
    operator long long() const { return (long long)address; }
};

template <class Result> struct Returned { using Type = Result; };
template <class T> struct Returned<T *> { using Type = AnyPointer; };

template <class Result, class... Parameters, class... Arguments>
typename Returned<Result>::Type call(Result (*function)(Parameters...), Arguments... arguments) {
    Watch watch;
    return typename Returned<Result>::Type{function((Parameters)arguments...)};
}

template <class... Parameters, class... Arguments>
void call(void (*function)(Parameters...), Arguments... arguments) {
    Watch watch;
    function((Parameters)arguments...);
}

// A call of LAPACKE, whose failures Java takes from the result.
template <class Result, class... Parameters, class... Arguments>
Result info(Result (*function)(Parameters...), Arguments... arguments) {
    return function((Parameters)arguments...);
}

#define CHECK(name) \
    template <class... Arguments> auto name(Arguments... arguments) -> decltype(call(::name, arguments...)) { \
        return call(::name, arguments...); \
    }

// A routine in either precision: its first argument chooses double.
#define EITHER(call, prefix, name) \
    template <class... Arguments> \
    auto name(bool wide, Arguments... arguments) -> decltype(call(::prefix##d##name, arguments...)) { \
        return wide ? call(::prefix##d##name, arguments...) : call(::prefix##s##name, arguments...); \
    }
#define CBLAS(name) EITHER(call, nd_cblas_, name)
#define LAPACKE(name) EITHER(info, nd_lapacke_, name)

using ::lastErrorCode;
using ::lastErrorMessage;
using ::nd_version;

CHECK(allocateDataBuffer) CHECK(dbAllocateDataBuffer) CHECK(dbCreateExternalDataBuffer) CHECK(dbCreateView)
CHECK(dbPrimaryBuffer) CHECK(dbSpecialBuffer) CHECK(dbExpandBuffer) CHECK(dbAllocatePrimaryBuffer)
CHECK(dbAllocateSpecialBuffer) CHECK(dbSetPrimaryBuffer) CHECK(dbSetSpecialBuffer) CHECK(dbSyncToSpecial)
CHECK(dbSyncToPrimary) CHECK(dbTickHostRead) CHECK(dbTickHostWrite) CHECK(dbTickDeviceRead) CHECK(dbTickDeviceWrite)
CHECK(deleteDataBuffer) CHECK(dbClose) CHECK(dbLocality) CHECK(dbDeviceId) CHECK(dbUseCount) CHECK(dbSetDeviceId)
CHECK(dbExpand) CHECK(lengthForShapeBufferPointer) CHECK(ravelMultiIndex) CHECK(unravelIndex) CHECK(shapeBuffer)
CHECK(shapeBufferEx) CHECK(getConstantShapeBufferPrimary) CHECK(getConstantShapeBufferSpecial)
CHECK(deleteConstantShapeBuffer) CHECK(tadOnlyShapeInfo) CHECK(getPrimaryShapeInfo) CHECK(getPrimaryOffsets)
CHECK(getSpecialShapeInfo) CHECK(getSpecialOffsets) CHECK(getNumberOfTads) CHECK(getShapeInfoLength)
CHECK(deleteTadPack) CHECK(constantBufferDouble) CHECK(constantBufferLong) CHECK(getConstantDataBufferPrimary)
CHECK(getConstantDataBufferSpecial) CHECK(getConstantDataBufferLength) CHECK(deleteConstantDataBuffer) CHECK(mallocHost)
CHECK(freeHost) CHECK(pointerForAddress) CHECK(mmapFile) CHECK(munmapFile) CHECK(deleteIntArray) CHECK(deleteLongArray)
CHECK(deletePointerArray) CHECK(tryPointer) CHECK(getCachedMemory) CHECK(execIndexReduceScalar) CHECK(execIndexReduce)
CHECK(execBroadcast) CHECK(execBroadcastBool) CHECK(execPairwiseTransform) CHECK(execPairwiseTransformBool)
CHECK(execReduceFloat) CHECK(execReduceSame) CHECK(execReduceBool) CHECK(execReduceLong) CHECK(execReduceFloat2)
CHECK(execReduceSame2) CHECK(execReduceBool2) CHECK(execReduceLong2) CHECK(execReduce3) CHECK(execReduce3Scalar)
CHECK(execReduce3Tad) CHECK(execReduce3All) CHECK(execScalar) CHECK(execScalarBool) CHECK(execSummaryStatsScalar)
CHECK(execSummaryStats) CHECK(execSummaryStatsTad) CHECK(execTransformFloat) CHECK(execTransformSame)
CHECK(execTransformStrict) CHECK(execTransformBool) CHECK(execTransformAny) CHECK(execScalarTad)
CHECK(execScalarBoolTad) CHECK(execAggregate) CHECK(execAggregateBatch) CHECK(specialConcat) CHECK(pullRows)
CHECK(average) CHECK(accumulate) CHECK(shuffle) CHECK(tear) CHECK(scatterUpdate) CHECK(inspectArray)
CHECK(getAllCustomOps) CHECK(getAllOperations) CHECK(execCustomOp2) CHECK(execCustomOp) CHECK(calculateOutputShapes)
CHECK(calculateOutputShapes2) CHECK(getShapeListSize) CHECK(getShape) CHECK(deleteShapeList) CHECK(createGraphContext)
CHECK(getGraphContextRandomGenerator) CHECK(markGraphContextInplace) CHECK(setGraphContextCudaContext)
CHECK(setGraphContextInputArray) CHECK(setGraphContextOutputArray) CHECK(setGraphContextInputBuffer)
CHECK(setGraphContextOutputBuffer) CHECK(setGraphContextTArguments) CHECK(setGraphContextIArguments)
CHECK(setGraphContextDArguments) CHECK(setGraphContextBArguments) CHECK(ctxAllowHelpers) CHECK(ctxSetExecutionMode)
CHECK(ctxShapeFunctionOverride) CHECK(ctxPurge) CHECK(deleteGraphContext) CHECK(execRandom) CHECK(execRandom3)
CHECK(execRandom2) CHECK(initRandom) CHECK(refreshBuffer) CHECK(reSeedBuffer) CHECK(destroyRandom)
CHECK(createRandomGenerator) CHECK(getRandomGeneratorRootState) CHECK(getRandomGeneratorNodeState)
CHECK(setRandomGeneratorStates) CHECK(getRandomGeneratorRelativeFloat) CHECK(getRandomGeneratorRelativeDouble)
CHECK(getRandomGeneratorRelativeInt) CHECK(getRandomGeneratorRelativeLong) CHECK(getRandomGeneratorNextFloat)
CHECK(getRandomGeneratorNextDouble) CHECK(getRandomGeneratorNextInt) CHECK(getRandomGeneratorNextLong)
CHECK(deleteRandomGenerator) CHECK(sort) CHECK(sortTad) CHECK(sortCooIndices) CHECK(convertTypes)
CHECK(estimateThreshold) CHECK(numpyFromNd4j) CHECK(elementSizeForNpyArrayHeader) CHECK(dataPointForNumpyStruct)
CHECK(numpyHeaderForNd4j) CHECK(loadNpyFromHeader) CHECK(dataPointForNumpyHeader) CHECK(shapeBufferForNumpyHeader)
CHECK(dataPointForNumpy) CHECK(shapeBufferForNumpy) CHECK(releaseNumpy) CHECK(numpyFromFile)
CHECK(elementSizeForNpyArray) CHECK(mapFromNpzFile) CHECK(getNumNpyArraysInMap) CHECK(getNpyArrayNameFromMap)
CHECK(getNpyArrayFromMap) CHECK(getNpyArrayData) CHECK(getNpyArrayShape) CHECK(getNpyArrayRank) CHECK(getNpyArrayOrder)
CHECK(getNpyArrayElemSize) CHECK(deleteNPArrayStruct) CHECK(deleteNPArrayMap) CHECK(dataTypeFromNpyHeader)
CHECK(numpyHeaderLength) CHECK(createUtf8String) CHECK(getUtf8StringLength) CHECK(getUtf8StringBuffer)
CHECK(deleteUtf8String) CHECK(executeFlatGraph) CHECK(getResultWrapperSize) CHECK(getResultWrapperPointer)
CHECK(registerGraph) CHECK(executeStoredGraph) CHECK(getVariablesSetSize) CHECK(getVariablesSetStatus)
CHECK(getVariable) CHECK(getVariableId) CHECK(getVariableIndex) CHECK(getVariableName) CHECK(getVariableShape)
CHECK(getVariableBuffer) CHECK(deleteResultWrapper) CHECK(unregisterGraph) CHECK(deleteVariablesSet)
CHECK(getGraphState) CHECK(deleteGraphState) CHECK(execCustomOpWithScope) CHECK(setElementThreshold)
CHECK(setTADThreshold) CHECK(ompGetMaxThreads) CHECK(ompGetNumThreads) CHECK(setOmpNumThreads) CHECK(setOmpMinThreads)
CHECK(initializeDevicesAndFunctions) CHECK(initializeFunctions) CHECK(enableDebugMode) CHECK(enableVerboseMode)
CHECK(isExperimentalEnabled) CHECK(isBlasVersionMatches) CHECK(binaryLevel) CHECK(optimalLevel)
CHECK(isMinimalRequirementsMet) CHECK(isOptimalRequirementsMet) CHECK(buildInfo) CHECK(mallocDevice) CHECK(freeDevice)
CHECK(createContext) CHECK(createStream) CHECK(createEvent) CHECK(registerEvent) CHECK(destroyEvent) CHECK(setDevice)
CHECK(getDevice) CHECK(streamSynchronize) CHECK(eventSynchronize) CHECK(getDeviceFreeMemory)
CHECK(getDeviceFreeMemoryDefault) CHECK(getDeviceTotalMemory) CHECK(getDeviceMajor) CHECK(getDeviceMinor)
CHECK(getDeviceName) CHECK(setVedaDeviceLibFolder) CHECK(memcpySync) CHECK(memcpyAsync) CHECK(memcpyConstantAsync)
CHECK(memsetSync) CHECK(memsetAsync) CHECK(getConstantSpace) CHECK(getAvailableDevices) CHECK(setGridLimit)
CHECK(enableP2P) CHECK(checkP2P) CHECK(isP2PAvailable) CHECK(defaultLaunchContext) CHECK(lcScalarPointer)
CHECK(lcReductionPointer) CHECK(lcAllocationPointer) CHECK(lcExecutionStream) CHECK(lcCopyStream) CHECK(lcBlasHandle)
CHECK(lcSolverHandle)

CHECK(nd_build_info) CHECK(nd_trim_memory) CHECK(nd_packed_kind) CHECK(nd_packed_run) CHECK(nd_packed_shapes)
CHECK(nd_packed_allocate) CHECK(nd_from_buffer) CHECK(nd_as_buffer) CHECK(nd_free) CHECK(nd_string_at) CHECK(nd_load)
CHECK(nd_decode_npy) CHECK(nd_encode_npy) CHECK(nd_archive_open) CHECK(nd_archive_count) CHECK(nd_archive_name)
CHECK(nd_archive_load_at) CHECK(nd_archive_close) CHECK(nd_cblas_drotg) CHECK(nd_cblas_drotmg)
CHECK(nd_total_threads) CHECK(nd_set_total_threads) CHECK(nd_model_load_outputs) CHECK(nd_model_from_dl4j)
CHECK(nd_packed_compile) CHECK(nd_model_counts) CHECK(nd_model_input) CHECK(nd_model_output) CHECK(nd_packed_infer)
CHECK(nd_packed_report) CHECK(nd_model_free) CHECK(nd_instruction_set) CHECK(nd_stats)

CBLAS(gbmv) CBLAS(ger) CBLAS(sbmv) CBLAS(spmv) CBLAS(spr) CBLAS(spr2) CBLAS(symv) CBLAS(syr) CBLAS(syr2) CBLAS(tbmv)
CBLAS(tbsv) CBLAS(tpmv) CBLAS(tpsv) CBLAS(trmv) CBLAS(trsv) CBLAS(symm) CBLAS(syrk) CBLAS(syr2k) CBLAS(trmm) CBLAS(trsm)

LAPACKE(getrf) LAPACKE(getri) LAPACKE(geqrf) LAPACKE(orgqr) LAPACKE(potrf) LAPACKE(syev) LAPACKE(gesvd)

} // namespace checked
