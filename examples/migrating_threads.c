/* Loads the library with dlopen, and gets each call's error without thread-local state. A runtime such as Go's may move
 * a caller to another thread between two calls, where nd_last_error would have another message or none. Here each call
 * runs on a thread that has ended by the time that its message is read.
 *
 *     cc -Iinclude examples/migrating_threads.c -ldl -pthread -o migrating
 *     ./migrating target/release/libnativeops.so
 */
#include <dlfcn.h>
#include <nativeops.h>
#include <pthread.h>
#include <string.h>

static nd_status (*full)(nd_dtype, int32_t, const int64_t *, double, nd_array **);
static nd_status (*load)(const char *, nd_array **);
static nd_status (*call)(const char *, const nd_array *const *, int32_t, const nd_param *, int32_t, nd_array **,
                         int32_t, char *, size_t);
static nd_status (*capture)(nd_status (*)(void *), void *, char *, size_t);
static void (*release)(nd_array *);

struct job {
    nd_array *x, *result;
    nd_status status;
    char error[256];
};

/* nd_call takes room for its message. */
static void *sum_with_a_misspelt_argument(void *context) {
    struct job *job = context;
    const nd_array *inputs[] = {job->x};
    const nd_param params[] = {ND_INTS("axes", 0)};
    job->status = call("sum", inputs, 1, params, 1, &job->result, 1, job->error, sizeof job->error);
    return NULL;
}

static nd_status load_body(void *context) { return load("no-such-file.npy", &((struct job *)context)->result); }

/* nd_capture gives any other function the same. */
static void *load_a_missing_file(void *context) {
    struct job *job = context;
    job->status = capture(load_body, job, job->error, sizeof job->error);
    return NULL;
}

/* ISO C has no cast from an object pointer to a function pointer. */
static int look_up(void *library, const char *name, void *function) {
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

int main(int argc, char **argv) {
    void *library = dlopen(argc > 1 ? argv[1] : "libnativeops.so.0", RTLD_NOW);
    if (!look_up(library, "nd_full", &full) || !look_up(library, "nd_load", &load) ||
        !look_up(library, "nd_call", &call) || !look_up(library, "nd_capture", &capture) ||
        !look_up(library, "nd_free", &release)) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    struct job job = {0};
    if (full(ND_FLOAT32, 1, (int64_t[]){3}, 1, &job.x) != ND_OK) return 1;
    void *(*const steps[])(void *) = {sum_with_a_misspelt_argument, load_a_missing_file};
    for (int step = 0; step < 2; step++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, steps[step], &job) || pthread_join(thread, NULL)) return 1;
        printf("status %d, %s\n", job.status, job.error);
    }
    release(job.x);
    return 0;
}
