/* Serves a model's file without a JVM: classifies the last digits with the network that java/ has trained and saved.
 *
 * Usage: serve MODEL DIGITS.npz
 */
#include <nativeops.h>
#include <stdlib.h>

enum { HELD_OUT = 357 };

static void check(int failed) {
    if (failed) {
        fprintf(stderr, "serve: %s\n", nd_last_error());
        exit(1);
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: serve MODEL DIGITS.npz\n");
        return 2;
    }
    nd_archive *archive = NULL;
    nd_array *images, *labels, *last, *flat, *x, *white, *y = NULL;
    const int64_t one_row_each[] = {HELD_OUT, -1}, along_rows[] = {1};
    check(nd_archive_open(argv[2], &archive));
    check(nd_archive_load(archive, "images", &images) || nd_archive_load(archive, "labels", &labels));
    nd_archive_close(archive);
    check(nd_slice(images, 0, -HELD_OUT, INT64_MAX, 1, &last) || nd_reshape(last, 2, one_row_each, &flat));
    check(nd_cast(flat, ND_FLOAT32, &x) || nd_full(ND_FLOAT32, 0, NULL, 16, &white));
    check(nd_binary("divide", x, white, &x));

    nd_model *model = NULL;
    nd_port input;
    check(nd_model_load(argv[1], &model) || nd_model_input(model, 0, &input));
    check(nd_model_run(model, 1, &input.name, (const nd_array *[]){x}, 1, &y));

    nd_array *guesses = NULL, *answers;
    int64_t guessed[HELD_OUT], expected[HELD_OUT];
    check(nd_reduce("argmax", y, 1, along_rows, false, &guesses) || nd_read(guesses, ND_INT64, guessed, HELD_OUT));
    check(nd_slice(labels, 0, -HELD_OUT, INT64_MAX, 1, &answers) || nd_read(answers, ND_INT64, expected, HELD_OUT));
    int right = 0;
    for (int i = 0; i < HELD_OUT; i++) right += guessed[i] == expected[i];
    printf("%s from C: accuracy %.1f%%\n", argv[1], 100.0 * right / HELD_OUT);

    nd_model_free(model);
    nd_array *arrays[] = {images, labels, last, flat, x, white, y, guesses, answers};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) nd_free(arrays[i]);
    return 0;
}
