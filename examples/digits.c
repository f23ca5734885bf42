/* Classifies handwritten digits by their nearest neighbours, from a NumPy file to a NumPy file.
 *
 * Usage: digits DIGITS.npz PREDICTIONS.npy
 *
 * Most of it uses the nd_ array API. The distances go through NativeOps, on the same memory, to show both surfaces.
 */
#define _POSIX_C_SOURCE 200809L

#include <nativeops.h>
#include <stdlib.h>
#include <time.h>

enum { HELD_OUT = 360, NEIGHBOURS = 3, CLASSES = 10, EUCLIDEAN_DISTANCE = 1 };

static void check(int failed) {
    if (failed) {
        fprintf(stderr, "digits: %s\n", nd_last_error());
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* Shifts and scales each pixel, in place, by its mean and deviation in `known`. */
static void standardise(nd_array *pixels, const nd_array *known) {
    const int64_t over_images[] = {0};
    nd_array *mean = NULL, *deviation = NULL, *least = NULL;
    check(nd_reduce("mean", known, 1, over_images, false, &mean));
    const nd_param of_sample[] = {ND_INT("axis", 0), ND_INT("correction", 1)};
    check(nd_call("std", (const nd_array *[]){known}, 1, of_sample, 2, &deviation, 1, NULL, 0));
    /* The corners are nearly always blank, and would otherwise outweigh everything else. */
    check(nd_full(ND_FLOAT32, 0, NULL, 1.0, &least));
    check(nd_binary("maximum", deviation, least, &deviation));
    check(nd_binary("subtract", pixels, mean, &pixels));
    check(nd_binary("divide", pixels, deviation, &pixels));
    nd_free(mean), nd_free(deviation), nd_free(least);
}

/* The distance from each row of `unknown` to each row of `known`. Rows are the TADs along dimension 1. */
static nd_array *distances(const nd_array *unknown, const nd_array *known) {
    int32_t dimension = 1;
    nd_array *along = NULL, *result = NULL;
    OpaqueDataBuffer *x, *y, *z, *dimensions;
    const int64_t *x_shape, *y_shape, *z_shape, *dimensions_shape;
    check(nd_from_data(&dimension, ND_INT32, 0, NULL, &along) || nd_as_buffer(along, &dimensions, &dimensions_shape));
    check(nd_as_buffer(unknown, &x, &x_shape) || nd_as_buffer(known, &y, &y_shape));

    OpaqueTadPack *x_rows = tadOnlyShapeInfo(x_shape, &dimension, 1);
    OpaqueTadPack *y_rows = tadOnlyShapeInfo(y_shape, &dimension, 1);
    check(lastErrorCode());
    const int64_t shape[] = {getNumberOfTads(x_rows), getNumberOfTads(y_rows)};
    check(nd_zeros(ND_FLOAT32, 2, shape, &result) || nd_as_buffer(result, &z, &z_shape));
    execReduce3All(NULL, EUCLIDEAN_DISTANCE, x, x_shape, NULL, NULL, y, y_shape, NULL, z, z_shape, NULL, dimensions,
                   dimensions_shape, NULL, getPrimaryShapeInfo(x_rows), getPrimaryOffsets(x_rows),
                   getPrimaryShapeInfo(y_rows), getPrimaryOffsets(y_rows));
    check(lastErrorCode());
    deleteTadPack(x_rows), deleteTadPack(y_rows), nd_free(along);
    return result;
}

/* The commonest label among the nearest neighbours of each row; a tie goes to the nearer. Spoils `apart`. */
static void vote(nd_array *apart, const uint8_t *labels, uint8_t *predictions) {
    const int64_t along_rows[] = {1};
    int votes[HELD_OUT][CLASSES] = {{0}};
    nd_array *nearest = NULL;
    nd_info matrix;
    check(nd_describe(apart, &matrix));
    for (int round = 0; round < NEIGHBOURS; round++) {
        int64_t index[HELD_OUT];
        check(nd_reduce("argmin", apart, 1, along_rows, false, &nearest));
        check(nd_read(nearest, ND_INT64, index, HELD_OUT));
        for (int row = 0; row < HELD_OUT; row++) {
            uint8_t label = labels[index[row]] % CLASSES;
            votes[row][label]++;
            if (round == 0 || votes[row][label] > votes[row][predictions[row]]) predictions[row] = label;
            ((float *)matrix.data)[row * matrix.strides[0] + index[row]] = 1e30f;
        }
    }
    nd_free(nearest);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: digits DIGITS.npz PREDICTIONS.npy\n");
        return 2;
    }
    double start = now();
    nd_archive *archive = NULL;
    nd_array *images = NULL, *labels = NULL, *flat = NULL, *pixels = NULL, *known = NULL, *unknown = NULL;
    check(nd_archive_open(argv[1], &archive));
    check(nd_archive_load(archive, "images", &images) || nd_archive_load(archive, "labels", &labels));
    nd_archive_close(archive);

    nd_info info;
    check(nd_describe(labels, &info));
    const int64_t count = info.length, one_row_each[] = {count, -1}, held_out[] = {HELD_OUT};
    uint8_t *answers = malloc((size_t)count), predictions[HELD_OUT];
    if (count < HELD_OUT + NEIGHBOURS || answers == NULL) {
        fprintf(stderr, "digits: cannot hold out %d of %lld images\n", HELD_OUT, (long long)count);
        return 1;
    }
    check(nd_read(labels, ND_UINT8, answers, count));
    check(nd_reshape(images, 2, one_row_each, &flat) || nd_cast(flat, ND_FLOAT32, &pixels));
    check(nd_slice(pixels, 0, 0, -HELD_OUT, 1, &known) || nd_slice(pixels, 0, -HELD_OUT, count, 1, &unknown));

    double loaded = now();
    standardise(pixels, known);
    nd_array *apart = distances(unknown, known), *saved = NULL;
    vote(apart, answers, predictions);
    double classified = now();
    check(nd_from_data(predictions, ND_UINT8, 1, held_out, &saved) || nd_save(argv[2], saved));

    int right = 0;
    for (int i = 0; i < HELD_OUT; i++) right += predictions[i] == answers[count - HELD_OUT + i];
    printf("Loaded %lld digits from %s in %.1f ms\n", (long long)count, argv[1], loaded - start);
    printf("Classified the last %d by their %d nearest neighbours in %.1f ms\n", HELD_OUT, NEIGHBOURS,
           classified - loaded);
    printf("Accuracy: %.1f%% (%d of %d)\n", 100.0 * right / HELD_OUT, right, HELD_OUT);
    printf("Instruction set: %s, on %d threads\n", nd_instruction_set(), nd_threads());
    printf("Saved the predictions to %s\n", argv[2]);

    nd_array *arrays[] = {images, labels, flat, pixels, known, unknown, apart, saved};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) nd_free(arrays[i]);
    free(answers);
    return 0;
}
