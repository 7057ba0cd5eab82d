/* The saved model gives the expected results through the C ABI. Run it in this folder. */
#define EXPECTED "expected.txt"
#include "expected.h"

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
    const evenly_model *model = load_model("model.evenly");
    double values[ROOM], log_density[ROOM];
    int32_t labels[ROOM] = {0};
    const int64_t columns = (int64_t)setting("columns");
    const int64_t count = read_numbers(open_file("rows.csv"), values) / columns;
    const evenly_matrix rows = evenly_matrix_f64(values, count, columns);
    read_labels(model, labels);
    score_and_weigh(model, &rows, labels, log_density);
    select_rows(model, log_density, labels, count);
    collect(model, &rows, labels);

    evenly_risk_report risk = {.struct_size = sizeof risk};
    check(evenly_dd_risk(setting("risk"), setting("gamma"), &risk, &error));
    compare("dd_risk", &risk.dd_risk, 1);
    return report();
}
