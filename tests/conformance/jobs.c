/* The whole jobs of make_jobs.py, through the C ABI. Run it in this folder. */
#define EXPECTED "jobs.txt"
#include "expected.h"

enum { ROWS = 280, CALIBRATED = 140, KEEP = 21 };

static double values[ROWS][3];
static int64_t flags[ROWS];
static char texts[ROWS][8];
static const char *labels[ROWS];

static evenly_fit_options fitting = {.struct_size = sizeof fitting};
static evenly_weight_options weighting = {.struct_size = sizeof weighting};
static evenly_selection_options choosing = {.struct_size = sizeof choosing};

static void read_table(void) {
    FILE *file = open_file("table.csv");
    char flag[32];
    require(fscanf(file, "%31s", flag) == 1, "the header");
    for (int i = 0; i < ROWS; ++i) {
        double *row = values[i];
        require(fscanf(file, "%lf,%lf,%lf,%5[^,],\"%7[^\"]\"", row, row + 1, row + 2, flag,
                       texts[i]) == 5,
                "a row");
        flags[i] = flag[0] == 'T';
        labels[i] = texts[i];
    }
    fclose(file);
}

static void set(int32_t job, const evenly_setting *settings, int64_t count,
                const evenly_model *model) {
    const evenly_job_options out = {.struct_size = sizeof out,
                                    .job = job,
                                    .model = model,
                                    .fit = &fitting,
                                    .weights = &weighting,
                                    .selection = &choosing};
    check(evenly_options_set(settings, count, &out, &error));
}

static evenly_status find(int32_t type, const void *given, int64_t count, evenly_classes *classes,
                          int32_t *numbers) {
    const evenly_labels all = {
        .struct_size = sizeof all, .type = type, .values = given, .count = count};
    size_t size = 0;
    check(evenly_classes_find_size(&all, &size, &error));
    return evenly_classes_find(&all, take(size), size, classes, numbers, &error);
}

static void finish(evenly_fit *fit) {
    evenly_progress progress = {.struct_size = sizeof progress};
    while (!progress.done) check(evenly_fit_step(fit, NULL, &progress, &error));
}

static void label_rows(int32_t *numbers) {
    evenly_classes classes = {.struct_size = sizeof classes};
    double out[ROWS] = {1, 2, NAN};
    size_t size = 0;
    require(find(EVENLY_VALUES_FLOAT64, out, 3, &classes, numbers) == EVENLY_BAD_DATA &&
                error.row == 2,
            "NaN is a class");

    const double flat[ROWS] = {0};
    check(find(EVENLY_VALUES_INT64, flags, ROWS, &classes, numbers));
    check(evenly_weigh_size(ROWS, 2, &size, &error));
    check(evenly_weigh(flat, numbers, ROWS, 2, NULL, take(size), size, out, NULL, &error));
    compare("boolean_weights", out, ROWS);

    check(find(EVENLY_VALUES_TEXT, labels, ROWS, &classes, numbers));
    for (int i = 0; i < ROWS; ++i) out[i] = numbers[i];
    compare("class_numbers", out, ROWS);
}

static void weigh_out_of_fold(const evenly_matrix *rows, const int32_t *numbers) {
    const evenly_setting settings[] = {{"kernels", "scalar"}, {"layers", "1"}, {"hidden", "8"},
                                       {"max_epochs", "3"},   {"seed", "5"},   {"folds", "3"}};
    evenly_fit *fit = NULL;
    double weights[ROWS];
    size_t size = 0;
    set(EVENLY_JOB_FIT, settings, 6, NULL);
    check(evenly_fit_size(rows, numbers, &fitting, &size, &error));
    check(evenly_fit_init(rows, numbers, &fitting, &weighting, take(size), size, &fit, &error));
    finish(fit);
    check(evenly_fit_weigh(fit, NULL, weights, NULL, &error));
    compare("fold_weights", weights, ROWS);
}

/* As if the table's columns came as z, x, y. */
static void score_reordered(const evenly_model *model, const int32_t *numbers) {
    const char *const offered[] = {"z", "x", "y"};
    const char *wanted[3];
    for (int j = 0; j < 3; ++j) {
        evenly_column_info column = {.struct_size = sizeof column};
        check(evenly_model_describe_column(model, j, &column, &error));
        wanted[j] = column.name;
    }
    const evenly_columns has = {.struct_size = sizeof has, .count = 3, .names = offered};
    const evenly_columns needs = {.struct_size = sizeof needs, .count = 3, .names = wanted};
    int32_t chosen[3], count = 0;
    size_t size = 0;
    check(evenly_columns_match_size(&has, &needs, &size, &error));
    check(evenly_columns_match(&has, &needs, take(size), size, chosen, &count, &error));
    double arranged[ROWS][3], log_density[ROWS];
    for (int i = 0; i < ROWS; ++i)
        for (int j = 0; j < 3; ++j) arranged[i][j] = values[i][(chosen[j] + 2) % 3];
    const evenly_matrix rows = evenly_matrix_f64(arranged[0], ROWS, count);
    check(evenly_model_scratch_size(model, 1, &size, &error));
    check(evenly_model_score(model, &rows, numbers, NULL, take(size), size, log_density, &error));
    compare("log_density", log_density, ROWS);
}

static void recalibrate(const evenly_model *model, const evenly_matrix *rows,
                        const int32_t *numbers) {
    const evenly_matrix first = evenly_matrix_f64(values[0], CALIBRATED, 3);
    const evenly_setting tau = {"tau", "0.5"};
    evenly_fit *fit = NULL;
    double weights[ROWS];
    size_t size = 0;
    set(EVENLY_JOB_CALIBRATE, &tau, 1, model);
    check(evenly_calibrate_size(model, CALIBRATED, 1, &size, &error));
    check(evenly_calibrate_init(model, &first, numbers, &weighting, 1, take(size), size, &fit,
                                &error));
    finish(fit);
    check(evenly_fit_model(fit, &model, &error));
    check(evenly_model_scratch_size(model, 1, &size, &error));
    check(evenly_model_weigh(model, rows, numbers, NULL, take(size), size, weights, NULL, &error));
    compare("recalibrated_weights", weights, ROWS);
}

static void choose(const char *name, const char *method, const evenly_matrix *rows,
                   const int32_t *numbers) {
    const evenly_setting settings[] = {{"kernels", "scalar"}, {"seed", "5"}, {"method", method}};
    const evenly_selection_data data = {
        .struct_size = sizeof data, .rows = rows, .labels = numbers};
    evenly_progress progress = {.struct_size = sizeof progress};
    evenly_selection *job = NULL;
    int64_t kept[KEEP];
    size_t size = 0;
    set(EVENLY_JOB_SELECT, settings, 3, NULL);
    check(evenly_selection_size(&data, KEEP, &choosing, &fitting, &weighting, &size, &error));
    check(evenly_selection_init(&data, KEEP, &choosing, &fitting, &weighting, take(size), size,
                                &job, &error));
    while (!progress.done) check(evenly_selection_step(job, NULL, &progress, &error));
    check(evenly_selection_rows(job, kept, &error));
    compare_rows(name, kept, KEEP);
}

int main(void) {
    const evenly_matrix rows = evenly_matrix_f64(values[0], ROWS, 3);
    const evenly_model *model = load_model("table.evenly");
    int32_t numbers[ROWS];
    read_table();
    label_rows(numbers);
    weigh_out_of_fold(&rows, numbers);
    score_reordered(model, numbers);
    recalibrate(model, &rows, numbers);
    choose("covered", "auto", &rows, numbers);
    choose("sampled", "sample", &rows, NULL);
    return report();
}
