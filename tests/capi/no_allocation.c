/* Counts the allocator's calls, from anywhere in the process, while the library trains, saves,
 * loads, scores, weighs, selects and audits in buffers of exactly the stated size. */
#include <stdio.h>
#include <stdlib.h>

#include <evenly/evenly.h>

static volatile int watching;
static volatile long calls;

#ifdef EVENLY_SANITIZED
/* The sanitizer owns the allocator, and reports each call. */
void __sanitizer_malloc_hook(const volatile void *block, size_t size) {
    (void)block;
    (void)size;
    calls += watching;
}
#else
/* These replace glibc's for every library in the process. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static void *counted(void *block) {
    calls += watching;
    return block;
}
void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }
void *realloc(void *block, size_t size) { return counted(__libc_realloc(block, size)); }
void *aligned_alloc(size_t alignment, size_t size) {
    return counted(__libc_memalign(alignment, size));
}
int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = counted(__libc_memalign(alignment, size));
    return *block == NULL;
}
#endif

enum { ROWS = 400, COLUMNS = 5, MOST_BUFFERS = 64 };

static evenly_error error;
static void *buffers[MOST_BUFFERS];
static int buffer_count;

static void check(evenly_status status) {
    if (status == EVENLY_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

/* The test's own allocations are counted too, which shows that counting works. */
static void *buffer(size_t size) { return buffers[buffer_count++] = malloc(size); }

/* By columns and by clusters. The losses are high where a value is, so each finds a slice. */
static void audit_rows(const evenly_matrix *rows, const float *values) {
    static double losses[ROWS];
    for (int i = 0; i < ROWS; ++i) losses[i] = values[i * COLUMNS + 1] > 12;
    const evenly_audit_data data = {
        .struct_size = sizeof data, .rows = rows, .losses = losses, .loss_count = ROWS};
    evenly_audit_options options;
    check(evenly_audit_options_init(sizeof options, &options, &error));
    for (int32_t by = EVENLY_BY_COLUMNS; by <= EVENLY_BY_CLUSTERS; ++by) {
        evenly_progress progress = {.struct_size = sizeof progress};
        evenly_slice slice = {.struct_size = sizeof slice};
        evenly_audit *audit = NULL;
        size_t size = 0;
        options.slice_by = by;
        check(evenly_audit_size(&data, &options, &size, &error));
        check(evenly_audit_init(&data, &options, buffer(size), size, &audit, &error));
        while (!progress.done) check(evenly_audit_step(audit, NULL, &progress, &error));
        check(evenly_audit_slice(audit, 0, &slice, &error));
    }
}

/* By a number to predict, and by a shortcut. */
static void weigh_rows(const evenly_matrix *rows, const int32_t *labels, const double *targets) {
    for (int32_t regression = 0; regression <= 1; ++regression) {
        const evenly_weighing_data data = {.struct_size = sizeof data,
                                           .rows = rows,
                                           .labels = regression ? NULL : labels,
                                           .targets = regression ? targets : NULL};
        evenly_progress progress = {.struct_size = sizeof progress};
        evenly_weighing_options options;
        evenly_weighing *weighing = NULL;
        size_t size = 0;
        check(evenly_weighing_options_init(sizeof options, &options, &error));
        options.method = regression ? EVENLY_WEIGH_DENSITY : EVENLY_WEIGH_SHORTCUT;
        options.regression = regression;
        options.assume_shortcut = !regression;
        check(evenly_weighing_size(&data, &options, NULL, &size, &error));
        check(evenly_weighing_init(&data, &options, NULL, NULL, buffer(size), size, &weighing,
                                   &error));
        while (!progress.done) check(evenly_weighing_step(weighing, NULL, &progress, &error));
    }
}

int main(void) {
    static float values[ROWS * COLUMNS];
    static int32_t labels[ROWS];
    static double out[ROWS];
    static const char *const words[] = {"low", "1.5e3", "2020-01-01"};
    uint32_t state = 1;
    for (int i = 0; i < ROWS * COLUMNS; ++i) {
        state = state * 1664525U + 1013904223U;
        values[i] = i % COLUMNS == 0 ? 1.0F : (float)(state >> 8) / 1e6F;
        labels[i / COLUMNS] = i / COLUMNS % 3;
    }
    const evenly_matrix rows = evenly_matrix_f32(values, ROWS, COLUMNS);
    evenly_fit_options options;
    evenly_progress progress = {.struct_size = sizeof progress};
    evenly_weight_summary summary = {.struct_size = sizeof summary};
    evenly_fit *fit = NULL;
    const evenly_model *model = NULL;
    size_t size = 0;
    size_t file_size = 0;

    watching = 1;
    check(evenly_fit_options_init(EVENLY_PRESET_DEFAULT, sizeof options, &options, &error));
    options.max_epochs = 3;
    options.folds = 2;
    check(evenly_fit_size(&rows, labels, &options, &size, &error));
    check(evenly_fit_init(&rows, labels, &options, NULL, buffer(size), size, &fit, &error));
    while (!progress.done) check(evenly_fit_step(fit, NULL, &progress, &error));
    check(evenly_fit_model(fit, &model, &error));
    check(evenly_model_save_size(model, &file_size, &error));
    void *file = buffer(file_size);
    check(evenly_model_save(model, file, file_size, &error));
    const evenly_load_options halving = {.struct_size = sizeof halving,
                                         .precision = EVENLY_PRECISION_FLOAT16};
    check(evenly_model_load_size(file, file_size, &halving, &size, &error));
    check(evenly_model_load(file, file_size, &halving, buffer(size), size, &model, &error));
    check(evenly_model_scratch_size(model, 1, &size, &error));
    check(evenly_model_score(model, &rows, NULL, NULL, buffer(size), size, out, &error));
    check(evenly_model_load_size(file, file_size, NULL, &size, &error));
    check(evenly_model_load(file, file_size, NULL, buffer(size), size, &model, &error));
    check(evenly_model_scratch_size(model, 1, &size, &error));
    void *scratch = buffer(size);
    check(evenly_model_score(model, &rows, NULL, NULL, scratch, size, out, &error));
    check(evenly_model_weigh(model, &rows, labels, NULL, scratch, size, out, &summary, &error));
    const evenly_selection_data data = {
        .struct_size = sizeof data, .rows = &rows, .labels = labels, .priority = out};
    evenly_selection *selection = NULL;
    check(evenly_selection_size(&data, 20, NULL, &options, NULL, &size, &error));
    check(evenly_selection_init(&data, 20, NULL, &options, NULL, buffer(size), size, &selection,
                                &error));
    do check(evenly_selection_step(selection, NULL, &progress, &error));
    while (!progress.done);
    const evenly_source sources[] = {
        {"x", EVENLY_SOURCE_FLOAT32, 0, values + 1, ROWS, sizeof(float) * COLUMNS, NULL, 0, NULL},
        {"word", EVENLY_SOURCE_TEXT, 0, words, 3, sizeof *words, labels, ROWS, NULL}};
    evenly_table *table = NULL;
    evenly_table_info mixed = {.struct_size = sizeof mixed};
    check(evenly_table_size(sources, 2, NULL, &size, &error));
    check(evenly_table_init(sources, 2, NULL, buffer(size), size, &table, &error));
    do check(evenly_table_step(table, &progress, &error));
    while (!progress.done);
    check(evenly_table_describe(table, &mixed, &error));
    check(evenly_fit_size(&mixed.rows, NULL, &options, &size, &error));
    check(evenly_fit_init(&mixed.rows, NULL, &options, NULL, buffer(size), size, &fit, &error));
    do check(evenly_fit_step(fit, NULL, &progress, &error));
    while (!progress.done);
    evenly_comparison *comparison = NULL;
    check(evenly_comparison_size(&mixed.rows, &mixed.rows, 0, &size, &error));
    check(evenly_comparison_init(&mixed.rows, out, &mixed.rows, 0, 0, buffer(size), size,
                                 &comparison, &error));
    do check(evenly_comparison_step(comparison, NULL, &progress, &error));
    while (!progress.done);
    audit_rows(&mixed.rows, values);
    weigh_rows(&rows, labels, out);
    const evenly_status refusal =
        evenly_model_score(model, &rows, NULL, NULL, scratch, 1, out, &error);
    watching = 0;

    for (int i = 0; i < buffer_count; ++i) free(buffers[i]);
    printf("%ld allocations, of which the test made %d\n", calls, buffer_count);
    return calls == buffer_count && refusal == EVENLY_SHORT_BUFFER && summary.ess_fraction > 0.69
               ? 0
               : 1;
}
