/* The saved model gives the expected results through the C ABI. Run it in this folder. */
#include <evenly/evenly.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 512 };

static evenly_error error;
static int comparisons, failures;

static void require(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "cannot go on: %s\n", what);
    exit(1);
}

static void check(evenly_status status) { require(status == EVENLY_OK, error.message); }

/* Exactly `size` bytes at an odd address, never given back. */
static void *take(size_t size) {
    static unsigned char memory[8 << 20];
    static size_t used = 1;
    require(size <= sizeof memory - used, "out of memory");
    used += size;
    return memory + used - size;
}

static FILE *open_file(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    return file;
}

/* Reads up to the next name, and closes the file. */
static int read_numbers(FILE *file, double *values) {
    int count = 0;
    while (count < ROOM && fscanf(file, "%lf,", &values[count]) == 1) ++count;
    fclose(file);
    return count;
}

static int expected(const char *name, double *values) {
    FILE *file = open_file("expected.txt");
    char word[64] = "";
    while (strcmp(word, name) != 0) require(fscanf(file, "%63s", word) == 1, name);
    return read_numbers(file, values);
}

static double setting(const char *name) {
    double values[ROOM];
    require(expected(name, values) == 1, name);
    return values[0];
}

static void compare(const char *name, const double *got, int64_t count) {
    const double tolerance = setting("tolerance");
    double values[ROOM];
    int same = expected(name, values) == count;
    for (int i = 0; same && i < count; ++i)
        same = fabs(got[i] - values[i]) <= tolerance * fmax(1, fabs(values[i]));
    if (!same) fprintf(stderr, "FAILED: %s\n", name);
    failures += !same;
    ++comparisons;
}

static void compare_rows(const char *name, const int64_t *rows, int64_t count) {
    double numbers[ROOM];
    for (int i = 0; i < count; ++i) numbers[i] = (double)rows[i];
    compare(name, numbers, count);
}

static const evenly_model *load_model(void) {
    static char bytes[1 << 16];
    FILE *file = open_file("model.evenly");
    const size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    const evenly_model *model;
    size_t size;
    check(evenly_model_load_size(bytes, count, NULL, &size, &error));
    check(evenly_model_load(bytes, count, NULL, take(size), size, &model, &error));
    return model;
}

static evenly_model_info describe(const evenly_model *model) {
    evenly_model_info info = {.struct_size = sizeof info};
    check(evenly_model_describe(model, &info, &error));
    return info;
}

static void read_labels(const evenly_model *model, int32_t *labels) {
    const int32_t classes = describe(model).classes;
    double names[ROOM], given[ROOM];
    const int count = expected("labels", given);
    for (int32_t c = 0; c < classes; ++c) {
        evenly_class_info info = {.struct_size = sizeof info};
        check(evenly_model_describe_class(model, c, &info, &error));
        names[c] = atof(info.name);
        for (int i = 0; i < count; ++i)
            if (given[i] == names[c]) labels[i] = c;
    }
    compare("class_names", names, classes);
}

static void score_and_weigh(const evenly_model *model, const evenly_matrix *rows,
                            const int32_t *labels, double *log_density) {
    double values[ROOM];
    size_t size;
    check(evenly_model_scratch_size(model, 1, &size, &error));
    void *scratch = take(size);
    check(evenly_model_transform(model, rows, NULL, scratch, size, values, &error));
    compare("coordinates", values, rows->rows * describe(model).dimensions);
    check(evenly_model_score(model, rows, labels, NULL, scratch, size, log_density, &error));
    compare("log_density", log_density, rows->rows);
    check(evenly_model_score(model, rows, NULL, NULL, scratch, size, values, &error));
    compare("log_density_without_labels", values, rows->rows);
    check(evenly_model_weigh(model, rows, labels, NULL, scratch, size, values, NULL, &error));
    compare("weights", values, rows->rows);
}

static void select_rows(const evenly_model *model, const double *log_density, const int32_t *labels,
                        int64_t count) {
    const evenly_model_info info = describe(model);
    const int64_t keep = (int64_t)setting("keep");
    evenly_weight_options options;
    int64_t rows[ROOM];
    size_t size;
    check(evenly_select_options_init(info.reducer, sizeof options, &options, &error));
    check(evenly_select_size(count, info.classes, &size, &error));
    check(evenly_select(log_density, labels, count, info.classes, keep, (uint64_t)setting("seed"),
                        &options, take(size), size, rows, NULL, NULL, &error));
    compare_rows("selected", rows, keep);
}

static evenly_collector *start_collector(const evenly_model *model, int64_t keep) {
    evenly_collector_options options;
    evenly_collector *collector;
    size_t size;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    options.keep = keep;
    options.rate = setting("rate");
    options.seed = (uint64_t)setting("seed");
    check(evenly_collector_size(model, &options, &size, &error));
    check(evenly_collector_init(model, &options, take(size), size, &collector, &error));
    return collector;
}

static void collect(const evenly_model *model, const evenly_matrix *rows, const int32_t *labels) {
    evenly_decision decisions[ROOM];
    double keeps[ROOM], probabilities[ROOM];
    check(evenly_collector_offer(start_collector(model, 0), rows, labels, decisions, &error));
    for (int i = 0; i < rows->rows; ++i) {
        keeps[i] = decisions[i].keep;
        probabilities[i] = decisions[i].probability;
    }
    compare("rate_keeps", keeps, rows->rows);
    compare("rate_probabilities", probabilities, rows->rows);

    const int64_t keep = (int64_t)setting("keep");
    evenly_collector *reservoir = start_collector(model, keep);
    int64_t held[ROOM];
    check(evenly_collector_offer(reservoir, rows, labels, decisions, &error));
    check(evenly_collector_read(reservoir, ROOM, held, NULL, &error));
    compare_rows("reservoir_rows", held, keep);
}

int main(void) {
    const evenly_model *model = load_model();
    double values[ROOM], log_density[ROOM];
    int32_t labels[ROOM] = {0};
    const int64_t columns = (int64_t)setting("columns");
    const int64_t count = read_numbers(open_file("rows.csv"), values) / columns;
    const evenly_matrix rows = evenly_matrix_f64(values, count, columns);
    read_labels(model, labels);
    score_and_weigh(model, &rows, labels, log_density);
    select_rows(model, log_density, labels, count);
    collect(model, &rows, labels);

    evenly_risk_report report = {.struct_size = sizeof report};
    check(evenly_dd_risk(setting("risk"), setting("gamma"), &report, &error));
    compare("dd_risk", &report.dd_risk, 1);

    printf("%d of %d results are as expected\n", comparisons - failures, comparisons);
    return failures != 0;
}
