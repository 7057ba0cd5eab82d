/* Choosing the rows of a stream to keep, in fixed memory. Include evenly.h, not this file.
 *
 * A collector decides; the host stores. It has one of two budgets:
 *
 *   a rate       Store each row whose decision says `keep`. Its `probability` is final.
 *   a reservoir  Hold `keep` slots, and write each kept row over the one in its `slot`. At any
 *                time `evenly_collector_read` gives the slots' row numbers and probabilities.
 *
 * And one of two methods:
 *
 *   cover        Keeps rows that lie far from those kept before. It needs no model and no steps.
 *   rare         Keeps rows of low density, under a model that you give it or, from a cold start,
 *                under models that it fits to a uniform sample of the stream.
 *
 * The host schedules any fitting:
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

enum {
    EVENLY_COLLECT_AUTO = 0, /* rare, except in `evenly_collector_cover_init` */
    EVENLY_COLLECT_COVER = 1,
    EVENLY_COLLECT_RARE = 2
};

/* Under `rare`, a row's weight is `uniform_share + (1 - uniform_share) w`, less in a flood. Here w
 * is min(density^-tau, cap), scaled to mean 1 on the model's calibration rows, and small for the
 * rows that the model takes for junk. A model with classes gives its own w, that of
 * `evenly_model_weigh`, and `tau` and `cap_quantile` then only serve a cold start's fits. */
typedef struct evenly_collector_options {
    uint32_t struct_size;
    int32_t sample_rows; /* 4096, at least 256: the size of a cold start's sample */
    int64_t keep;        /* 0 for a rate; otherwise the reservoir's slots, and `rate` is unused */
    double rate;         /* 0.01: the share of rows to keep, in (0, 1] */
    uint64_t seed;       /* 0 */
    double tau;          /* -1, which is 1 without a reducer and less with one; or in [0, 16] */
    double cap_quantile; /* 0.99, in (0, 1]; above 255/256 it counts as that */
    /* 0.1, in [0, 1]: the part of the budget that is spread over all rows alike, which steadies
     * estimates. Cover halves its odds, so 0.1 gives it about 0.05. */
    double uniform_share;
    /* 0.25, in (0, 1]: the share of the budget that a flood of strange rows may take, or its share
     * of the stream if that is larger. 1 sets no limit. */
    double novel_share;
    /* 0.1, at most 1: rows this close count as repeats, in units of the columns' usual change from
     * row to row. With 0 only equal rows do; with -1, none. */
    double repeat_distance;
    /* 1e6, in [10, 1e18]: the least mean number of rows between false drift alarms, on independent
     * rows from one source. */
    double false_alarm_rows;
    /* EVENLY_COLLECT_*. `evenly_options_set` makes it cover, unless it is given a model or an
     * option that only rare has. */
    int32_t method;
    /* 0. With 1, a cold start under cover also fits models, for its decisions' `log_density` and
     * `evenly_collector_model`. It keeps the same rows. `evenly_options_set` sets it if it is given
     * no option from `method` on. */
    int32_t densities;
    /* 0, and only with a rate. An event is a row that is kept by its own draw. So many rows before
     * and after it are kept too, and count in the budget. */
    int32_t before;
    int32_t after;
    /* 0 for none, and only with a rate: kept rows are at most so many rows apart. */
    int64_t max_gap;
    /* 1, and only under cover without a model. So many rows in succession are judged as one, by
     * each column's mean, spread, least, most and mean step, and kept or dropped together. `keep`
     * must be a multiple. `before` and `after` round up to whole windows, and `max_gap` down. */
    int32_t window;
    int32_t memory_rows; /* 128: how many of the latest events cover compares a row with; rounded up
                            to a multiple of 16 */
    /* 8192. Before this row, cover may keep up to twice its rate, or less than its rate, if the
     * stream moves in slow waves. From this row on it is within 5%, or 5 events, but for stuck
     * rows. */
    int64_t settle_rows;
    /* 0. Collectors with one seed draw apart once their rows differ. Number them here if they may
     * see the same rows. */
    int64_t device;
} evenly_collector_options;

EVENLY_API evenly_status evenly_collector_options_init(size_t struct_size,
                                                       evenly_collector_options *options,
                                                       evenly_error *error);

/* ---- Starting. Options are copied. ---- */

/* The rows that a collector will be offered. Set `struct_size`, and zero what you do not use. */
typedef struct evenly_stream {
    uint32_t struct_size;
    int32_t columns;
    /* NULL, or for each column of a plain matrix its EVENLY_KIND_*; NaN is then a gap. A category's
     * values are any codes. A time, like an unused column, is no feature. */
    const int32_t *kinds;
    const double *gap_value;   /* NULL, or a value that marks a gap too, such as INT16_MIN */
    const evenly_table *table; /* NULL, or one whose features, names and missing values to take */
    const char *const *column_names; /* NULL, or one for each column */
    const char *const *class_names;  /* NULL, or one for each class */
    int64_t classes;                 /* 0 for rows without labels; a label counts as a category */
} evenly_stream;

/* Under cover. This links no code for models, and suits a microcontroller. */
EVENLY_API evenly_status evenly_collector_cover_size(const evenly_stream *stream,
                                                     const evenly_collector_options *options,
                                                     size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_collector_cover_init(const evenly_stream *stream,
                                                     const evenly_collector_options *options,
                                                     void *memory, size_t memory_size,
                                                     evenly_collector **collector,
                                                     evenly_error *error);

/* With a fixed model, which must outlive the collector and may serve others at once. This links no
 * fitting code. Statuses: EVENLY_NOT_READY if the model is uncalibrated. */
EVENLY_API evenly_status evenly_collector_size(const evenly_model *model,
                                               const evenly_collector_options *options,
                                               size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_collector_init(const evenly_model *model,
                                               const evenly_collector_options *options,
                                               void *memory, size_t memory_size,
                                               evenly_collector **collector, evenly_error *error);

/* With no model, under either method. Under rare, rows weigh the same until the first fit is done.
 * In `fit_options`, `classes` is the real number, or 0 for rows without labels; `table` and the
 * names describe the stream; `step_rows` bounds a step; `sample_rows`, `folds` and `seed` are
 * unused. It needs no BLAS. Statuses: EVENLY_UNSUPPORTED for UMAP. */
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
    EVENLY_DECISION_STUCK = 1 << 2, /* in a long run of repeats, which gets next to no budget */
    EVENLY_DECISION_DRIFT = 1 << 3, /* raised a drift alarm */
    EVENLY_DECISION_FORCED = 1 << 4 /* kept for `after` or `max_gap`, and no event */
};

/* Its size never changes. With `before` or `window`, a decision may keep earlier rows too, so hold
 * the last `lookback` of them; `evenly_collector_kept` lists what to store. A window is decided at
 * its last row, and the others have a probability and a weight of 0. */
typedef struct evenly_decision {
    int32_t keep;       /* 1 or 0; or the number of rows to keep, which end with this one */
    uint32_t flags;     /* a sum of EVENLY_DECISION_* */
    int64_t slot;       /* where a reservoir's kept row goes; slots fill from 0 up. Otherwise -1 */
    double probability; /* that it was kept; above 0. A reservoir may overwrite it later */
    double weight;      /* about 1 on average */
    double log_density; /* NaN while there is no model; minus infinity for a new class */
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

/* Lists the rows that `decisions` keep, in order. They must be the last `count` decisions made.
 * Each output has room for `capacity` values, at least the sum of their `keep`, or is NULL. */
EVENLY_API evenly_status evenly_collector_kept(const evenly_collector *collector,
                                               const evenly_decision *decisions, int64_t count,
                                               int64_t capacity, int64_t *row_numbers,
                                               int64_t *slots, double *probabilities,
                                               evenly_error *error);

/* Does a bounded piece of a cold start's fit, if one is due or under way; the last piece puts the
 * new model to use. `progress->done` is 1 when nothing is left to do for now, as it always is
 * where nothing is fitted. Rows may be offered between steps. Statuses: EVENLY_BAD_DATA if the
 * sample could not be fitted; the collector then goes on as it was, and tries again later. */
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
    int32_t method;   /* EVENLY_COLLECT_COVER or EVENLY_COLLECT_RARE */
    int32_t window;   /* as in the options */
    int64_t lookback; /* the most earlier rows that a decision can keep */
    /* The last so many rows may still be kept by a later decision. Probabilities stand for all the
     * rows before them. */
    int64_t waiting;
} evenly_collector_info;

EVENLY_API evenly_status evenly_collector_describe(const evenly_collector *collector,
                                                   evenly_collector_info *info,
                                                   evenly_error *error);

/* The names that it was started with, or its model's. NULL where there is none. */
EVENLY_API const char *evenly_collector_column_name(const evenly_collector *collector,
                                                    int32_t column);
EVENLY_API const char *evenly_collector_class_name(const evenly_collector *collector,
                                                   int32_t label);

/* For each of a reservoir's `kept` slots: the number of its row in the stream, and the probability
 * that this row is held now. Each output has room for `capacity` values, at least `kept`, or is
 * NULL. Statuses: EVENLY_UNSUPPORTED with a rate. */
EVENLY_API evenly_status evenly_collector_read(const evenly_collector *collector, int64_t capacity,
                                               int64_t *row_numbers, double *probabilities,
                                               evenly_error *error);

/* The model in use. A cold start's lives in the collector's memory, until the next step.
 * Statuses: EVENLY_NOT_READY before the first fit is done; EVENLY_UNSUPPORTED if it fits none. */
EVENLY_API evenly_status evenly_collector_model(const evenly_collector *collector,
                                                const evenly_model **model, evenly_error *error);

/* ---- Restarting ----
 *
 * The saved state holds the options, the names, and a cold start's sample and model, but not a
 * fixed model. On the same instruction set, a loaded collector decides as the saved one would have.
 * Loading copies the bytes. Statuses: EVENLY_BAD_FILE, EVENLY_NEWER_VERSION. */

/* Writes exactly `evenly_collector_save_size` bytes. That size changes only where models are
 * fitted; there, ask before each save. */
EVENLY_API evenly_status evenly_collector_save_size(const evenly_collector *collector, size_t *size,
                                                    evenly_error *error);
EVENLY_API evenly_status evenly_collector_save(const evenly_collector *collector, void *bytes,
                                               size_t byte_count, evenly_error *error);

/* The same, with bytes of the host's own under the same checksum: the kept rows, say, so that a
 * power cut cannot part them from the state. `evenly_state_describe` finds them again. */
EVENLY_API evenly_status evenly_collector_attach_size(const evenly_collector *collector,
                                                      size_t attachment_size, size_t *size,
                                                      evenly_error *error);
EVENLY_API evenly_status evenly_collector_attach(const evenly_collector *collector,
                                                 const void *attachment, size_t attachment_size,
                                                 void *bytes, size_t byte_count,
                                                 evenly_error *error);

typedef struct evenly_state_info {
    uint32_t struct_size;
    int32_t needs_model;    /* 1 if it was saved with a fixed model */
    int64_t slots;          /* of the reservoir; 0 with a rate */
    const void *attachment; /* points into the state's bytes */
    size_t attachment_size; /* 0 if it has none */
} evenly_state_info;

EVENLY_API evenly_status evenly_state_describe(const void *bytes, size_t byte_count,
                                               evenly_state_info *info, evenly_error *error);

/* `model` is the one that the state was saved with; any other is a bad argument. */
EVENLY_API evenly_status evenly_collector_load_size(const evenly_model *model, const void *bytes,
                                                    size_t byte_count, size_t *size,
                                                    evenly_error *error);
EVENLY_API evenly_status evenly_collector_load(const evenly_model *model, const void *bytes,
                                               size_t byte_count, void *memory, size_t memory_size,
                                               evenly_collector **collector, evenly_error *error);

/* For any state saved without a fixed model. If a fit was under way, loading repeats its steps so
 * far. Also EVENLY_UNSUPPORTED if its options name kernels that do not run here. */
EVENLY_API evenly_status evenly_collector_cold_load_size(const void *bytes, size_t byte_count,
                                                         size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_collector_cold_load(const void *bytes, size_t byte_count,
                                                    void *memory, size_t memory_size,
                                                    evenly_collector **collector,
                                                    evenly_error *error);

/* For a state of cover without models. This links no code for them. */
EVENLY_API evenly_status evenly_collector_cover_load_size(const void *bytes, size_t byte_count,
                                                          size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_collector_cover_load(const void *bytes, size_t byte_count,
                                                     void *memory, size_t memory_size,
                                                     evenly_collector **collector,
                                                     evenly_error *error);

/* ---- Many devices ---- */

typedef struct evenly_saved_state {
    const void *bytes;
    size_t byte_count;
} evenly_saved_state;

/* Its size never changes. */
typedef struct evenly_merged_row {
    int64_t state;      /* its place among those given */
    int64_t slot;       /* in that reservoir */
    int64_t row;        /* its number in that stream */
    double probability; /* that it was held there, and then chosen here */
} evenly_merged_row;

/* Chooses `keep` of the rows in several saved reservoirs, or all if they hold no more. Each stream
 * gets about its share of all rows seen, and more for rows that stood out. No model is needed.
 * `rows` has room for `keep`, and gets `*kept` of them, by state and then by row. `seed` adds to
 * the states' own. Statuses: EVENLY_BAD_DATA for a state with a rate, one given twice, or one with
 * other columns or another window than the first. The error's `row` is the state's place. */
EVENLY_API evenly_status evenly_merge_size(const evenly_saved_state *states, int64_t count,
                                           int64_t keep, size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_merge(const evenly_saved_state *states, int64_t count, int64_t keep,
                                      uint64_t seed, void *memory, size_t memory_size,
                                      evenly_merged_row *rows, int64_t *kept, evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
