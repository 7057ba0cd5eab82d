/* Fitting a model, in bounded steps. Include evenly.h, not this file. */
#ifndef EVENLY_FIT_H
#define EVENLY_FIT_H

#include "base.h"
#include "model.h"
#include "weights.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evenly_fit evenly_fit;

/* Whether a reducer may compare the columns' sizes. */
enum {
    /* Mixed if the widest column has 10 times the median's spread and, from 96 columns on, if the
     * ranges differ as much. */
    EVENLY_UNITS_AUTO = 0,
    EVENLY_UNITS_SHARED = 1, /* pixels, embeddings: columns keep their relative sizes */
    EVENLY_UNITS_MIXED = 2   /* tables: each column is divided by its spread first */
};

/* Each default stands beside its field, then the paper preset's where that differs. */
typedef struct evenly_fit_options {
    uint32_t struct_size;
    int32_t reducer;            /* EVENLY_REDUCE_AUTO; EVENLY_REDUCE_NONE */
    int32_t dimensions;         /* 0, which is 4 for PCA and 8 for UMAP; cut to the data's rank */
    int32_t units;              /* EVENLY_UNITS_AUTO; EVENLY_UNITS_SHARED */
    int32_t scaling;            /* EVENLY_SCALE_ROBUST; EVENLY_SCALE_ZSCORE */
    int32_t layers;             /* 5; 10 */
    int32_t hidden;             /* 64; 256. Each layer's network has two hidden layers this wide */
    int32_t batch_size;         /* 0, which is a 32nd of the rows, from 32 to 256; 128 */
    int32_t max_epochs;         /* 200; 1000 */
    int32_t patience;           /* 10 epochs without a better held-out likelihood */
    int32_t folds;              /* 0; from 2, also train this many flows for out-of-fold results */
    int32_t kernels;            /* EVENLY_KERNELS_AUTO */
    int32_t threads;            /* 1: the most that a step will use; each needs memory */
    int32_t classes;            /* 0, which is the largest label plus one */
    int64_t sample_rows;        /* 50000: train on at most this many, stratified by class */
    int64_t step_rows;          /* 8192: about how many rows a step handles; results are the same */
    uint64_t seed;              /* 0 */
    double learning_rate;       /* 0, which is 0.003, or less for a larger flow; 0.0003 */
    double learning_rate_decay; /* 0.5; 1. Applied after every third epoch without progress */
    double held_out_fraction;   /* 0.1; with 0, train for `max_epochs` and keep the last */
    /* NULL, or one for each column, stored in the model. Rows of type EVENLY_TABLE bring theirs. */
    const char *const *column_names;
    const char *const *class_names; /* NULL, or `classes` of them, stored in the model */
    /* NULL, or for a collector's cold start a finished table whose features its rows will have,
     * with gaps or without. The collector copies their names, kinds and missing values. */
    const evenly_table *table;
} evenly_fit_options;

/* `struct_size` is `sizeof *options`. */
EVENLY_API evenly_status evenly_fit_options_init(int32_t preset, size_t struct_size,
                                                 evenly_fit_options *options, evenly_error *error);

/* Starts a fit. `labels` is NULL, or one class number a row. The size depends on the shape of
 * `rows`, not on its values: `data` may be NULL there. Options and names are copied; the numbers of
 * `rows` and `labels` are borrowed, and must stay unchanged until the last step.
 * Statuses: EVENLY_BAD_DATA; EVENLY_UNSUPPORTED for UMAP in a build without BLAS. */
EVENLY_API evenly_status evenly_fit_size(const evenly_matrix *rows, const int32_t *labels,
                                         const evenly_fit_options *options, size_t *size,
                                         evenly_error *error);
EVENLY_API evenly_status evenly_fit_init(const evenly_matrix *rows, const int32_t *labels,
                                         const evenly_fit_options *options,
                                         const evenly_weight_options *weight_options, void *memory,
                                         size_t memory_size, evenly_fit **fit, evenly_error *error);

/* Starts a fit that keeps the density of `model` and only calibrates its weights on `rows`. The
 * result is a new model; `model` is borrowed until the last step. A class that `rows` lack keeps
 * its share p(y), and its cap if the label rule stays; otherwise its rows weigh 1. To keep the
 * model's label rule, take the options from `evenly_options_set`. Also EVENLY_UNKNOWN_LABEL. */
EVENLY_API evenly_status evenly_calibrate_size(const evenly_model *model, int64_t count,
                                               int32_t threads, size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_calibrate_init(const evenly_model *model, const evenly_matrix *rows,
                                               const int32_t *labels,
                                               const evenly_weight_options *weight_options,
                                               int32_t threads, void *memory, size_t memory_size,
                                               evenly_fit **fit, evenly_error *error);

/* Does a bounded piece of the work. Call it until `progress->done`; to give up, stop calling. After
 * a failure every step fails alike. Statuses: EVENLY_BAD_DATA, EVENLY_SYSTEM. */
EVENLY_API evenly_status evenly_fit_step(evenly_fit *fit, const evenly_parallel *parallel,
                                         evenly_progress *progress, evenly_error *error);

/* ---- Results. Each gives EVENLY_NOT_READY before the last step. ---- */

/* The model lives in the fit's memory. Save and load it to hold it in less. */
EVENLY_API evenly_status evenly_fit_model(const evenly_fit *fit, const evenly_model **model,
                                          evenly_error *error);

/* What `evenly_model_score` and `evenly_model_weigh` give for the fitted rows, without reading them
 * again. With `out_of_fold` = 1, each row is instead scored by a flow that never trained on it,
 * which needs `folds` and which no saved model reproduces. Each output may be NULL. */
EVENLY_API evenly_status evenly_fit_weights(const evenly_fit *fit, int32_t out_of_fold,
                                            double *log_density, double *weights,
                                            evenly_weight_summary *summary, evenly_error *error);

/* The weights that the `weigh` of every binding gives: those above, out of fold if the fit has
 * `folds`. */
EVENLY_API evenly_status evenly_fit_weigh(const evenly_fit *fit, double *log_density,
                                          double *weights, evenly_weight_summary *summary,
                                          evenly_error *error);

/* What the fit did with each row. */
enum {
    EVENLY_ROW_UNUSED = 0, /* outside the sample, or a spare copy of a much repeated row */
    EVENLY_ROW_TRAINING = 1,
    EVENLY_ROW_HELD_OUT = 2,
    EVENLY_ROW_OUTLIER = 3
};
EVENLY_API evenly_status evenly_fit_row_roles(const evenly_fit *fit, uint8_t *roles,
                                              evenly_error *error);

/* Likelihoods are means a row, in the coordinates' units, and NaN where there were no such rows. So
 * that one stray row cannot decide it, the held-out mean counts no row as more than 10
 * (interquartile range + 1) below the lower quartile. */
typedef struct evenly_fit_summary {
    uint32_t struct_size;
    uint32_t warnings; /* EVENLY_WARN_* */
    int32_t epochs;
    int32_t best_epoch; /* whose weights were kept; 0 if training never beat the start */
    int64_t rows;
    int64_t training_rows;
    int64_t held_out_rows;
    int64_t outlier_rows;
    double training_log_likelihood; /* during the best epoch */
    double held_out_log_likelihood;
    double baseline_log_likelihood; /* held out, before training: a Gaussian on scaled axes */
} evenly_fit_summary;

EVENLY_API evenly_status evenly_fit_describe(const evenly_fit *fit, evenly_fit_summary *summary,
                                             evenly_error *error);

/* The sentence for one raised warning, naming its rows or columns; otherwise NULL. It lives in the
 * fit's memory. */
EVENLY_API const char *evenly_fit_warning_text(const evenly_fit *fit, uint32_t flag);

#ifdef __cplusplus
}
#endif
#endif
