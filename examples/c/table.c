/* Keeps 8 of 200 made-up flights, with at least two of each carrier. It needs no BLAS. */
#include <evenly/evenly.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 200, KEEP = 8 };

static evenly_error error;
static void check(evenly_status status) {
    if (status != EVENLY_OK) fprintf(stderr, "%s\n", error.message), exit(1);
}

int main(void) {
    static const char *carriers[ROWS];
    static double delays[ROWS];
    for (int i = 0; i < ROWS; ++i) {
        carriers[i] = i % 50 == 7 ? "rare" : i % 3 == 0 ? "north" : "south";
        delays[i] = i == 120 ? NAN : (double)(i * 37 % 61); /* that one was cancelled */
    }

    size_t size;
    evenly_table *table;
    evenly_table_info info = {.struct_size = sizeof info};
    evenly_progress progress = {.struct_size = sizeof progress};
    const evenly_source sources[] = {evenly_source_text("carrier", carriers, ROWS),
                                     evenly_source_f64("delay", delays, ROWS)};
    check(evenly_table_size(sources, 2, NULL, &size, &error));
    void *table_memory = malloc(size);
    check(evenly_table_init(sources, 2, NULL, table_memory, size, &table, &error));
    while (!progress.done) check(evenly_table_step(table, &progress, &error));
    check(evenly_table_describe(table, &info, &error)); /* info.rows goes where a matrix does */

    int64_t kept[KEEP];
    evenly_selection *job;
    const evenly_quota quota = {"carrier", 2, 0};
    const evenly_selection_data data = {.struct_size = sizeof data,
                                        .rows = &info.rows,
                                        .table = table,
                                        .quotas = &quota,
                                        .quota_count = 1};
    check(evenly_selection_size(&data, KEEP, NULL, NULL, NULL, &size, &error));
    void *memory = malloc(size);
    check(evenly_selection_init(&data, KEEP, NULL, NULL, NULL, memory, size, &job, &error));
    do check(evenly_selection_step(job, NULL, &progress, &error));
    while (!progress.done);
    check(evenly_selection_rows(job, kept, &error));
    for (int i = 0; i < KEEP; ++i) printf("%s,%g\n", carriers[kept[i]], delays[kept[i]]);
    free(memory);
    free(table_memory);
}
