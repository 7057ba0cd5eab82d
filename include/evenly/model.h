/* A fitted pipeline: load, save, describe, score, weigh, sample. Include evenly.h, not this file.
 *
 *     rows --transform--> coordinates --forward--> standard normal
 *
 * Coordinates are the reducer's output or, without a reducer, the columns in use, in their own
 * units. Every density is a density of coordinates, times the chance of the row's *levels*: its
 * categories, its times' hours and weekdays, and which of its values are gaps. A model is
 * read-only, so threads may share it, and a row's result does not depend on the rows beside it. */
#ifndef EVENLY_MODEL_H
#define EVENLY_MODEL_H

#include "base.h"
#include "weights.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evenly_model evenly_model;

enum {
    EVENLY_REDUCE_AUTO = 0, /* none up to 16 columns, otherwise PCA to 4 dimensions */
    EVENLY_REDUCE_NONE = 1,
    EVENLY_REDUCE_PCA = 2,
    EVENLY_REDUCE_UMAP = 3
};

/* How coordinates are scaled for the flow. The density accounts for it. */
enum {
    EVENLY_SCALE_ROBUST = 0,  /* median and quartiles, with far tails drawn in */
    EVENLY_SCALE_ZSCORE = 1,  /* mean and standard deviation, as in the paper */
    EVENLY_SCALE_MAX_NORM = 2 /* centred and divided by the largest row norm, as in the paper */
};

/* ---- Bytes ---- */

/* How a flow's weights are stored. Sums are in float32 either way. */
enum {
    EVENLY_PRECISION_SAVED = 0, /* as the file has them */
    EVENLY_PRECISION_FLOAT32 = 1,
    EVENLY_PRECISION_FLOAT16 = 2 /* half the size, and quicker for one row */
};

typedef struct evenly_load_options {
    uint32_t struct_size;
    int32_t kernels; /* EVENLY_KERNELS_AUTO */
    /* 0. With 1 the bytes are not copied: they must be 8-byte aligned and outlive the model. The
     * scalar kernels then read even the weights where they lie, such as in flash. */
    int64_t in_place;
    /* EVENLY_PRECISION_SAVED. Another than the file's converts the model, which then saves itself
     * so too. That cannot be done in place, and gives EVENLY_UNSUPPORTED if a weight is too large.
     * A model without a flow stays as it is. */
    int32_t precision;
    int32_t reserved; /* 0 */
} evenly_load_options;

EVENLY_API evenly_status evenly_load_options_init(size_t struct_size, evenly_load_options *options,
                                                  evenly_error *error);

/* Opens a saved model. Statuses: EVENLY_BAD_FILE, EVENLY_NEWER_VERSION, EVENLY_UNSUPPORTED. */
EVENLY_API evenly_status evenly_model_load_size(const void *bytes, size_t byte_count,
                                                const evenly_load_options *options, size_t *size,
                                                evenly_error *error);
EVENLY_API evenly_status evenly_model_load(const void *bytes, size_t byte_count,
                                           const evenly_load_options *options, void *memory,
                                           size_t memory_size, const evenly_model **model,
                                           evenly_error *error);

/* Writes exactly `evenly_model_save_size` bytes. */
EVENLY_API evenly_status evenly_model_save_size(const evenly_model *model, size_t *size,
                                                evenly_error *error);
EVENLY_API evenly_status evenly_model_save(const evenly_model *model, void *bytes,
                                           size_t byte_count, evenly_error *error);

/* ---- Description ---- */

enum {
    EVENLY_DENSITY_FLOW = 0,
    EVENLY_DENSITY_GAUSSIAN = 1, /* on the scaled coordinates, where rows were too few for a flow */
    EVENLY_DENSITY_MIXTURE = 2,  /* of Gaussians, for one coordinate */
    EVENLY_DENSITY_NONE = 3,     /* all fitted rows were equal */
    EVENLY_DENSITY_LEVELS = 4    /* of levels alone, as no number varied */
};

typedef struct evenly_model_info {
    uint32_t struct_size;
    int32_t format_version;         /* of the file that it was loaded from, and that it saves */
    int32_t columns;                /* of a row */
    int32_t dimensions;             /* of its coordinates; 0 if no number varied in fitting */
    int32_t classes;                /* 0 if fitted without labels */
    int32_t reducer;                /* EVENLY_REDUCE_*, never AUTO */
    int32_t scaling;                /* EVENLY_SCALE_* */
    int32_t layers;                 /* of the flow; 0 for another density */
    int32_t hidden;                 /* the widest hidden layer */
    int32_t kernels;                /* EVENLY_KERNELS_*, never AUTO */
    int32_t label_rule;             /* EVENLY_LABELS_* */
    uint32_t warnings;              /* raised in fitting */
    int64_t parameters;             /* unmasked weights, biases and label weights */
    int64_t calibration_rows;       /* 0 for an imported flow, which cannot weigh yet */
    double tau;                     /* this and the next three are NaN until calibrated */
    double ess_fraction;            /* on the calibration rows */
    double max_weight;              /* the largest that any row can get */
    double lowest_log_density;      /* among the calibration rows */
    double held_out_log_likelihood; /* a row; NaN if none was held out */
    int32_t density;                /* EVENLY_DENSITY_* */
    int32_t loose_labels;           /* for `evenly_classes.loose` */
    /* 1 if it has categories, times, gaps or missing values, so that rows as a user has them must
     * go through a table that is like it. */
    int32_t has_kinds;
    int32_t takes_gaps; /* 1 if a number or a time may be NaN */
    int32_t precision;  /* EVENLY_PRECISION_*, never SAVED */
    int32_t reserved;   /* 0 */
} evenly_model_info;

enum {
    EVENLY_COLUMN_USED = 0,
    EVENLY_COLUMN_CONSTANT = 1,
    EVENLY_COLUMN_DEPENDENT = 2,
    EVENLY_COLUMN_LEVELS = 3 /* it counts by its levels or gaps, and gives no coordinate */
};

typedef struct evenly_column_info {
    uint32_t struct_size;
    int32_t use;      /* EVENLY_COLUMN_* */
    double step;      /* the width of the noise that dequantised it in training, or 0 */
    const char *name; /* in the model's memory; NULL if it was fitted without names */
    int32_t kind;     /* EVENLY_KIND_* */
    int32_t has_gaps; /* 1 if it had some in fitting, or is a stream's */
} evenly_column_info;

typedef struct evenly_class_info {
    uint32_t struct_size;
    int32_t known;    /* 0 if rows of this class get EVENLY_UNKNOWN_LABEL */
    int64_t rows;     /* in calibration */
    const char *name; /* in the model's memory; NULL if it was fitted without names */
} evenly_class_info;

EVENLY_API evenly_status evenly_model_describe(const evenly_model *model, evenly_model_info *info,
                                               evenly_error *error);
EVENLY_API evenly_status evenly_model_describe_column(const evenly_model *model, int32_t column,
                                                      evenly_column_info *info,
                                                      evenly_error *error);
EVENLY_API evenly_status evenly_model_describe_class(const evenly_model *model, int32_t label,
                                                     evenly_class_info *info, evenly_error *error);

/* ---- Rows in, results out ----
 *
 * Outputs have one value a row, or `dimensions` values a row, row after row. `labels` is NULL or
 * one class a row, and must be NULL for a model fitted without labels. Statuses: EVENLY_BAD_DATA
 * (infinity, or NaN for a model fitted without gaps), EVENLY_UNKNOWN_LABEL. A level that was not
 * seen in fitting is rare, and no error. */

/* Scratch for any call below with a `parallel` of up to `threads`, whatever the number of rows. */
EVENLY_API evenly_status evenly_model_scratch_size(const evenly_model *model, int32_t threads,
                                                   size_t *size, evenly_error *error);

/* log p(x|y) with labels. Without, log p(x); a model with classes then sums over all of them. */
EVENLY_API evenly_status evenly_model_score(const evenly_model *model, const evenly_matrix *rows,
                                            const int32_t *labels, const evenly_parallel *parallel,
                                            void *scratch, size_t scratch_size, double *log_density,
                                            evenly_error *error);

/* Weights by the stored calibration; they are not rescaled to this batch. A model with classes
 * needs labels. `summary` describes this batch and may be NULL. Also EVENLY_NOT_READY if
 * uncalibrated. */
EVENLY_API evenly_status evenly_model_weigh(const evenly_model *model, const evenly_matrix *rows,
                                            const int32_t *labels, const evenly_parallel *parallel,
                                            void *scratch, size_t scratch_size, double *weights,
                                            evenly_weight_summary *summary, evenly_error *error);

/* Without a reducer, a gap stays NaN. A reducer takes it for the column's median. */
EVENLY_API evenly_status evenly_model_transform(const evenly_model *model,
                                                const evenly_matrix *rows,
                                                const evenly_parallel *parallel, void *scratch,
                                                size_t scratch_size, double *coordinates,
                                                evenly_error *error);

/* ---- The flow itself, on coordinates ----
 *
 * A model with classes needs labels. One with levels gives EVENLY_UNSUPPORTED. */

/* Each output may be NULL: the standard normal `latent` point, the log-density, and its gradient
 * with respect to the coordinates. */
EVENLY_API evenly_status evenly_model_forward(const evenly_model *model,
                                              const evenly_matrix *coordinates,
                                              const int32_t *labels, void *scratch,
                                              size_t scratch_size, double *latent,
                                              double *log_density, double *gradient,
                                              evenly_error *error);

EVENLY_API evenly_status evenly_model_inverse(const evenly_model *model,
                                              const evenly_matrix *latent, const int32_t *labels,
                                              void *scratch, size_t scratch_size,
                                              double *coordinates, evenly_error *error);

/* Draws `count` points. Point i depends only on the seed, i and its label. */
EVENLY_API evenly_status evenly_model_sample(const evenly_model *model, const int32_t *labels,
                                             int64_t count, uint64_t seed, void *scratch,
                                             size_t scratch_size, double *coordinates,
                                             evenly_error *error);

/* ---- Flows trained elsewhere ----
 *
 * A layer is z = x exp(a) + b, with a = s / (1 + |s| / log 1000), as in zuko. A ReLU network gives
 * b and s for column j as its outputs 2j and 2j + 1. Its inputs are the columns, then a one-hot
 * label. The base is a standard normal. */
typedef struct evenly_flow_arrays {
    uint32_t struct_size;
    int32_t columns;
    int32_t classes; /* 0 for an unconditional flow */
    int32_t layers;
    int64_t depth;         /* hidden layers in each network */
    const int32_t *widths; /* [depth] */
    const int32_t *order;  /* [layers][columns]: the columns, each seeing only those before it */
    /* For each layer, for each of its depth + 1 linear maps: the weights [outputs][inputs], zero
     * where masked, then the biases [outputs]. */
    const float *parameters;
    int64_t parameter_count;
    const char *const *column_names; /* NULL, or [columns] */
    const char *const *class_names;  /* NULL, or [classes] */
} evenly_flow_arrays;

/* Builds a model that scores and samples at once, and weighs after `evenly_calibrate_init`. Until
 * then its classes count as equally likely. The arrays are copied.
 * Statuses: EVENLY_BAD_DATA; EVENLY_UNSUPPORTED if a network is not autoregressive in its order. */
EVENLY_API evenly_status evenly_model_import_size(const evenly_flow_arrays *arrays, size_t *size,
                                                  evenly_error *error);
EVENLY_API evenly_status evenly_model_import(const evenly_flow_arrays *arrays, void *memory,
                                             size_t memory_size, const evenly_model **model,
                                             evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
