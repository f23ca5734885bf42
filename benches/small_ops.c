/* Prints the nanoseconds of a numbered op on ten floats, and of the bare loop. The difference is the cost of a call. */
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

/* Volatile, so that each loop is run every time. */
static float *volatile xs, *volatile ys, *volatile zs;
#define LOOP(name, value)                                 \
    static void name(void) {                              \
        float *a = xs, *b = ys, *c = zs;                  \
        (void)a, (void)b;                                 \
        for (int i = 0; i < LENGTH; i++) c[i] = (value);  \
    }
LOOP(add_loop, a[i] + b[i])
LOOP(scale_loop, a[i] * b[0])
LOOP(negate_loop, -a[i])
LOOP(hyperbolic_loop, tanhf(a[i]))
LOOP(in_place_loop, rintf(c[i]))

static void sum_loop(void) {
    double total = 0;
    for (int i = 0; i < LENGTH; i++) total += xs[i];
    *zs = (float)total;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(const char *name, void (*volatile op)(void), double expected) {
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int call = 0; call < CALLS; call++) op();
        times[round] = (now() - start) / CALLS;
    }
    if (lastErrorCode() != 0 || fabs(*zs - expected) > 1e-6) {
        fprintf(stderr, "%s gave a wrong result. %s\n", name, lastErrorMessage());
        exit(1);
    }
    qsort(times, ROUNDS, sizeof *times, ascending);
    return times[ROUNDS / 2];
}

static void measure(const char *name, void (*op)(void), void (*loop)(void), double expected) {
    double ours = median(name, op, expected);
    printf("%s\t%.1f\t%.1f\n", name, ours, median(name, loop, expected));
}

static OpaqueDataBuffer *filled(float value) {
    OpaqueDataBuffer *buffer = allocateDataBuffer(LENGTH, ND_FLOAT32, false);
    for (int i = 0; i < LENGTH; i++) ((float *)dbPrimaryBuffer(buffer))[i] = value;
    return buffer;
}

int main(void) {
    x = filled(0.5f), y = filled(3), z = filled(0);
    xs = dbPrimaryBuffer(x), ys = dbPrimaryBuffer(y), zs = dbPrimaryBuffer(z);
    measure("add", add, add_loop, 3.5);
    measure("multiply by a scalar", scale, scale_loop, 1.5);
    measure("negate", negate, negate_loop, -0.5);
    measure("tanh", hyperbolic, hyperbolic_loop, tanh(0.5));
    measure("round in place", in_place, in_place_loop, 0);
    measure("sum", sum, sum_loop, 5);
    return 0;
}
