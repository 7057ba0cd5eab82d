/* A selection on the library's own threads, from C, for systems whose C++ tests are not built. */
#include <evenly/evenly.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 3000, COLUMNS = 70, KEEP = 40, THREADS = 3 };

static evenly_error error;

static void check(evenly_status status) {
    if (status == EVENLY_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static void choose(const evenly_matrix *rows, const evenly_parallel *parallel, int64_t *kept) {
    const evenly_selection_data data = {.struct_size = sizeof data, .rows = rows};
    evenly_fit_options fitting;
    check(evenly_fit_options_init(EVENLY_PRESET_DEFAULT, sizeof fitting, &fitting, &error));
    fitting.threads = THREADS;
    size_t size = 0;
    check(evenly_selection_size(&data, KEEP, NULL, &fitting, NULL, &size, &error));
    void *memory = malloc(size);
    evenly_selection *job = NULL;
    check(evenly_selection_init(&data, KEEP, NULL, &fitting, NULL, memory, size, &job, &error));
    evenly_progress progress = {.struct_size = sizeof progress};
    while (!progress.done) check(evenly_selection_step(job, parallel, &progress, &error));
    check(evenly_selection_rows(job, kept, &error));
    free(memory);
}

int main(void) {
    static float values[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; ++i) values[i] = (float)sin((double)i * i);
    const evenly_matrix rows = evenly_matrix_f32(values, ROWS, COLUMNS);

    size_t size = 0;
    check(evenly_pool_size(THREADS, &size, &error));
    void *memory = malloc(size);
    evenly_pool *pool = NULL;
    evenly_parallel parallel;
    check(evenly_pool_init(THREADS, memory, size, &pool, &parallel, &error));
    int64_t alone[KEEP], together[KEEP];
    choose(&rows, NULL, alone);
    choose(&rows, &parallel, together);
    evenly_pool_destroy(pool);
    free(memory);

    const int same = memcmp(alone, together, sizeof alone) == 0;
    puts(same ? "the pool's threads chose the same rows" : "the pool's threads changed the rows");
    return same ? 0 : 1;
}
