/* fit COLUMNS MODEL < NUMBERS: fits a model, saves it, and prints a weight for each row. */
#include <evenly/evenly.h>
#include <stdio.h>
#include <stdlib.h>

static evenly_error error;
static void die(const char *why) { fprintf(stderr, "%s\n", why), exit(1); }
static void check(evenly_status status) {
    if (status != EVENLY_OK) die(error.message);
}

int main(int argc, char **argv) {
    static float values[1 << 24];
    static double weights[1 << 24];
    long count = 0, columns = argc == 3 ? atol(argv[1]) : 0;
    if (columns < 1) die("usage: fit COLUMNS MODEL < NUMBERS");
    while (count < 1 << 24 && scanf("%f ,", &values[count]) == 1) ++count;
    if (!feof(stdin) || count % columns != 0) die("give whole rows, and under 2^24 numbers");
    evenly_matrix rows = evenly_matrix_f32(values, count / columns, columns);

    size_t size;
    evenly_fit *fit;
    evenly_progress progress = {.struct_size = sizeof progress};
    check(evenly_fit_size(&rows, NULL, NULL, &size, &error));
    void *memory = malloc(size); /* the library never allocates, and reports a NULL */
    check(evenly_fit_init(&rows, NULL, NULL, NULL, memory, size, &fit, &error));
    while (!progress.done) check(evenly_fit_step(fit, NULL, &progress, &error));
    check(evenly_fit_weights(fit, 0, NULL, weights, NULL, &error));
    for (long i = 0; i < rows.rows; ++i) printf("%g\n", weights[i]);

    const evenly_model *model;
    check(evenly_fit_model(fit, &model, &error));
    check(evenly_model_save_size(model, &size, &error));
    void *bytes = malloc(size);
    check(evenly_model_save(model, bytes, size, &error));
    FILE *file = fopen(argv[2], "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file)) die("cannot save the model");
    free(bytes), free(memory);
}
