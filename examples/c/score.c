/* score MODEL < NUMBERS: prints each row's log-density and weight, in fixed memory.
 * It links with `cc score.c libevenly.a -lm`. */
#include <evenly/evenly.h>
#include <stdio.h>
#include <stdlib.h>

static evenly_error error;
static void die(const char *why) { fprintf(stderr, "%s\n", why), exit(1); }
static void check(evenly_status status) {
    if (status != EVENLY_OK) die(error.message); /* a short buffer's says how much to give */
}

int main(int argc, char **argv) {
    static char bytes[16 << 20], memory[48 << 20], scratch[16 << 20];
    static float values[EVENLY_MAX_COLUMNS];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) die("usage: score MODEL < NUMBERS, where MODEL was fitted without labels");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    const evenly_model *model;
    evenly_model_info info = {.struct_size = sizeof info};
    check(evenly_model_load(bytes, size, NULL, memory, sizeof memory, &model, &error));
    check(evenly_model_describe(model, &info, &error));

    evenly_matrix row = evenly_matrix_f32(values, 1, info.columns);
    long count = 0;
    while (scanf("%f ,", &values[count % info.columns]) == 1) {
        if (++count % info.columns != 0) continue;
        double score, weight;
        size = sizeof scratch;
        check(evenly_model_score(model, &row, NULL, NULL, scratch, size, &score, &error));
        check(evenly_model_weigh(model, &row, NULL, NULL, scratch, size, &weight, NULL, &error));
        printf("%g,%g\n", score, weight);
    }
    if (!feof(stdin) || count % info.columns != 0) die("give whole rows of numbers");
}
