/* What the library takes from its host: the caller's floating-point mode, and fork while other threads hold locks.
 * WITHOUT_FORK leaves out the last, for tools that do not survive it themselves. */
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <fenv.h>
#include <nativeops.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { LENGTH = 1 << 21, BUSY = 3 };

static void flush_to_zero(int on) {
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~0x8040u) | (on ? 0x8040u : 0));
#else
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"((mode & ~(UINT64_C(1) << 24)) | (uint64_t)on << 24));
#endif
}

/* Whether every square of LENGTH copies of `value` has these bits, time after time. */
static int squares_to(float value, uint32_t bits) {
    static uint32_t found[LENGTH];
    const int64_t length = LENGTH;
    nd_array *x = NULL, *squares = NULL;
    int same = nd_full(ND_FLOAT32, 1, &length, value, &x) == ND_OK;
    for (int round = 0; same && round < 20; round++) {
        same = !nd_unary("square", x, &squares) && !nd_read(squares, ND_FLOAT32, found, LENGTH);
        for (int i = 0; i < LENGTH; i++) same &= found[i] == bits;
        nd_free(squares), squares = NULL;
    }
    nd_free(x);
    return same;
}

static OpaqueDataBuffer *shared;
static pthread_mutex_t stop_lock = PTHREAD_MUTEX_INITIALIZER;
static int stop;

/* Takes the lock of the lent images, that of a storage, and whatever guards standard error. */
static int take_locks(void) {
    static int64_t shape[] = {1, 4, 1, 8192, 1, 'c'};
    static float values[4];
    nd_array *x = NULL;
    void *image = numpyFromNd4j(values, shape, sizeof(float));
    releaseNumpy(image);
    dbSetPrimaryBuffer(shared, values, 4);
    int failed = nd_full(ND_FLOAT32, 1, shape + 1, 1, &x) || nd_unary("square", x, &x);
    nd_free(x);
    return image && !failed && lastErrorCode() == 0;
}

static void *take_locks_until_stopped(void *success) {
    for (int stopped = 0; !stopped;) {
        if (!take_locks()) return NULL;
        pthread_mutex_lock(&stop_lock), stopped = stop, pthread_mutex_unlock(&stop_lock);
    }
    return success;
}

static int children_take_locks(void) {
    pthread_t threads[BUSY];
    int fine = 1, status;
    void *result;
    for (int i = 0; i < BUSY; i++) fine &= pthread_create(&threads[i], NULL, take_locks_until_stopped, &stop) == 0;
    for (int round = 0; fine && round < 300; round++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(30);
            _exit(!take_locks());
        }
        fine = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
    }
    pthread_mutex_lock(&stop_lock), stop = 1, pthread_mutex_unlock(&stop_lock);
    for (int i = 0; i < BUSY; i++) fine &= pthread_join(threads[i], &result) == 0 && result;
    return fine;
}

int main(void) {
    /* The squares are the subnormal 2^-140, and 1 + 2^-22 + 2^-46. */
    const float tiny = 0x1p-70f, inexact = 0x1.000002p0f;
    CHECK(nd_set_threads(3) == ND_OK);
    /* The workers start under the first mode. */
    flush_to_zero(1);
    CHECK(squares_to(tiny, 0));
    flush_to_zero(0);
    CHECK(squares_to(tiny, 1u << 9));
    CHECK(fesetround(FE_UPWARD) == 0 && squares_to(inexact, 0x3F800003));
    CHECK(fesetround(FE_TONEAREST) == 0 && squares_to(inexact, 0x3F800002));

    if (!getenv("WITHOUT_FORK")) {
        int errors = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
        shared = allocateDataBuffer(4, ND_FLOAT32, false);
        dup2(nowhere, STDERR_FILENO), enableDebugMode(true), enableVerboseMode(true);
        int fine = children_take_locks();
        dup2(errors, STDERR_FILENO), enableDebugMode(false);
        CHECK(fine);
        deleteDataBuffer(shared);
    }
    return finish("host");
}
