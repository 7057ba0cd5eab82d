/* A program from a time when the structs were shorter. The library must neither read nor write past
 * what it passes, and must use the defaults for the rest. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <evenly/evenly.h>

enum { ROWS = 200, POISON = 0xa5 };

static evenly_error error;
static int failures;

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    failures += fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, error.message) > 0

/* Makes a struct end just before `field`, with poison from there on. */
#define END_BEFORE(type, object, field)                                                            \
    memset(&(object), POISON, sizeof(object));                                                     \
    (object).struct_size = offsetof(type, field)

static int untouched(const void *object, uint32_t used, size_t size) {
    for (size_t i = used; i < size; ++i)
        if (((const unsigned char *)object)[i] != POISON) return 0;
    return used < size;
}
#define EXPECT_UNTOUCHED(object) EXPECT(untouched(&(object), (object).struct_size, sizeof(object)))

static void fit_and_weigh(const evenly_matrix *rows) {
    evenly_fit_options options;
    evenly_weight_options weighing;
    evenly_progress progress;
    evenly_weight_summary summary;
    evenly_model_info info;
    END_BEFORE(evenly_fit_options, options, hidden);
    END_BEFORE(evenly_weight_options, weighing, ess_fraction);
    END_BEFORE(evenly_progress, progress, stage);
    END_BEFORE(evenly_weight_summary, summary, capped_share);
    END_BEFORE(evenly_model_info, info, kernels);
    EXPECT(!evenly_fit_options_init(EVENLY_PRESET_DEFAULT, options.struct_size, &options, &error));
    EXPECT(!evenly_weight_options_init(EVENLY_PRESET_DEFAULT, weighing.struct_size, &weighing,
                                       &error));
    options.layers = 1;
    weighing.tau = 0.25;

    size_t size = 0;
    evenly_fit *fit = NULL;
    const evenly_model *model = NULL;
    EXPECT(!evenly_fit_size(rows, NULL, &options, &size, &error));
    void *memory = malloc(size);
    EXPECT(!evenly_fit_init(rows, NULL, &options, &weighing, memory, size, &fit, &error));
    do {
        EXPECT(!evenly_fit_step(fit, NULL, &progress, &error));
    } while (!progress.done && !failures);
    EXPECT(!evenly_fit_weights(fit, 0, NULL, NULL, &summary, &error));
    EXPECT(!evenly_fit_model(fit, &model, &error));
    EXPECT(!evenly_model_describe(model, &info, &error));
    free(memory);

    EXPECT(info.layers == 1 && info.hidden == 64 && summary.tau == 0.25);
    EXPECT_UNTOUCHED(options);
    EXPECT_UNTOUCHED(weighing);
    EXPECT_UNTOUCHED(progress);
    EXPECT_UNTOUCHED(summary);
    EXPECT_UNTOUCHED(info);
}

static void collect_and_bound(void) {
    evenly_collector_options options;
    evenly_collector_info info;
    evenly_risk_report report;
    END_BEFORE(evenly_collector_options, options, rate);
    END_BEFORE(evenly_collector_info, info, rows);
    END_BEFORE(evenly_risk_report, report, zero_one_bound);
    EXPECT(!evenly_collector_options_init(options.struct_size, &options, &error));
    options.keep = 7;

    size_t size = 0;
    evenly_collector *collector = NULL;
    EXPECT(!evenly_collector_cold_size(2, &options, NULL, &size, &error));
    void *memory = malloc(size);
    EXPECT(!evenly_collector_cold_init(2, &options, NULL, memory, size, &collector, &error));
    EXPECT(!evenly_collector_describe(collector, &info, &error));
    free(memory);
    EXPECT(!evenly_dd_risk(0.5, 1, &report, &error));

    EXPECT(info.slots == 7 && report.dd_risk == 1);
    EXPECT_UNTOUCHED(options);
    EXPECT_UNTOUCHED(info);
    EXPECT_UNTOUCHED(report);
}

int main(void) {
    static double values[2 * ROWS];
    for (int i = 0; i < 2 * ROWS; ++i) values[i] = (i * i % 101) / 7.0;
    const evenly_matrix rows = evenly_matrix_f64(values, ROWS, 2);
    fit_and_weigh(&rows);
    collect_and_bound();
    return failures != 0;
}
