/* The nd_ API from a program that has a `sort` of its own. */
#define ND_NO_NATIVEOPS
#include <nativeops.h>
#include <string.h>

#include "check.h"

static int sort(int value) { return value; }

static void count_release(void *count) { ++*(int *)count; }

static int holds(const nd_array *array, const double *expected, int64_t length) {
    double values[16];
    nd_info info;
    return nd_describe(array, &info) == ND_OK && info.length == length &&
           nd_read(array, ND_FLOAT64, values, 16) == ND_OK &&
           memcmp(values, expected, (size_t)length * sizeof *values) == 0;
}

static void file_in_file_out(const char *path) {
    const float values[] = {0, 1, 2, 3, 4, 5}, offsets[] = {10, 20, 30};
    const int64_t shape[] = {2, 3}, axis[] = {1};
    nd_array *original = NULL, *x = NULL, *row = NULL, *sums = NULL;
    CHECK(nd_from_data(values, ND_FLOAT32, 2, shape, &original) == ND_OK && nd_save(path, original) == ND_OK);
    CHECK(nd_load(path, &x) == ND_OK && remove(path) == 0);
    CHECK(nd_from_data(offsets, ND_FLOAT32, 1, shape + 1, &row) == ND_OK);
    CHECK(nd_binary("add", x, row, &x) == ND_OK && nd_reduce("sum", x, 1, axis, false, &sums) == ND_OK);
    CHECK(holds(sums, (double[]){63, 72}, 2));
    nd_free(original), nd_free(x), nd_free(row), nd_free(sums);
}

static void wrapped_memory_is_released_once_by_its_last_view(void) {
    int32_t values[] = {0, 1, 2, 3, 4, 5};
    const int64_t shape[] = {2, 3}, columns[] = {0};
    int released = 0;
    nd_array *x = NULL, *backwards = NULL, *column = NULL;
    CHECK(nd_wrap(values, ND_INT32, 2, shape, NULL, count_release, &released, &x) == ND_OK);
    CHECK(nd_slice(x, -1, INT64_MAX, INT64_MIN, -1, &backwards) == ND_OK);
    CHECK(nd_tad(backwards, 1, columns, 0, &column) == ND_OK);
    nd_free(x), nd_free(backwards);
    CHECK(released == 0 && holds(column, (double[]){2, 5}, 2));
    CHECK(nd_unary("negative", column, &column) == ND_OK && values[2] == -2 && values[5] == -5 && values[4] == 4);
    nd_free(column);
    CHECK(released == 1);
    CHECK(nd_wrap(values, 99, 2, shape, NULL, count_release, &released, &x) == ND_ERROR_DTYPE && x == NULL);
    CHECK(released == 2);
}

static void errors_have_a_status_and_a_message(void) {
    const int64_t huge[] = {INT64_C(1) << 23, INT64_C(1) << 23}, overflowing[] = {INT64_MAX, 2}, two[] = {2};
    nd_array *x = NULL, *out = NULL;
    CHECK(nd_zeros(ND_FLOAT32, 2, huge, &x) == ND_ERROR_MEMORY && strstr(nd_last_error(), "281474976710656 bytes"));
    CHECK(nd_zeros(ND_FLOAT32, 2, overflowing, &x) == ND_ERROR_MEMORY && strstr(nd_last_error(), "overflows"));
    CHECK(nd_load("no such file.npy", &x) == ND_ERROR_IO && strstr(nd_last_error(), "no such file.npy"));
    CHECK(nd_unary("exp", NULL, &out) == ND_ERROR_ARGUMENT && strstr(nd_last_error(), "exp: an input is null"));
    CHECK(nd_zeros(ND_INT32, 1, two, &x) == ND_OK);
    CHECK(nd_unary("expp", x, &out) == ND_ERROR_ARGUMENT && strstr(nd_last_error(), "\"expp\""));
    CHECK(nd_binary("floor_divide", x, x, &out) == ND_ERROR_ARGUMENT && strstr(nd_last_error(), "division by zero"));
    CHECK(out == NULL);
    CHECK(nd_unary("exp", x, &out) == ND_OK && holds(out, (double[]){1, 1}, 2));
    nd_free(x), nd_free(out), nd_free(NULL);
}

int main(int argc, char **argv) {
    char path[4096];
    nd_counters counters;
    CHECK(sort(argc) > 0 && snprintf(path, sizeof path, "%s.npy", argv[0]) < (int)sizeof path);
    file_in_file_out(path);
    wrapped_memory_is_released_once_by_its_last_view();
    errors_have_a_status_and_a_message();
    CHECK(nd_stats(&counters, sizeof counters) == ND_OK && counters.live_buffers == 0 && counters.live_bytes == 0);
    return finish("arrays");
}
