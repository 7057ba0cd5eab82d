/* Weights from log-densities. Include evenly.h, not this file.
 *
 * log w = min(-tau * log p, cap), scaled to mean 1 on the rows it is calibrated on. The cap is a
 * quantile of those rows' values, interpolated linearly. Below quantile 1, a single extreme row
 * never sets it: the second largest value stands in. Nor does a value that half of the rows share,
 * or five times as many as the cap is to cut: the median of the larger values stands in, except
 * under the paper's rule. Weights are finite and above 0. */
#ifndef EVENLY_WEIGHTS_H
#define EVENLY_WEIGHTS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What labels do to the weights. Without labels the rule bears only on a tied cap. A class with
 * fewer than 20 rows, and fewer than half the average, raises EVENLY_WARN_SMALL_CLASS; its total
 * then shrinks with its rows, except under the paper's rule. */
enum {
    EVENLY_LABELS_BALANCED = 0, /* p(x|y)^-tau, capped in each class; equal class totals */
    EVENLY_LABELS_PAPER = 1,    /* (p(x|y) p(y))^-tau, capped over all rows, divided by p(y) */
    EVENLY_LABELS_RATIO = 2     /* (p(x) / p(x|y))^tau, otherwise as balanced */
};

#define EVENLY_TAU_AUTO (-1.0)

typedef struct evenly_weight_options {
    uint32_t struct_size;
    int32_t label_rule; /* EVENLY_LABELS_BALANCED; paper: EVENLY_LABELS_PAPER */
    double tau; /* EVENLY_TAU_AUTO: the largest up to 1 that keeps `ess_fraction`; paper: 1 */
    double ess_fraction; /* 0.7: of the rows, or with labels of what class balancing leaves */
    double cap_quantile; /* 0.99; 1 caps at the largest weight */
    /* 0; up to 0.5. This share of the rows, those of lowest p(x) or p(x|y) p(y), is taken for junk:
     * each gets 1% of its class's mean weight. At most half of a class is. Tau, the cap and the ESS
     * target then concern the other rows. Give a little more than the junk that you expect. */
    double junk_fraction;
} evenly_weight_options;

/* `struct_size` is `sizeof *options`. `tau` may be from 0 to 100. */
EVENLY_API evenly_status evenly_weight_options_init(int32_t preset, size_t struct_size,
                                                    evenly_weight_options *options,
                                                    evenly_error *error);

typedef struct evenly_weight_summary {
    uint32_t struct_size;
    uint32_t warnings; /* EVENLY_WARN_* */
    double tau;
    double ess_fraction; /* (sum w)^2 / (n sum w^2) */
    double capped_share; /* of the total weight, held by the rows that the cap cut */
    double max_weight;   /* the largest that any row, seen or not, can get */
    int64_t capped_rows;
    int64_t classes;        /* 0 without labels */
    int64_t class_capacity; /* in: the room in `class_shares` */
    double *class_shares;   /* in: NULL, or where to put each class's share of the total weight */
} evenly_weight_summary;

/* Weights for `count` rows from log-densities got anywhere. `labels` is NULL, or a class below
 * `classes` for each row; `classes` is 0 without labels. With labels, pass log p(x|y), and under
 * the ratio rule log p(x|y) - log p(x). `summary` may be NULL. Statuses: EVENLY_BAD_DATA. */
EVENLY_API evenly_status evenly_weigh_size(int64_t count, int32_t classes, size_t *size,
                                           evenly_error *error);
EVENLY_API evenly_status evenly_weigh(const double *log_density, const int32_t *labels,
                                      int64_t count, int32_t classes,
                                      const evenly_weight_options *options, void *scratch,
                                      size_t scratch_size, double *weights,
                                      evenly_weight_summary *summary, evenly_error *error);

/* Writes the numbers of the `listed` heaviest of `count` rows to `rows`, heaviest first. Look at
 * them: low density marks corrupt rows as well as rare ones. Equal weights, as at the cap, go by
 * lowest `log_density`, which may be NULL, and then by number. `listed` is from 0 to `count`.
 * Statuses: EVENLY_BAD_DATA. */
EVENLY_API evenly_status evenly_heaviest(const double *weights, const double *log_density,
                                         int64_t count, int64_t listed, int64_t *rows,
                                         evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
