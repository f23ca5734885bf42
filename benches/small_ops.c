/* Prints the nanoseconds of one numbered op on ten floats: nearly all of them are the cost of a call. */
#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <nativeops.h>
#include <stdlib.h>
#include <time.h>

enum { LENGTH = 10, CALLS = 200000, ROUNDS = 9 };

static OpaqueDataBuffer *x, *y, *z;
static const int64_t vector[] = {1, LENGTH, 1, 8192, 1, 'c'}, single[] = {0, 8192, 1, 'c'};

static void add(void) { execPairwiseTransform(NULL, 0, x, vector, NULL, y, vector, NULL, z, vector, NULL, NULL); }
static void scale(void) { execScalar(NULL, 2, x, vector, NULL, z, vector, NULL, y, single, NULL, NULL); }
static void negate(void) { execTransformSame(NULL, 3, x, vector, NULL, z, vector, NULL, NULL); }
static void hyperbolic(void) { execTransformStrict(NULL, 29, x, vector, NULL, z, vector, NULL, NULL); }
static void in_place(void) { execTransformSame(NULL, 4, z, vector, NULL, z, vector, NULL, NULL); }
static void sum(void) { execReduceSame(NULL, 0, x, vector, NULL, NULL, z, single, NULL); }

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const char *name, void (*op)(void), double expected) {
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int call = 0; call < CALLS; call++) op();
        times[round] = (now() - start) / CALLS;
    }
    if (lastErrorCode() != 0 || fabs(*(float *)dbPrimaryBuffer(z) - expected) > 1e-6) {
        fprintf(stderr, "%s gave a wrong result. %s\n", name, lastErrorMessage());
        exit(1);
    }
    qsort(times, ROUNDS, sizeof *times, ascending);
    printf("%s\t%.1f\n", name, times[ROUNDS / 2]);
}

static OpaqueDataBuffer *filled(float value) {
    OpaqueDataBuffer *buffer = allocateDataBuffer(LENGTH, ND_FLOAT32, false);
    for (int i = 0; i < LENGTH; i++) ((float *)dbPrimaryBuffer(buffer))[i] = value;
    return buffer;
}

int main(void) {
    x = filled(0.5f), y = filled(3), z = filled(0);
    measure("add", add, 3.5);
    measure("multiply by a scalar", scale, 1.5);
    measure("negate", negate, -0.5);
    measure("tanh", hyperbolic, tanh(0.5));
    measure("round in place", in_place, 0);
    measure("sum", sum, 5);
    return 0;
}
