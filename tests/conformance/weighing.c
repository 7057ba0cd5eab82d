/* The weighing of make_weighing.py, through the C ABI. Run it in this folder. */
#define EXPECTED "weighing.txt"
#include "expected.h"

enum { ROWS = 480, FEATURES = 4 };

static double values[ROWS][FEATURES], targets[ROWS], weights[ROWS];
static int32_t labels[ROWS];

static void read_table(void) {
    FILE *file = open_file("shortcut.csv");
    char header[64];
    require(fscanf(file, "%63s", header) == 1, "the header");
    for (int i = 0; i < ROWS; ++i) {
        double *row = values[i], label = 0;
        require(fscanf(file, "%lf,%lf,%lf,%lf,%lf,%lf", row, row + 1, row + 2, row + 3, &label,
                       &targets[i]) == 6,
                "a row");
        labels[i] = label == 7;
    }
    fclose(file);
}

static void compare_classes(const char *name, const int32_t *classes) {
    double numbers[ROWS];
    for (int i = 0; i < ROWS; ++i) numbers[i] = classes[i];
    compare(name, numbers, ROWS);
}

static void by_shortcut(evenly_matrix rows) {
    int32_t looks[ROWS], groups[ROWS];
    size_t size = 0;
    evenly_weighing *job;
    evenly_weighing_options options;
    evenly_weighing_data data = {.struct_size = sizeof data, .rows = &rows, .labels = labels};
    evenly_shortcut_summary found = {.struct_size = sizeof found};
    evenly_progress progress = {.struct_size = sizeof progress};
    check(evenly_weighing_options_init(sizeof options, &options, &error));
    options.method = EVENLY_WEIGH_SHORTCUT;
    check(evenly_weighing_size(&data, &options, NULL, &size, &error));
    check(evenly_weighing_init(&data, &options, NULL, NULL, take(size), size, &job, &error));
    while (!progress.done) check(evenly_weighing_step(job, NULL, &progress, &error));
    check(evenly_weighing_weights(job, weights, NULL, &error));
    check(evenly_weighing_shortcut(job, &found, &error)); /* found.message says what it found */
    check(evenly_weighing_groups(job, looks, groups, NULL, &error));

    require(found.finding == EVENLY_FINDING_SHORTCUT, found.message);
    compare("weights", weights, ROWS);
    compare_classes("looks", looks);
    compare_classes("groups", groups);
}

static void by_target(evenly_matrix rows) {
    size_t size = 0;
    evenly_weighing *job;
    evenly_weighing_options options;
    evenly_weight_options rule;
    evenly_weighing_data data = {.struct_size = sizeof data, .rows = &rows, .targets = targets};
    evenly_weight_summary summary = {.struct_size = sizeof summary};
    evenly_progress progress = {.struct_size = sizeof progress};
    check(evenly_weighing_options_init(sizeof options, &options, &error));
    check(evenly_weight_options_init(EVENLY_PRESET_DEFAULT, sizeof rule, &rule, &error));
    options.regression = 1;
    rule.ess_fraction = setting("ess");
    check(evenly_weighing_size(&data, &options, NULL, &size, &error));
    check(evenly_weighing_init(&data, &options, NULL, &rule, take(size), size, &job, &error));
    while (!progress.done) check(evenly_weighing_step(job, NULL, &progress, &error));
    check(evenly_weighing_weights(job, weights, &summary, &error));

    require(fabs(summary.ess_fraction - rule.ess_fraction) < 0.01, "the effective share");
    require(weights[(int)setting("rare_row")] > 1 && weights[(int)setting("usual_row")] < 1,
            "a rare target weighs more");
}

int main(void) {
    const evenly_matrix rows = evenly_matrix_f64(values[0], ROWS, FEATURES);
    read_table();
    by_shortcut(rows);
    by_target(rows);
    return report();
}
