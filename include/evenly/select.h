/* Choosing rows by weight: a subset to keep, or draws for a training loop. Include evenly.h, not
 * this file. */
#ifndef EVENLY_SELECT_H
#define EVENLY_SELECT_H

#include "base.h"
#include "fit.h"
#include "weights.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Exactly `keep` distinct rows ----
 *
 * Row i is kept with probability min(1, c * w[i]), where c makes these sum to `keep`. Over seeds
 * that is the row's true frequency, so weighing each kept row by 1 / probability undoes the bias.
 * `keep` is from 0 to `count`. `rows` gets the `keep` row numbers, ascending. `probabilities` is
 * NULL, or gets one value for each of the `count` rows, kept or not. */

/* The fit options that suit selection: the default preset's, but with EVENLY_SCALE_ZSCORE and
 * `sample_rows` of 10000. A finer density learns small clusters so well that their rows no longer
 * look rare. `struct_size` is `sizeof *options`. */
EVENLY_API evenly_status evenly_select_fit_options_init(size_t struct_size,
                                                        evenly_fit_options *options,
                                                        evenly_error *error);

/* The weight options that suit selection, which is bolder than weighing. `reducer` is the one under
 * the densities: `evenly_model_info.reducer`, or EVENLY_REDUCE_NONE for densities of the data's own
 * columns. `struct_size` is `sizeof *options`. */
EVENLY_API evenly_status evenly_select_options_init(int32_t reducer, size_t struct_size,
                                                    evenly_weight_options *options,
                                                    evenly_error *error);

/* From log-densities and labels, as `evenly_weigh` takes them. NULL options are those above for
 * EVENLY_REDUCE_NONE. `summary` may be NULL. It describes the weights, and never holds
 * EVENLY_WARN_COLLAPSED, since no row can be kept twice. Statuses: EVENLY_BAD_DATA. */
EVENLY_API evenly_status evenly_select_size(int64_t count, int32_t classes, size_t *size,
                                            evenly_error *error);
EVENLY_API evenly_status evenly_select(const double *log_density, const int32_t *labels,
                                       int64_t count, int32_t classes, int64_t keep, uint64_t seed,
                                       const evenly_weight_options *options, void *scratch,
                                       size_t scratch_size, int64_t *rows, double *probabilities,
                                       evenly_weight_summary *summary, evenly_error *error);

/* From weights of any scale. Statuses: EVENLY_BAD_DATA if a weight is negative or not finite, or
 * fewer than `keep` are above 0. */
EVENLY_API evenly_status evenly_select_weighted_size(int64_t count, size_t *size,
                                                     evenly_error *error);
EVENLY_API evenly_status evenly_select_weighted(const double *weights, int64_t count, int64_t keep,
                                                uint64_t seed, void *scratch, size_t scratch_size,
                                                int64_t *rows, double *probabilities,
                                                evenly_error *error);

/* ---- Draws with replacement ---- */

typedef struct evenly_sampler evenly_sampler;

/* A table that draws row i with probability w[i] / sum w, in constant time. The weights are not
 * needed afterwards. Statuses: EVENLY_BAD_DATA if one is negative or not finite, or all are 0. */
EVENLY_API evenly_status evenly_sampler_size(int64_t count, size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_sampler_init(const double *weights, int64_t count, void *memory,
                                             size_t memory_size, const evenly_sampler **sampler,
                                             evenly_error *error);

/* Writes draws `first` to `first + count - 1` of the seed's endless sequence to `rows`. Draw i
 * depends only on the weights, the seed and i, so workers and epochs can each take a range. */
EVENLY_API evenly_status evenly_sampler_draw(const evenly_sampler *sampler, int64_t first,
                                             int64_t count, uint64_t seed, int64_t *rows,
                                             evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
