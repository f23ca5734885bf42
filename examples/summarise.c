/* Summarises every array in the files it is given.
 *
 *     summarise examples/digits.npz
 *
 * A file or member that is refused is reported, the rest go on, and the exit status is 1.
 */
#include <inttypes.h>
#include <stdio.h>

#include "nativeops.h"

/* Prints the only element of an array, in a type that holds it exactly. */
static nd_status print_scalar(const nd_array *scalar) {
    nd_info info;
    nd_status status = nd_describe(scalar, &info);
    if (status != ND_OK) return status;
    if (info.dtype == ND_INT64) {
        printf("%" PRId64, *(const int64_t *)info.data);
    } else if (info.dtype == ND_UINT64) {
        printf("%" PRIu64, *(const uint64_t *)info.data);
    } else {
        double value;
        status = nd_read(scalar, ND_FLOAT64, &value, 1);
        if (status == ND_OK) printf(info.dtype == ND_INT32 || info.dtype == ND_UINT32 ? "%.0f" : "%g", value);
    }
    return status;
}

static nd_status print_reduction(const char *op, const nd_array *array) {
    nd_array *result = NULL;
    nd_status status = nd_reduce(op, array, 0, NULL, false, &result);
    if (status == ND_OK) {
        printf("  %s ", op);
        status = print_scalar(result);
    }
    nd_free(result);
    return status;
}

static nd_status print_array(const char *name, const nd_array *array) {
    static const char *const ops[] = {"min", "max", "mean"};
    nd_info info;
    nd_status status = nd_describe(array, &info);
    if (status != ND_OK) return status;

    printf("%s: %s [", name, nd_dtype_name(info.dtype));
    for (int32_t axis = 0; axis < info.rank; axis++) printf("%s%" PRId64, axis ? ", " : "", info.shape[axis]);
    printf("]");
    bool ordered = info.dtype != ND_STRING && info.dtype != ND_COMPLEX64 && info.dtype != ND_COMPLEX128;
    for (int i = 0; i < 3 && ordered && info.length > 0 && status == ND_OK; i++) {
        status = print_reduction(ops[i], array);
    }
    printf("\n");
    return status;
}

static nd_status print_member(const nd_archive *archive, int64_t index) {
    const char *name;
    nd_array *array = NULL;
    nd_status status = nd_archive_name(archive, index, &name);
    if (status == ND_OK) status = nd_archive_load_at(archive, index, &array);
    if (status == ND_OK) status = print_array(name, array);
    nd_free(array);
    return status;
}

/* Reports the error, if there is one, and tells whether there was. */
static bool failed(nd_status status) {
    if (status == ND_OK) return false;
    fflush(stdout);
    fprintf(stderr, "%s\n", nd_last_error());
    return true;
}

int main(int argc, char **argv) {
    bool refused = false;
    if (argc < 2) {
        fprintf(stderr, "usage: %s FILE...\n", argv[0]);
        return 2;
    }
    for (int file = 1; file < argc; file++) {
        nd_archive *archive;
        int64_t count = 0;
        if (argc > 2) printf("== %s\n", argv[file]);
        refused |= failed(nd_archive_open(argv[file], &archive)) || failed(nd_archive_count(archive, &count));
        for (int64_t index = 0; index < count; index++) refused |= failed(print_member(archive, index));
        nd_archive_close(archive);
    }
    return refused;
}
