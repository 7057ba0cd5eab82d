/* Choosing weights on validation data, in bounded steps. Include evenly.h, not this file.
 *
 * Each candidate's weights train a linear probe on the rows' principal components: a logistic
 * regression for classes, a ridge regression for targets. The probe's risk on the validation rows
 * ranks the candidates. Targets are cut into five ranges of equal width, which stand in for classes
 * wherever weights or risks need them. With more than 64 classes, the candidates that need p(x) are
 * left out: the ratio rule, and densities that ignore labels. */
#ifndef EVENLY_TUNE_H
#define EVENLY_TUNE_H

#include "base.h"
#include "fit.h"
#include "weights.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evenly_tune evenly_tune;

/* Give both sets labels, or both sets targets, and leave the other two NULL. */
typedef struct evenly_tune_data {
    uint32_t struct_size;
    int32_t groups; /* 0, which is the largest validation group plus one */
    const evenly_matrix *rows;
    const int32_t *labels; /* one class a row */
    const double *targets; /* one number a row */
    const evenly_matrix *validation_rows;
    const int32_t *validation_labels;
    const double *validation_targets;
    const int32_t *validation_groups; /* NULL, or one group a row, below EVENLY_MAX_CLASSES */
} evenly_tune_data;

typedef struct evenly_tune_options {
    uint32_t struct_size;
    int32_t probe_dimensions; /* 64 principal components; cut to the data's rank */
    int64_t probe_rows;       /* 20000: the probe trains on at most this many */
    double cap_quantile;      /* 0.99; this and the next as in `evenly_weight_options` */
    double junk_fraction;     /* 0 */
    int64_t one_scaling;      /* 0; 1 tries only the fit options' scaling, even if it is robust */
    /* 0, but 1 from `evenly_options_set`. With 1 and labels, the weights of EVENLY_WEIGH_SHORTCUT
     * are candidate 2, if it finds a shortcut. */
    int32_t shortcut;
    /* 0. With 1, labels and no validation groups, it looks for a shortcut in any case. If there is
     * one, the validation rows of a class that have another's look are a group, and the rest one.
     */
    int32_t infer_groups;
} evenly_tune_options;

/* `struct_size` is `sizeof *options`. */
EVENLY_API evenly_status evenly_tune_options_init(size_t struct_size, evenly_tune_options *options,
                                                  evenly_error *error);

/* Starts a search. `fit_options` shape every flow; with EVENLY_REDUCE_AUTO several reducers are
 * tried, otherwise only the one named; likewise every scaling with EVENLY_SCALE_ROBUST. The size
 * depends on the matrices' shapes and on the labels and groups, not on the rows' values. Structs
 * are copied; the numbers that they point to are borrowed, and must stay unchanged until the last
 * step. Statuses: EVENLY_BAD_DATA; EVENLY_UNKNOWN_LABEL for a validation class that no training row
 * has; EVENLY_UNSUPPORTED in a build without BLAS. */
EVENLY_API evenly_status evenly_tune_size(const evenly_tune_data *data,
                                          const evenly_fit_options *fit_options,
                                          const evenly_tune_options *options, size_t *size,
                                          evenly_error *error);
EVENLY_API evenly_status evenly_tune_init(const evenly_tune_data *data,
                                          const evenly_fit_options *fit_options,
                                          const evenly_tune_options *options, void *memory,
                                          size_t memory_size, evenly_tune **tune,
                                          evenly_error *error);

/* Does a bounded piece of the work. Call it until `progress->done`; to give up, stop calling. After
 * a failure every step fails alike. Statuses: EVENLY_BAD_DATA, EVENLY_SYSTEM. */
EVENLY_API evenly_status evenly_tune_step(evenly_tune *tune, const evenly_parallel *parallel,
                                          evenly_progress *progress, evenly_error *error);

/* ---- Results. Each gives EVENLY_NOT_READY before the last step. ---- */

/* What `risk` is. A row's loss is 0 or 1 for classes, so 1 - risk is an accuracy; for targets it is
 * the squared error. */
enum {
    EVENLY_CRITERION_BALANCED = 0,   /* the mean over classes of their mean loss */
    EVENLY_CRITERION_WORST_GROUP = 1 /* the largest mean loss of a validation group */
};

typedef struct evenly_tune_summary {
    uint32_t struct_size;
    uint32_t warnings;  /* EVENLY_WARN_*, from the winner's fit and weights */
    int32_t criterion;  /* EVENLY_CRITERION_* */
    int32_t candidates; /* number 0 is no weights, and number 1 is class balancing */
    /* The better of those two, unless the best of the other weights beat it by more than the
     * luckiest of so many candidates would in 1 of 20 searches. */
    int32_t winner;
    int32_t helps;           /* 1 if that happened, or class balancing gains over twice its error */
    int32_t shortcut_found;  /* 1 if one was looked for and found */
    int32_t groups_inferred; /* 1 if the criterion is over inferred groups */
} evenly_tune_summary;

EVENLY_API evenly_status evenly_tune_describe(const evenly_tune *tune, evenly_tune_summary *summary,
                                              evenly_error *error);

enum {
    EVENLY_WEIGHTING_NONE = 0,
    EVENLY_WEIGHTING_CLASSES = 1,       /* every class gets the same total */
    EVENLY_WEIGHTING_DENSITY = 2,       /* from p(x), ignoring labels */
    EVENLY_WEIGHTING_CLASS_DENSITY = 3, /* from p(x|y), by `label_rule` */
    EVENLY_WEIGHTING_SHORTCUT = 4       /* see `shortcut` in the options */
};

/* One line of the table. The fields from `reducer` to `tau` are 0 where no density is used. Errors
 * are standard errors, from resampling the validation rows. They are too small for groups of only
 * a few rows. */
typedef struct evenly_tune_candidate {
    uint32_t struct_size;
    int32_t weighting;  /* EVENLY_WEIGHTING_* */
    int32_t reducer;    /* EVENLY_REDUCE_* */
    int32_t dimensions; /* of the density */
    int32_t scaling;    /* EVENLY_SCALE_* */
    int32_t label_rule; /* EVENLY_LABELS_* */
    double tau;
    double ess_fraction; /* (sum w)^2 / (n sum w^2) */
    double risk;         /* by the criterion; lower is better */
    double risk_error;
    double gain; /* the risk without weights, less this one */
    double gain_error;
    double mean_risk; /* the plain mean loss of the validation rows */
} evenly_tune_candidate;

EVENLY_API evenly_status evenly_tune_describe_candidate(const evenly_tune *tune, int32_t number,
                                                        evenly_tune_candidate *candidate,
                                                        evenly_error *error);

/* The winner's weight for each training row, with mean 1. */
EVENLY_API evenly_status evenly_tune_weights(const evenly_tune *tune, double *weights,
                                             evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
