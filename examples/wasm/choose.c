/* What a page calls to choose the rows to label. choose.mjs is the other half. */
#include <evenly/evenly.h>
#include <stdlib.h>

static evenly_error error;

/* Fills `kept` with the numbers of `keep` rows. Returns NULL, or what went wrong. */
const char *choose(const float *values, int32_t count, int32_t columns, int32_t keep,
                   int64_t *kept) {
    const evenly_matrix rows = evenly_matrix_f32(values, count, columns);
    const evenly_selection_data data = {.struct_size = sizeof data, .rows = &rows};
    size_t size = 0;
    if (evenly_selection_size(&data, keep, NULL, NULL, NULL, &size, &error) != EVENLY_OK)
        return error.message;
    void *memory = malloc(size);
    if (memory == NULL) return "out of memory";

    evenly_selection *job = NULL;
    evenly_progress progress = {.struct_size = sizeof progress};
    evenly_status status =
        evenly_selection_init(&data, keep, NULL, NULL, NULL, memory, size, &job, &error);
    while (status == EVENLY_OK && !progress.done)
        status = evenly_selection_step(job, NULL, &progress, &error);
    if (status == EVENLY_OK) status = evenly_selection_rows(job, kept, &error);
    free(memory);
    return status == EVENLY_OK ? NULL : error.message;
}
