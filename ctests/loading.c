/* Loads the library with dlopen, and closes it while its threads are still about. Not linked against it. */
#define _POSIX_C_SOURCE 200809L

#include <dlfcn.h>
#include <nativeops.h>
#include <string.h>
#include <time.h>

#include "check.h"

/* ISO C has no cast from an object pointer to a function pointer. */
#define LOOK_UP(name, variable)                        \
    do {                                               \
        void *address = dlsym(library, name);          \
        CHECK(address != NULL);                        \
        memcpy(&variable, &address, sizeof address);   \
    } while (0)

int main(int argc, char **argv) {
    CHECK(argc == 2);
    for (int round = 0; round < 3; round++) {
        nd_status (*set_threads)(int32_t);
        nd_status (*full)(nd_dtype, int32_t, const int64_t *, double, nd_array **);
        nd_status (*unary)(const char *, const nd_array *, nd_array **);
        nd_status (*read)(const nd_array *, nd_dtype, void *, int64_t);
        void (*release)(nd_array *);
        void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        CHECK(library != NULL);
        LOOK_UP("nd_set_threads", set_threads);
        LOOK_UP("nd_full", full);
        LOOK_UP("nd_unary", unary);
        LOOK_UP("nd_read", read);
        LOOK_UP("nd_free", release);

        const int64_t length = 1000000;
        nd_array *x = NULL, *sum = NULL;
        double value = 0;
        CHECK(set_threads(2) == ND_OK && full(ND_FLOAT32, 1, &length, 0.25, &x) == ND_OK);
        CHECK(unary("sum", x, &sum) == ND_OK && read(sum, ND_FLOAT64, &value, 1) == ND_OK && value == 250000);
        release(x), release(sum);
        CHECK(dlclose(library) == 0);
        nanosleep(&(struct timespec){0, 5000000}, NULL);
    }
    return finish("loading");
}
