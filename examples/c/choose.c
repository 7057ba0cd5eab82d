/* Chooses 4 of 10 flights, from a table with a category, numbers and a gap. */
#include <evenly/evenly.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static evenly_error error;
static void check(evenly_status status) {
    if (status != EVENLY_OK) fprintf(stderr, "%s\n", error.message), exit(1);
}

int main(void) {
    const char *carrier[] = {"AA", "AA", "AA", "AA", "AA", "UA", "UA", "UA", "UA", "HA"};
    const double miles[] = {200, 210, 230, 1100, 220, 730, 720, 750, 740, 4980};
    const double delay[] = {3, 5, 4, 95, 8, 12, NAN, 10, 15, 0};
    const evenly_source columns[] = {evenly_source_text("carrier", carrier, 10),
                                     evenly_source_f64("miles", miles, 10),
                                     evenly_source_f64("delay", delay, 10)};
    size_t size;
    evenly_progress progress = {.struct_size = sizeof progress};

    evenly_table *table;
    evenly_table_info info = {.struct_size = sizeof info};
    check(evenly_table_size(columns, 3, NULL, &size, &error));
    void *table_memory = malloc(size);
    check(evenly_table_init(columns, 3, NULL, table_memory, size, &table, &error));
    do check(evenly_table_step(table, &progress, &error));
    while (!progress.done);
    check(evenly_table_describe(table, &info, &error));

    evenly_selection *job;
    const evenly_selection_data data = {.struct_size = sizeof data, .rows = &info.rows};
    check(evenly_selection_size(&data, 4, NULL, NULL, NULL, &size, &error));
    void *job_memory = malloc(size);
    check(evenly_selection_init(&data, 4, NULL, NULL, NULL, job_memory, size, &job, &error));
    do check(evenly_selection_step(job, NULL, &progress, &error));
    while (!progress.done);

    int64_t kept[4];
    check(evenly_selection_rows(job, kept, &error));
    for (int i = 0; i < 4; ++i)
        printf("%d %s %g\n", (int)kept[i], carrier[kept[i]], miles[kept[i]]);
    free(job_memory);
    free(table_memory);
}
