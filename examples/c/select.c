/* select COLUMNS KEEP < NUMBERS: prints the numbers of the rows to keep. It needs no BLAS. */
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
    static int64_t kept[1 << 24];
    if (argc != 3 || atol(argv[1]) < 1) die("usage: select COLUMNS KEEP < NUMBERS");
    long count = 0, columns = atol(argv[1]), keep = atol(argv[2]);
    while (count < 1 << 24 && scanf("%f ,", &values[count]) == 1) ++count;
    if (!feof(stdin) || count % columns != 0) die("give whole rows, and under 2^24 numbers");
    evenly_matrix rows = evenly_matrix_f32(values, count / columns, columns);

    size_t size;
    evenly_selection *job;
    evenly_selection_data data = {.struct_size = sizeof data, .rows = &rows};
    evenly_progress progress = {.struct_size = sizeof progress};
    check(evenly_selection_size(&data, keep, NULL, NULL, NULL, &size, &error));
    void *memory = malloc(size);
    check(evenly_selection_init(&data, keep, NULL, NULL, NULL, memory, size, &job, &error));
    while (!progress.done) check(evenly_selection_step(job, NULL, &progress, &error));
    check(evenly_selection_rows(job, kept, &error));
    for (long i = 0; i < keep; ++i) printf("%lld\n", (long long)kept[i]);
    free(memory);
}
