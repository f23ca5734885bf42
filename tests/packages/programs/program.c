/* Has a `sort` and a `shuffle` of its own, which are also the names of NativeOps functions. */
#define ND_NO_NATIVEOPS
#include <nativeops.h>

static int calls;

int sort(void) { return ++calls; }
int shuffle(void) { return ++calls; }

int main(void) {
    nd_array *x = NULL, *y = NULL, *top = NULL, *mixed = NULL;
    int failed = nd_load("x.npy", &x) || nd_binary("add", x, x, &x) ||
                 nd_reduce("sum", x, 1, (int64_t[]){1}, false, &y) || nd_save("y.npy", y) ||
                 nd_unary("top_k", y, &top) || nd_unary("random_shuffle", y, &mixed);
    puts(failed ? nd_last_error() : nd_build_info());
    nd_free(x), nd_free(y), nd_free(top), nd_free(mixed);
    return failed || sort() != 1 || shuffle() != 2;
}
