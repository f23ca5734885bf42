/* The pool from C: many callers at once, a buffer closed and deleted under a running op, and fork.
 * WITHOUT_FORK leaves out the last, for tools that do not survive it themselves. */
#define _POSIX_C_SOURCE 200809L

#include <nativeops.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { CALLERS = 8, LENGTH = 200000 };

/* Whether LENGTH copies of `value`, squared, sum to what they must. */
static int sums_squares(int value) {
    const int64_t length = LENGTH;
    nd_array *x = NULL, *sum = NULL;
    double found = 0;
    int failed = nd_full(ND_FLOAT64, 1, &length, value, &x) || nd_unary("square", x, &x) || nd_unary("sum", x, &sum) ||
                 nd_read(sum, ND_FLOAT64, &found, 1);
    nd_free(x), nd_free(sum);
    return !failed && found == (double)LENGTH * value * value;
}

/* Returns its argument if all went well. Odd callers also fail, which the others must not see. */
static void *call_repeatedly(void *argument) {
    int caller = *(int *)argument;
    for (int round = 0; round < 100; round++) {
        if (caller % 2 == 1) dbClose(NULL);
        if (!sums_squares(caller + round) || lastErrorCode() != caller % 2) return NULL;
    }
    return argument;
}

static void *negate_until_closed(void *view) {
    static const int64_t shape[] = {1, 50 * LENGTH, 1, 8192, 1, 'c'};
    while (lastErrorCode() == 0) execTransformSame(NULL, 3, view, shape, NULL, view, shape, NULL, NULL);
    return view;
}

int main(void) {
    pthread_t threads[CALLERS];
    int callers[CALLERS], status;
    void *result;
    nd_counters counters;
    CHECK(nd_set_threads(3) == ND_OK);
#ifndef __GLIBC__
    /* Before 1.2.4, musl's fork can copy the lock of pthread_key_create, which the first call takes. */
    CHECK(sums_squares(1));
#endif
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = i;
        CHECK(pthread_create(&threads[i], NULL, call_repeatedly, &callers[i]) == 0);
    }
    /* Forking while they work leaves the child without workers, and perhaps with their locks held. */
    for (int round = 0; round < 20 && !getenv("WITHOUT_FORK"); round++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(sums_squares(round) && sums_squares(3) ? 0 : 1);
        }
        CHECK(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);
    }
    for (int i = 0; i < CALLERS; i++) CHECK(pthread_join(threads[i], &result) == 0 && result == &callers[i]);

    for (int round = 0; round < 10; round++) {
        OpaqueDataBuffer *buffer = allocateDataBuffer(50 * LENGTH, ND_FLOAT32, false);
        OpaqueDataBuffer *view = dbCreateView(buffer, 0, 0);
        CHECK(pthread_create(&threads[0], NULL, negate_until_closed, view) == 0 && sums_squares(round));
        dbClose(buffer), deleteDataBuffer(buffer);
        CHECK(pthread_join(threads[0], &result) == 0);
        CHECK(nd_stats(&counters, sizeof counters) == ND_OK && counters.live_bytes == 0);
        deleteDataBuffer(view);
    }
    return finish("threads");
}
