/* NativeOps as ND4J drives it: a NumPy image into a buffer, TADs, numbered and named ops, and an image back. */
#include <nativeops.h>
#include <string.h>

#include "check.h"

enum { ROWS = 300, COLUMNS = 500, SUM = 0, ADD = 0 };
static const int64_t ADD_HASH = INT64_C(-5176033361941572836);

static int64_t *shape_of(int32_t rank, int64_t *shape, int64_t *strides, int32_t dtype) {
    OpaqueConstantShapeBuffer *handle = shapeBuffer(rank, shape, strides, dtype, 'c', 1, false);
    int64_t *words = getConstantShapeBufferPrimary(handle);
    deleteConstantShapeBuffer(handle);
    return words;
}

/* Element (i, j) is i + j. */
static void write_matrix(const char *path) {
    static float values[ROWS][COLUMNS];
    int64_t *words = shape_of(2, (int64_t[]){ROWS, COLUMNS}, (int64_t[]){COLUMNS, 1}, ND_FLOAT32);
    for (int i = 0; i < ROWS * COLUMNS; i++) values[i / COLUMNS][i % COLUMNS] = (float)(i / COLUMNS + i % COLUMNS);
    void *image = numpyFromNd4j(values, words, sizeof(float));
    size_t bytes = (size_t)((char *)dataPointForNumpy(image) - (char *)image) + sizeof values;
    FILE *file = fopen(path, "wb");
    CHECK(file != NULL && fwrite(image, 1, bytes, file) == bytes && fclose(file) == 0);
    releaseNumpy(image);
}

int main(int argc, char **argv) {
    char path[4096];
    CHECK(argc > 0 && snprintf(path, sizeof path, "%s.npy", argv[0]) < (int)sizeof path);
    write_matrix(path);
    void *image = numpyFromFile(path);
    CHECK(image != NULL && remove(path) == 0);
    int64_t *x_shape = shapeBufferForNumpy(image);
    OpaqueDataBuffer *x = dbCreateExternalDataBuffer(ROWS * COLUMNS, ND_FLOAT32, dataPointForNumpy(image), NULL);

    /* Column 7 as a TAD, summed alone. */
    int32_t dimension = 0;
    OpaqueTadPack *columns = tadOnlyShapeInfo(x_shape, &dimension, 1);
    CHECK(getNumberOfTads(columns) == COLUMNS);
    OpaqueDataBuffer *column = dbCreateView(x, 0, getPrimaryOffsets(columns)[7] * (int64_t)sizeof(float));
    OpaqueDataBuffer *sums = allocateDataBuffer(COLUMNS, ND_FLOAT32, false);
    const float *sum = dbPrimaryBuffer(sums);
    int64_t *single = shape_of(0, NULL, NULL, ND_FLOAT32);
    int64_t *row = shape_of(1, (int64_t[]){COLUMNS}, (int64_t[]){1}, ND_FLOAT32);
    execReduceSame(NULL, SUM, column, getPrimaryShapeInfo(columns), NULL, NULL, sums, single, NULL);
    CHECK(lastErrorCode() == 0 && sum[0] == ROWS * (ROWS - 1) / 2 + 7 * ROWS);
    deleteTadPack(columns);

    /* All columns at once, then added back to every row in place. */
    OpaqueDataBuffer *axes = dbCreateExternalDataBuffer(1, ND_INT32, &dimension, NULL);
    execReduceSame2(NULL, SUM, x, x_shape, NULL, NULL, sums, row, NULL, axes, shape_of(0, NULL, NULL, ND_INT32), NULL);
    CHECK(lastErrorCode() == 0 && sum[COLUMNS - 1] == ROWS * (ROWS - 1) / 2 + (COLUMNS - 1) * ROWS);
    OpaqueContext *context = createGraphContext(1);
    setGraphContextInputBuffer(context, 0, x, x_shape, NULL);
    setGraphContextInputBuffer(context, 1, sums, row, NULL);
    markGraphContextInplace(context, true);
    CHECK(execCustomOp2(NULL, ADD_HASH, context) == 0);
    CHECK(((float *)dbPrimaryBuffer(x))[9 * COLUMNS + 4] == 13 + sum[4]);

    /* A closed buffer is an error, and the next call works. */
    dbClose(sums);
    CHECK(execCustomOp2(NULL, ADD_HASH, context) != 0);
    CHECK(strstr(lastErrorMessage(), "add: input 1: the buffer is closed"));
    execPairwiseTransform(NULL, ADD, x, x_shape, NULL, x, x_shape, NULL, x, x_shape, NULL, NULL);
    CHECK(lastErrorCode() == 0 && *(float *)dbPrimaryBuffer(x) == ROWS * (ROWS - 1));

    deleteGraphContext(context);
    deleteDataBuffer(x), deleteDataBuffer(column), deleteDataBuffer(sums), deleteDataBuffer(axes);
    releaseNumpy(image);
    return finish("nativeops");
}
