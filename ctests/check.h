/* What every C test shares: a check that stops the program, and the closing line. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

static int checks_passed;

#define CHECK(condition)                                                      \
    do {                                                                      \
        if (!(condition)) {                                                   \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                          \
        }                                                                     \
        checks_passed++;                                                      \
    } while (0)

static int finish(const char *name) {
    printf("%s: %d passed, 0 failed\n", name, checks_passed);
    return 0;
}

#endif
