/* Estimating gamma from a second set of rows, in bounded steps. Include evenly.h, not this file.
 *
 * gamma is KL(compared || rows), or with weights KL(compared || the reweighted rows): the radius at
 * which `evenly_assess` on the losses of `rows` covers the compared set. docs/risk.md gives the
 * method, and how far it errs. */
#ifndef EVENLY_COMPARISON_H
#define EVENLY_COMPARISON_H

#include "base.h"
#include "risk.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evenly_comparison evenly_comparison;

#define EVENLY_LEAST_COMPARED 10 /* rows, in each of the two sets */

/* Starts to compare two sets with the same columns, which may hold categories, times and gaps. A
 * time counts by its place in the day and in the week. `weights` is NULL for equal ones; otherwise
 * there is one for each of `rows`, and none is negative. At most `max_rows` rows are drawn from the
 * two sets together; time grows as its square. With 0 it is 12,288, or less past 400 columns.
 * The size depends on the shapes alone. The structs are copied; the values are borrowed until the
 * last step. Statuses: EVENLY_BAD_DATA for too few rows, or for other columns. */
EVENLY_API evenly_status evenly_comparison_size(const evenly_matrix *rows,
                                                const evenly_matrix *compared, int64_t max_rows,
                                                size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_comparison_init(const evenly_matrix *rows, const double *weights,
                                                const evenly_matrix *compared, int64_t max_rows,
                                                uint64_t seed, void *memory, size_t memory_size,
                                                evenly_comparison **comparison,
                                                evenly_error *error);

/* Does a bounded piece of the work: at most a few passes over the drawn rows. Call it until
 * `progress->done`; to give up, stop calling. After a failure every step fails alike.
 * Statuses: EVENLY_BAD_DATA. Its `row` is -1 if the fault is in `compared`. */
EVENLY_API evenly_status evenly_comparison_step(evenly_comparison *comparison,
                                                const evenly_parallel *parallel,
                                                evenly_progress *progress, evenly_error *error);

typedef struct evenly_gamma_estimate {
    uint32_t struct_size;
    uint32_t kind;     /* EVENLY_RISK_LOWER_ESTIMATE */
    uint32_t covers;   /* EVENLY_RISK_COVERS_SAMPLED, or _REWEIGHTED with weights */
    uint32_t cautions; /* a sum of EVENLY_RISK_FEW_ROWS, _NO_GAMMA and _SOME_OUTSIDE */
    double gamma;      /* 0 or more; infinite with EVENLY_RISK_NO_GAMMA */
    /* How far chance moves it; NaN if it is infinite. What the estimate misses is not in this. */
    double standard_error;
    /* The share of the compared rows that lie beyond all but a few of `rows`; 0 if chance could
     * explain them. */
    double outside_share;
    int64_t rows; /* that were drawn from each set */
    int64_t compared_rows;
    int64_t column; /* the one that tells the sets apart, if one stands out; otherwise -1 */
} evenly_gamma_estimate;

/* Statuses: EVENLY_NOT_READY before the last step. */
EVENLY_API evenly_status evenly_comparison_describe(const evenly_comparison *comparison,
                                                    evenly_gamma_estimate *estimate,
                                                    evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
