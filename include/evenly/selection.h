/* Choosing rows to keep, from the rows to their numbers, in bounded steps. Include evenly.h, not
 * this file. docs/selecting.md says when to use each method, and how it works. */
#ifndef EVENLY_SELECTION_H
#define EVENLY_SELECTION_H

#include "base.h"
#include "fit.h"
#include "model.h"
#include "weights.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evenly_selection evenly_selection;

/* A caller *asks for a density* by giving a model, or by changing a weight option or a fit option
 * that shapes the density. Cover and sample weigh the rows by a density only then. */
enum {
    /* Cover, or sample with EVENLY_NEED_PROBABILITIES. But a caller who asks for a density or has
     * EVENLY_NEED_MODEL, and gives no `have`, `priority`, `distance`, quota or group, gets rare as
     * `evenly_select` does it: by the model's density alone, with that call's defaults. */
    EVENLY_METHOD_AUTO = 0,
    /* Rows that leave no row far from a kept one. No two are copies while distinct rows remain.
     * With labels, the classes take turns. Where `keep` allows, each level of each category is kept
     * or in hand, and so is a gap of each column that has some. */
    EVENLY_METHOD_COVER = 1,
    /* One row at random from each of cover's cells. Every row has a chance above 0, and the
     * chances do not depend on the seed. Labels count if `keep` allows each class a row. */
    EVENLY_METHOD_SAMPLE = 2,
    /* At random, by 1 / density. What PCA leaves unexplained counts in the density. */
    EVENLY_METHOD_RARE = 3
};

enum {
    EVENLY_DISTANCE_AUTO = 0,     /* cosine for rows that look like embeddings, otherwise table */
    EVENLY_DISTANCE_TABLE = 1,    /* for columns in any units, with long tails and correlations */
    EVENLY_DISTANCE_COSINE = 2,   /* between the rows scaled to length 1 */
    EVENLY_DISTANCE_EUCLIDEAN = 3 /* between the rows as they are */
};

/* Results that a caller will read, and that not every job makes. `needs` is a sum of these. */
enum {
    EVENLY_NEED_PROBABILITIES = 1 << 0, /* cover has none, and refuses this */
    EVENLY_NEED_RARITY = 1 << 1,        /* fits a density if need be; the same rows are kept */
    EVENLY_NEED_MODEL = 1 << 2          /* the same, for `evenly_selection_fit` */
};

/* How many rows to keep of each level of a column. A gap is a level. Its size never changes. */
typedef struct evenly_quota {
    const char *column; /* found as an `evenly_role`'s is */
    int64_t least;      /* 0 for no such limit. A level with fewer rows is kept whole */
    int64_t most;       /* 0 for no such limit */
} evenly_quota;

typedef struct evenly_selection_data {
    uint32_t struct_size;
    int32_t reserved; /* 0 */
    const evenly_matrix *rows;
    const int32_t *labels; /* NULL, or one class a row */
    /* NULL, or for each row a finite value from 0 that multiplies its weight. Cover and rare keep a
     * row of priority 0 only when they have no other. */
    const double *priority;
    /* NULL, or rows already in hand, with the same columns. They may be among `rows` too. Cover and
     * sample look where these leave gaps; rare passes over their copies. */
    const evenly_matrix *have;
    /* With `labels`: a class for each row in hand, or -1 for a class that `rows` lacks. They count
     * against their classes' turns. If it is NULL, each row in hand serves every class. */
    const int32_t *have_labels;
    const evenly_model *model; /* NULL, or a density to use in place of fitting one */
    /* NULL, or the rows that the distance is learned from, with the same columns. Give a random
     * sample of a data set here when `rows` is an uneven part of it. */
    const evenly_matrix *typical;
    /* Only cover takes quotas and groups. They name columns of this finished table, features or
     * not, which has a row for each of `rows`. Rows in hand do not count towards them. */
    const evenly_table *table;
    const evenly_quota *quotas;
    int64_t quota_count;
    /* NULL, or a column whose rows of one value are kept or dropped together. `keep` is then the
     * most rows to keep, and the summary's `kept` says how many there are. */
    const char *group_column;
} evenly_selection_data;

/* The reducers of `evenly_fit_init`. In a build with BLAS, a program that calls this links it. */
typedef struct evenly_reducers evenly_reducers;
EVENLY_API const evenly_reducers *evenly_all_reducers(void);

/* How cover and sample hold the rows' coordinates. */
enum {
    /* Float32 below 64 columns. From there int16, or int8 if floats would take over 1 GiB. */
    EVENLY_COORDINATES_AUTO = 0,
    EVENLY_COORDINATES_FLOAT32 = 1,
    /* Half the memory, and faster. Rows nearer than about 0.02% of their length look alike. */
    EVENLY_COORDINATES_INT16 = 2,
    /* A quarter of the memory. Rows nearer than about 1% of their length look alike. */
    EVENLY_COORDINATES_INT8 = 3
};

typedef struct evenly_selection_options {
    uint32_t struct_size;
    int32_t method;   /* EVENLY_METHOD_AUTO */
    int32_t distance; /* EVENLY_DISTANCE_AUTO */
    uint32_t needs;   /* 0; EVENLY_NEED_* */
    /* 0, for results by ascending row number. With 1 they come in the order of choice, which for
     * rare is the heaviest first. */
    int32_t in_order;
    int32_t coordinates; /* EVENLY_COORDINATES_AUTO */
    /* NULL, which fits PCA without BLAS and refuses UMAP. Otherwise these fit a reducer that the
     * fit options name. */
    const evenly_reducers *reducers;
} evenly_selection_options;

/* `struct_size` is `sizeof *options`. */
EVENLY_API evenly_status evenly_selection_options_init(size_t struct_size,
                                                       evenly_selection_options *options,
                                                       evenly_error *error);

/* Weight options whose `tau`, `ess_fraction` and `cap_quantile` are EVENLY_BY_METHOD, which only
 * the calls below take. Rare then has a tau of 1, and caps at most a quarter of `keep` rows. Cover
 * and sample keep an ESS of 0.8. Setting `ess_fraction` alone has tau chosen for it. */
#define EVENLY_BY_METHOD (-1.0)
EVENLY_API evenly_status evenly_selection_weight_options_init(size_t struct_size,
                                                              evenly_weight_options *options,
                                                              evenly_error *error);

/* Starts to choose `keep` distinct rows, from 0 to all of them. NULL `fit_options` are those of
 * `evenly_select_fit_options_init`; their `seed`, `threads`, `kernels`, `classes` and `step_rows`
 * serve the whole job. NULL `weight_options` are those above. The size depends on the shapes and
 * the labels, not on the rows' values; for cover and sample it includes a float32 copy of the rows.
 * Structs and names are copied. What `data` points to is borrowed: `rows` until the last call on
 * the handle, and the rest until the last step. Statuses: EVENLY_BAD_DATA; EVENLY_UNSUPPORTED. */
EVENLY_API evenly_status evenly_selection_size(const evenly_selection_data *data, int64_t keep,
                                               const evenly_selection_options *options,
                                               const evenly_fit_options *fit_options,
                                               const evenly_weight_options *weight_options,
                                               size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_selection_init(const evenly_selection_data *data, int64_t keep,
                                               const evenly_selection_options *options,
                                               const evenly_fit_options *fit_options,
                                               const evenly_weight_options *weight_options,
                                               void *memory, size_t memory_size,
                                               evenly_selection **selection, evenly_error *error);

/* Does a bounded piece of the work: at most about one pass over the rows. Call it until
 * `progress->done`; to give up, stop calling. After a failure every step fails alike.
 * Statuses: EVENLY_BAD_DATA, also for quotas that cannot be met; EVENLY_UNKNOWN_LABEL;
 * EVENLY_SYSTEM. */
EVENLY_API evenly_status evenly_selection_step(evenly_selection *selection,
                                               const evenly_parallel *parallel,
                                               evenly_progress *progress, evenly_error *error);

/* ---- Results. Each gives EVENLY_NOT_READY before the last step. ---- */

/* The `keep` row numbers; with groups there may be fewer. */
EVENLY_API evenly_status evenly_selection_rows(const evenly_selection *selection, int64_t *rows,
                                               evenly_error *error);

/* For every row, kept or not, its chance of being kept. Weighing each kept row by 1 / its chance
 * gives unbiased totals. Statuses: EVENLY_UNSUPPORTED for cover. */
EVENLY_API evenly_status evenly_selection_probabilities(const evenly_selection *selection,
                                                        double *probabilities, evenly_error *error);

/* Where to write what is known of the kept rows, in the order of `evenly_selection_rows`. Each
 * array may be NULL, and has a value for each kept row unless it says otherwise. */
typedef struct evenly_explanation {
    uint32_t struct_size;
    int32_t listed; /* how many unusual columns to give for a row: from 0 to all */
    int64_t *order; /* its place in the order of choice, from 0 */
    /* Under cover, the rows that have it as their nearest kept row, itself among them; rows nearer
     * to one in hand are left out. Otherwise 1 / its chance. */
    double *stands_for;
    double *weight; /* the same, with each row counted by its priority and its density's weight */
    /* The share of the rows, or of its class, that lie where the density is higher. NaN where the
     * job had no density; see EVENLY_NEED_RARITY. */
    double *rarity;
    int32_t *columns; /* [keep][listed]: those where it lies furthest out, furthest first */
    /* [keep][listed]: how far from their medians, in standard deviations. For a level or a gap, as
     * far as a Gaussian's value lies that is as much rarer than the usual one. */
    double *deviations;
} evenly_explanation;

EVENLY_API evenly_status evenly_selection_explain(const evenly_selection *selection,
                                                  const evenly_explanation *explanation,
                                                  evenly_error *error);

/* A *gap* is a row's distance to the nearest row that is kept or in hand. Gaps are measured on up
 * to 4096 rows, and again for as many rows kept at random. They are NaN if there is no such row. */
typedef struct evenly_selection_summary {
    uint32_t struct_size;
    uint32_t warnings; /* EVENLY_WARN_*; `evenly_fit_warning_text` has their exact words */
    int32_t method;    /* EVENLY_METHOD_*, never AUTO */
    int32_t distance;  /* EVENLY_DISTANCE_*, never AUTO */
    int64_t copies;    /* rows that cover had to keep though they repeat one kept or in hand */
    double tau;        /* of the density's weights; 0 if no density weighed the rows */
    double ess_fraction;
    double mean_gap;
    double far_gap; /* 99% of the rows have a smaller one */
    double random_mean_gap;
    double random_far_gap;
    int64_t kept;          /* rows */
    int64_t groups;        /* kept; 0 without a group column */
    int64_t missed_levels; /* under cover: of the categories, neither kept nor in hand */
    int64_t short_levels;  /* that have fewer rows than a quota's `least` */
} evenly_selection_summary;

EVENLY_API evenly_status evenly_selection_describe(const evenly_selection *selection,
                                                   evenly_selection_summary *summary,
                                                   evenly_error *error);

/* Describes the weights that a density gave the rows, as `evenly_select` does; or if none
 * did, equal weights, with each class's share of the kept rows. */
EVENLY_API evenly_status evenly_selection_weights(const evenly_selection *selection,
                                                  evenly_weight_summary *summary,
                                                  evenly_error *error);

/* The gaps that `count` shares of the rows stay within, evenly spaced from none to all. `count` is
 * 2 or more. */
EVENLY_API evenly_status evenly_selection_gaps(const evenly_selection *selection, int64_t count,
                                               double *gaps, double *random_gaps,
                                               evenly_error *error);

/* The finished fit, which lives in the selection's memory, or NULL if the job made none. */
EVENLY_API evenly_status evenly_selection_fit(const evenly_selection *selection,
                                              const evenly_fit **fit, evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
