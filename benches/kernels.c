/* Prints the best microseconds of a few kernels. `make bench-wine` compares two builds of the library with it. */
#include <nativeops.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static void require(int status) {
    if (status != ND_OK) {
        fprintf(stderr, "%s\n", nd_last_error());
        exit(1);
    }
}

/* Times an op on one square matrix, or on two, in batches of 20 ms. */
static void time_op(const char *op, int operands, int64_t side) {
    const int64_t shape[] = {side, side};
    nd_array *x = NULL, *result = NULL;
    double best = 1e300;
    require(nd_full(ND_FLOAT32, 2, shape, 0.5, &x));
    for (int batch = 0; batch < 30; batch++) {
        double start = now(), calls = 0, elapsed;
        do {
            for (int call = 0; call < 8; call++, calls++) {
                require(operands == 2 ? nd_binary(op, x, x, &result) : nd_unary(op, x, &result));
            }
        } while ((elapsed = now() - start) < 2e4);
        if (elapsed / calls < best) best = elapsed / calls;
    }
    printf("%-8s %5d %10.2f\n", op, (int)side, best);
    nd_free(x), nd_free(result);
}

int main(void) {
    for (int64_t side = 16; side <= 1024; side *= 4) {
        time_op("matmul", 2, side);
        time_op("tanh", 1, side);
        time_op("sum", 1, side);
    }
    return 0;
}
