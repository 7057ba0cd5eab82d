/* From rows to training weights, by any method, in bounded steps. Include evenly.h, not this file.
 * docs/weighing.md and docs/shortcuts.md say when to use each method, and how it works. */
#ifndef EVENLY_WEIGHING_H
#define EVENLY_WEIGHING_H

#include "base.h"
#include "fit.h"
#include "weights.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evenly_weighing evenly_weighing;

enum {
    EVENLY_WEIGH_DENSITY = 0, /* rows of low density weigh more: what `evenly_fit_weigh` gives */
    /* Needs labels. A shortcut is a trait that most rows of a class share, and that a model learns
     * in place of the class, such as a photo's background. A row's *look* is the class whose trait
     * it has, and its *group* is its label and look together. A class's groups get equal totals. */
    EVENLY_WEIGH_SHORTCUT = 1
};

typedef struct evenly_weighing_options {
    uint32_t struct_size;
    int32_t method; /* EVENLY_WEIGH_DENSITY */
    /* 0. With 1, rows weigh more where their `targets` are rare. The features do not count. */
    int32_t regression;
    int32_t assume_shortcut;  /* 0; 1 evens out the groups even with no sign of a shortcut */
    int64_t probe_dimensions; /* 64 principal components; cut to the data's rank */
    int64_t probe_rows;       /* 20000: the probes train on at most this many */
} evenly_weighing_options;

/* `struct_size` is `sizeof *options`. */
EVENLY_API evenly_status evenly_weighing_options_init(size_t struct_size,
                                                      evenly_weighing_options *options,
                                                      evenly_error *error);

typedef struct evenly_weighing_data {
    uint32_t struct_size;
    int32_t reserved;          /* 0 */
    const evenly_matrix *rows; /* regression reads only their number, so `data` may be NULL */
    const int32_t *labels;     /* NULL, or one class a row */
    const double *targets;     /* for regression, in place of labels: one finite number a row */
} evenly_weighing_data;

/* Starts to weigh. Shortcut takes only `seed`, `threads`, `kernels`, `units`, `classes` and
 * `step_rows` from the fit options, and no weight option. Under regression, NULL `weight_options`
 * keep an ESS of 0.8, as `evenly_options_set` does. The size depends on the shapes and the labels,
 * not on the rows' values. Structs and names are copied; what `data` points to is borrowed until
 * the last call on the handle. Statuses: EVENLY_BAD_DATA, also for a shortcut among fewer than two
 * classes; EVENLY_UNSUPPORTED as for `evenly_fit_init`. */
EVENLY_API evenly_status evenly_weighing_size(const evenly_weighing_data *data,
                                              const evenly_weighing_options *options,
                                              const evenly_fit_options *fit_options, size_t *size,
                                              evenly_error *error);
EVENLY_API evenly_status evenly_weighing_init(const evenly_weighing_data *data,
                                              const evenly_weighing_options *options,
                                              const evenly_fit_options *fit_options,
                                              const evenly_weight_options *weight_options,
                                              void *memory, size_t memory_size,
                                              evenly_weighing **weighing, evenly_error *error);

/* Does a bounded piece of the work. Call it until `progress->done`; to give up, stop calling. After
 * a failure every step fails alike. Statuses: EVENLY_BAD_DATA, EVENLY_SYSTEM. */
EVENLY_API evenly_status evenly_weighing_step(evenly_weighing *weighing,
                                              const evenly_parallel *parallel,
                                              evenly_progress *progress, evenly_error *error);

/* ---- Results. Each gives EVENLY_NOT_READY before the last step. ---- */

/* A weight for each row, with mean 1. Each output may be NULL. Under shortcut the summary's `tau`
 * is 0, no row is capped, and `max_weight` is the largest of these weights. */
EVENLY_API evenly_status evenly_weighing_weights(const evenly_weighing *weighing, double *weights,
                                                 evenly_weight_summary *summary,
                                                 evenly_error *error);

/* The finished fit, which lives in the weighing's memory; NULL under shortcut. Under regression its
 * model has one column, the target, and weighs later targets alike. */
EVENLY_API evenly_status evenly_weighing_fit(const evenly_weighing *weighing,
                                             const evenly_fit **fit, evenly_error *error);

/* ---- Results of the method shortcut. Any other gives EVENLY_UNSUPPORTED. ---- */

/* What the search for a shortcut found. With all but the first, the weights only balance the
 * classes and each row's look is its label, unless `assume_shortcut` is set and there are enough
 * rows. */
enum {
    EVENLY_FINDING_SHORTCUT = 0,
    EVENLY_FINDING_TOO_FEW_ROWS = 1, /* in all or for each class, or more than 256 classes */
    EVENLY_FINDING_NO_MINORITY = 2,  /* the probe's mistakes are too many, or do not stand apart */
    EVENLY_FINDING_WRONG_LABELS = 3, /* they do, but nothing in them speaks for their own labels */
    EVENLY_FINDING_NO_GAIN = 4       /* weighing them up does not teach a model to get them right */
};

/* A *minority* row's look is not its label. A figure that the search did not reach is NaN. */
typedef struct evenly_shortcut_summary {
    uint32_t struct_size;
    int32_t finding; /* EVENLY_FINDING_* */
    int64_t minority_rows;
    int64_t suspects;  /* rows whose labels may be wrong */
    double penalty;    /* the probe's ridge penalty, over the features' mean variance */
    double separation; /* of the probe's mistakes from the other rows, in standard deviations */
    /* A linear model's accuracy, out of fold, on the minority or on the other rows if that is
     * lower: with balanced classes, and with even groups. The groups are the inferred ones, so
     * these are no estimate of test accuracy. */
    double accuracy_before;
    double accuracy_after;
    char message[256]; /* the finding in words */
} evenly_shortcut_summary;

EVENLY_API evenly_status evenly_weighing_shortcut(const evenly_weighing *weighing,
                                                  evenly_shortcut_summary *summary,
                                                  evenly_error *error);

/* For each row: its look; its group, which is `label * classes + look`, or its label where only
 * classes are balanced; and the share of its group's weight that it keeps, from 0.01 to 1, which is
 * below 1 only where wrong labels are plainly among the minority. Each output may be NULL. */
EVENLY_API evenly_status evenly_weighing_groups(const evenly_weighing *weighing, int32_t *looks,
                                                int32_t *groups, double *trust,
                                                evenly_error *error);

/* Writes the summary's `suspects` row numbers, the most doubtful first, and to `looks`, which may
 * be NULL, the class that each seems to be of. */
EVENLY_API evenly_status evenly_weighing_suspects(const evenly_weighing *weighing, int64_t *rows,
                                                  int32_t *looks, evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
