/* Keeping the rare rows of a stream, in fixed memory. Include evenly.h, not this file.
 *
 * A collector decides; the host stores. It has one of two budgets:
 *
 *   a rate       Store each row whose decision says `keep`. Its `probability` is final.
 *   a reservoir  Hold `keep` slots, and write each kept row over the one in its `slot`. At any
 *                time `evenly_collector_read` gives the slots' row numbers and probabilities.
 *
 * It scores rows with a model that you give it or, from a cold start, with models that it fits to a
 * uniform sample of the stream. The host schedules that work:
 *
 *     for each row or batch:
 *         evenly_collector_offer(...), and store what it keeps
 *         when there is time: evenly_collector_step(...), once or until `progress.done`
 *
 * Decisions depend on the seed, the rows, and between which rows the steps ran; never on how rows
 * were cut into batches. For results that do not depend on when rows arrive, end a batch at every
 * multiple of EVENLY_COLLECT_ROUND rows, and step until done there and nowhere else. */
#ifndef EVENLY_COLLECT_H
#define EVENLY_COLLECT_H

#include "base.h"
#include "fit.h"
#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

#define EVENLY_COLLECT_ROUND 256 /* a cold start's first fit is due after this many rows */
#define EVENLY_MAX_SLOTS (INT64_C(1) << 30) /* of a reservoir, and of a cold start's sample */

typedef struct evenly_collector evenly_collector;

/* A row's weight is `uniform_share + (1 - uniform_share) w`, less in a flood. Here w is
 * min(density^-tau, cap), scaled to mean 1 on the model's calibration rows, and small for the rows
 * that the model takes for junk. A model with classes gives its own w, that of
 * `evenly_model_weigh`, and `tau` and `cap_quantile` then only serve a cold start's fits. */
typedef struct evenly_collector_options {
    uint32_t struct_size;
    int32_t sample_rows;  /* 4096, at least 256: the size of a cold start's sample */
    int64_t keep;         /* 0 for a rate; otherwise the reservoir's slots, and `rate` is unused */
    double rate;          /* 0.01: the share of rows to keep, in (0, 1] */
    uint64_t seed;        /* 0 */
    double tau;           /* -1, which is 1 without a reducer and less with one; or in [0, 16] */
    double cap_quantile;  /* 0.99, in (0, 1]; above 255/256 it counts as that */
    double uniform_share; /* 0.1, in [0, 1]: the part of the weight that ignores the density */
    /* 0.25, in (0, 1]: the share of the budget that a flood of strange rows may take, or its share
     * of the stream if that is larger. 1 sets no limit. */
    double novel_share;
    /* 0.1, at most 1: rows this close count as repeats, in units of the columns' usual change from
     * row to row. With 0 only equal rows do; with -1, none. */
    double repeat_distance;
    /* 1e6, in [10, 1e18]: the least mean number of rows between false drift alarms, on independent
     * rows like those that the model was fitted to. */
    double false_alarm_rows;
} evenly_collector_options;

EVENLY_API evenly_status evenly_collector_options_init(size_t struct_size,
                                                       evenly_collector_options *options,
                                                       evenly_error *error);

/* ---- Starting. Options are copied. ---- */

/* With a fixed model, which must outlive the collector and may serve others at once. This links no
 * fitting code. Statuses: EVENLY_NOT_READY if the model is uncalibrated. */
EVENLY_API evenly_status evenly_collector_size(const evenly_model *model,
                                               const evenly_collector_options *options,
                                               size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_collector_init(const evenly_model *model,
                                               const evenly_collector_options *options,
                                               void *memory, size_t memory_size,
                                               evenly_collector **collector, evenly_error *error);

/* With no model. Until its first fit is done, rows weigh the same. In `fit_options`, `classes` is
 * the real number, or 0 for rows without labels; `step_rows` bounds a step; `sample_rows`, `folds`,
 * `seed` and the names are unused. It needs no BLAS. Statuses: EVENLY_UNSUPPORTED for UMAP. */
EVENLY_API evenly_status evenly_collector_cold_size(int32_t columns,
                                                    const evenly_collector_options *options,
                                                    const evenly_fit_options *fit_options,
                                                    size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_collector_cold_init(
    int32_t columns, const evenly_collector_options *options, const evenly_fit_options *fit_options,
    void *memory, size_t memory_size, evenly_collector **collector, evenly_error *error);

/* ---- Deciding ---- */

enum {
    EVENLY_DECISION_NOVEL = 1 << 0, /* less dense than any row seen in fitting, or of a new class */
    EVENLY_DECISION_FLOOD = 1 << 1, /* its weight was cut: too many recent rows are like it */
    EVENLY_DECISION_STUCK = 1 << 2, /* in a long run of repeats; the rate does not count it */
    EVENLY_DECISION_DRIFT = 1 << 3  /* raised a drift alarm; alarms recur while the drift lasts */
};

/* Its size never changes. */
typedef struct evenly_decision {
    int32_t keep;       /* 1 or 0 */
    uint32_t flags;     /* a sum of EVENLY_DECISION_* */
    int64_t slot;       /* where a reservoir's kept row goes; slots fill from 0 up. Otherwise -1 */
    double probability; /* that it was kept; above 0. A reservoir may overwrite it later */
    double weight;      /* about 1 on average */
    double log_density; /* NaN before the first model; minus infinity for a new class */
} evenly_decision;

/* Decides on the next rows of the stream, one or many, in order. `labels` is one class a row where
 * there are classes, and otherwise NULL. `decisions` has one entry a row. It never fits.
 * Statuses: EVENLY_BAD_DATA (infinity, or NaN unless it takes gaps); EVENLY_UNKNOWN_LABEL for a
 * label that is negative or not below `classes`. After a failure no row of the batch was offered,
 * and the collector goes on.
 */
EVENLY_API evenly_status evenly_collector_offer(evenly_collector *collector,
                                                const evenly_matrix *rows, const int32_t *labels,
                                                evenly_decision *decisions, evenly_error *error);

/* Does a bounded piece of a cold start's fit, if one is due or under way; the last piece puts the
 * new model to use. `progress->done` is 1 when nothing is left to do for now, as it always is with
 * a fixed model. Rows may be offered between steps. Statuses: EVENLY_BAD_DATA if the sample could
 * not be fitted; the collector then goes on as it was, and tries again later. */
EVENLY_API evenly_status evenly_collector_step(evenly_collector *collector,
                                               const evenly_parallel *parallel,
                                               evenly_progress *progress, evenly_error *error);

/* ---- Results ---- */

typedef struct evenly_collector_info {
    uint32_t struct_size;
    int32_t columns;
    int32_t classes;     /* 0 without labels */
    int32_t fit_pending; /* 1 if `evenly_collector_step` has work to do */
    int64_t slots;       /* of the reservoir; 0 with a rate */
    int64_t rows;        /* offered so far */
    int64_t kept;        /* so far; for a reservoir, the slots in use */
    int64_t novel_rows;  /* this and the next three count the decisions' flags */
    int64_t flood_rows;
    int64_t stuck_rows;
    int64_t drift_alarms;
    int64_t last_drift_row; /* -1 before the first alarm */
    int64_t fits;           /* finished since the cold start */
    double tau;             /* in use; NaN before the first model */
    int32_t has_kinds;      /* this and the next as in `evenly_model_info` */
    int32_t takes_gaps;
} evenly_collector_info;

EVENLY_API evenly_status evenly_collector_describe(const evenly_collector *collector,
                                                   evenly_collector_info *info,
                                                   evenly_error *error);

/* For each of a reservoir's `kept` slots: the number of its row in the stream, and the probability
 * that this row is held now. Each output has room for `capacity` values, at least `kept`, or is
 * NULL. Statuses: EVENLY_UNSUPPORTED with a rate. */
EVENLY_API evenly_status evenly_collector_read(const evenly_collector *collector, int64_t capacity,
                                               int64_t *row_numbers, double *probabilities,
                                               evenly_error *error);

/* The model in use. A cold start's lives in the collector's memory, until the next step.
 * Statuses: EVENLY_NOT_READY before the first fit is done. */
EVENLY_API evenly_status evenly_collector_model(const evenly_collector *collector,
                                                const evenly_model **model, evenly_error *error);

/* ---- Restarting ----
 *
 * The saved state holds the options, and a cold start's sample and model, but neither a fixed model
 * nor the kept rows. On the same instruction set, a loaded collector decides as the saved one would
 * have. Loading copies the bytes. Statuses: EVENLY_BAD_FILE, EVENLY_NEWER_VERSION. */

/* Writes exactly `evenly_collector_save_size` bytes. With a fixed model that size never changes;
 * from a cold start, ask before each save. */
EVENLY_API evenly_status evenly_collector_save_size(const evenly_collector *collector, size_t *size,
                                                    evenly_error *error);
EVENLY_API evenly_status evenly_collector_save(const evenly_collector *collector, void *bytes,
                                               size_t byte_count, evenly_error *error);

/* `model` is the one that the state was saved with; any other is a bad argument. */
EVENLY_API evenly_status evenly_collector_load_size(const evenly_model *model, const void *bytes,
                                                    size_t byte_count, size_t *size,
                                                    evenly_error *error);
EVENLY_API evenly_status evenly_collector_load(const evenly_model *model, const void *bytes,
                                               size_t byte_count, void *memory, size_t memory_size,
                                               evenly_collector **collector, evenly_error *error);

/* For a state saved from a cold start. If a fit was under way, loading repeats its steps so far.
 * Also EVENLY_UNSUPPORTED if its options name kernels that do not run here. */
EVENLY_API evenly_status evenly_collector_cold_load_size(const void *bytes, size_t byte_count,
                                                         size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_collector_cold_load(const void *bytes, size_t byte_count,
                                                    void *memory, size_t memory_size,
                                                    evenly_collector **collector,
                                                    evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
