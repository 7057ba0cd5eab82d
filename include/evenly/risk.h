/* How bad a trained model can get on diverse test data. Include evenly.h, not this file.
 *
 * The distributionally diverse (DD) risk is the worst expected loss over every test distribution
 * within KL divergence `gamma` (0 or more, in nats) of a reference. With a uniform reference, gamma
 * is the entropy gap. Theorem numbers are those of "Generalizing to any diverse distribution:
 * uniformity, gentle finetuning & rebalancing".
 *
 * Every array is the caller's and is borrowed for the call alone. A bad scalar gives
 * EVENLY_BAD_ARGUMENT; an empty array, or a bad value in one, gives EVENLY_BAD_DATA. */
#ifndef EVENLY_RISK_H
#define EVENLY_RISK_H

#include "base.h"
#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a result says about itself. */
enum {
    /* A `kind` is one of these. */
    EVENLY_RISK_EXACT = 1 << 0,          /* exact, if its inputs are */
    EVENLY_RISK_BOUND = 1 << 1,          /* proved, if its inputs and assumptions hold */
    EVENLY_RISK_ESTIMATE = 1 << 2,       /* from a sample; may err either way */
    EVENLY_RISK_UPPER_ESTIMATE = 1 << 3, /* too high on average, but no bound */
    EVENLY_RISK_LOWER_ESTIMATE = 1 << 4, /* the truth may be far higher */
    /* `covers` is one of these: the reference at the centre of the KL ball. */
    EVENLY_RISK_COVERS_UNIFORM = 1 << 5,
    EVENLY_RISK_COVERS_SAMPLED = 1 << 6,    /* the distribution that the rows were drawn from */
    EVENLY_RISK_COVERS_REWEIGHTED = 1 << 7, /* that distribution times the weights */
    /* `cautions` is a sum of these. */
    EVENLY_RISK_VACUOUS = 1 << 8,         /* the figure rules nothing out */
    EVENLY_RISK_VACUOUS_LIMIT = 1 << 9,   /* `dd_risk_upper` is 1 */
    EVENLY_RISK_NO_LOSS_SEEN = 1 << 10,   /* every loss is 0, so the estimate is 0 at any gamma */
    EVENLY_RISK_FEW_ROWS = 1 << 11,       /* too few rows, or effective rows, to trust it */
    EVENLY_RISK_HEAVY_TAIL = 1 << 12,     /* `pareto_k` is above `pareto_k_limit` */
    EVENLY_RISK_UNBOUNDED_LOSS = 1 << 13, /* a loss is outside [0, 1], so no bound applies */
    EVENLY_RISK_CHANCE_FLOOR = 1 << 14,   /* Theorem 4.2 never certifies better than chance */
    EVENLY_RISK_NO_GAMMA = 1 << 15,       /* compared rows lie where the data has none */
    EVENLY_RISK_SOME_OUTSIDE = 1 << 16    /* some do, and the estimated gamma is for the rest */
};
/* A sentence for one flag, or NULL for any other value. Static text. */
EVENLY_API const char *evenly_risk_text(uint32_t flag);

/* ---- DD risk, from a known risk or from held-out rows ---- */

/* A figure that does not apply, or was not asked for, is NaN. */
typedef struct evenly_risk_report {
    uint32_t struct_size;
    uint32_t kind;     /* of `dd_risk`: EXACT from a known risk, ESTIMATE from rows */
    uint32_t covers;   /* EVENLY_RISK_COVERS_* */
    uint32_t cautions; /* EVENLY_RISK_VACUOUS and those after it */
    double risk;       /* as given, or the self-normalised sum(w l) / sum(w) */
    double dd_risk;    /* the exact worst case over the ball */
    /* For losses in [0, 1], as functions of `risk`, each at most 1. */
    double zero_one_bound;   /* the DD risk of a 0-1 loss, which is also the best tangent bound */
    double additive_bound;   /* risk + sqrt(gamma / 2) */
    double simplified_bound; /* Eq. 7 */
    /* From rows. */
    double weighted_risk;  /* mean(w l), Eq. 9 */
    double ess;            /* (sum w)^2 / sum w^2 */
    double ess_fraction;   /* the same, over the number of rows */
    double pareto_k;       /* of the weights; NaN if capped or too few: see evenly_pareto_k */
    double pareto_k_limit; /* min(1 - 1 / log10(rows), 0.7) */
    /* With a `confidence`: both limits hold together, for every gamma, with that probability. */
    double risk_upper;
    double dd_risk_upper;
    double rows_needed; /* with a `width`: rows like these that give it; may be infinite */
} evenly_risk_report;

/* For a 0-1 loss whose risk under the uniform distribution is known. */
EVENLY_API evenly_status evenly_dd_risk(double uniform_risk, double gamma,
                                        evenly_risk_report *report, evenly_error *error);

typedef struct evenly_risk_options {
    uint32_t struct_size;
    uint32_t reserved; /* 0 */
    /* 0, for no limits; otherwise below 1, such as 0.95. The limits need losses in [0, 1], and
     * independent rows that neither the model nor the weighting was fitted on. */
    double confidence;
    /* 0. A confidence with weights needs it: the largest weight that any row could get, such as
     * evenly_model_info.max_weight, and not merely the largest seen. */
    double max_weight;
    double width; /* 0; otherwise the wanted `risk_upper - risk`. Needs a confidence */
} evenly_risk_options;

EVENLY_API evenly_status evenly_risk_options_init(size_t struct_size, evenly_risk_options *options,
                                                  evenly_error *error);

/* For any loss, from `count` held-out rows. `weights` is NULL for equal ones; otherwise none is
 * negative and one is positive. `worst_case` is NULL, or gets each row's probability under the
 * worst test distribution. The scratch grows as sqrt(count), and also serves evenly_pareto_k. */
EVENLY_API evenly_status evenly_assess_size(int64_t count, size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_assess(const double *losses, const double *weights, int64_t count,
                                       double gamma, const evenly_risk_options *options,
                                       void *scratch, size_t scratch_size, double *worst_case,
                                       evenly_risk_report *report, evenly_error *error);

/* Theorem 3.2 at one `alpha` strictly between `uniform_risk` and 1. At most 1. */
EVENLY_API evenly_status evenly_tangent_bound(double uniform_risk, double gamma, double alpha,
                                              double *bound, evenly_error *error);

/* The largest uniform risk, and the largest gamma, that keep the 0-1 DD risk at most `target`.
 * That gamma is infinite at a risk of 0 or a target of 1; a target below the risk is an error. */
EVENLY_API evenly_status evenly_risk_budget(double target, double gamma, double *uniform_risk,
                                            evenly_error *error);
EVENLY_API evenly_status evenly_gamma_budget(double target, double uniform_risk, double *gamma,
                                             evenly_error *error);

/* ---- Estimators ---- */

typedef struct evenly_estimate {
    uint32_t struct_size;
    uint32_t kind;     /* EVENLY_RISK_ESTIMATE, _UPPER_ESTIMATE or _LOWER_ESTIMATE */
    uint32_t cautions; /* a sum of EVENLY_RISK_* cautions */
    uint32_t reserved;
    int64_t rows; /* that the value rests on */
    double value;
} evenly_estimate;

/* The tail shape of weights before their cap, from their logarithms: -tau * log_density. It is NaN
 * below 25 rows or where the largest weights are tied. Scratch: evenly_assess_size. */
EVENLY_API evenly_status evenly_pareto_k(const double *log_weights, int64_t count, void *scratch,
                                         size_t scratch_size, evenly_estimate *estimate,
                                         evenly_error *error);

/* An upper estimate of E W1(p, p_Z): the exact W1 distance between equally many rows, at most
 * `max_rows` (up to 8192; time grows as its cube), drawn from each of two independent samples of p.
 * Distances are Euclidean; for Theorem 4.3 a row holds both x and y. */
EVENLY_API evenly_status evenly_wasserstein_size(int64_t max_rows, size_t *size,
                                                 evenly_error *error);
EVENLY_API evenly_status evenly_wasserstein(const evenly_matrix *first, const evenly_matrix *second,
                                            int64_t max_rows, uint64_t seed, void *scratch,
                                            size_t scratch_size, evenly_estimate *estimate,
                                            evenly_error *error);

/* Scratch for the next two calls, which work in a calibrated model's coordinates (see
 * evenly_model_transform). Statuses: EVENLY_NOT_READY, EVENLY_UNKNOWN_LABEL; EVENLY_UNSUPPORTED for
 * a model without dimensions. */
EVENLY_API evenly_status evenly_estimator_size(const evenly_model *model, size_t *size,
                                               evenly_error *error);

/* A lower estimate of the weights' Lipschitz constant: their steepest gradient at these points.
 * `labels` is one class a row for a model with classes, otherwise NULL. */
EVENLY_API evenly_status evenly_weight_lipschitz(const evenly_model *model,
                                                 const evenly_matrix *coordinates,
                                                 const int32_t *labels, void *scratch,
                                                 size_t scratch_size, evenly_estimate *estimate,
                                                 evenly_error *error);

/* u is uniform on a box, p the model's density, and p w is scaled to mass 1. Mass outside the box
 * counts. These cannot see the error of the model itself. */
typedef struct evenly_box_report {
    uint32_t struct_size;
    uint32_t kind;              /* EVENLY_RISK_ESTIMATE */
    double distance;            /* L1, from u to p, in [0, 2] */
    double reweighted_distance; /* L1, from u to p w */
    double kl;                  /* KL(u || p) */
    double tail_probability;    /* zeta of Appendix H, for `validation_rows` */
    double outside_mass;        /* of p */
} evenly_box_report;

/* By Monte Carlo, on `samples` points from each of u and p. `lower` and `upper` are the box's
 * corners, with one value a dimension. `validation_rows` may be 0, to skip zeta. */
EVENLY_API evenly_status evenly_box_distances(const evenly_model *model, const double *lower,
                                              const double *upper, int64_t samples,
                                              int64_t validation_rows, uint64_t seed, void *scratch,
                                              size_t scratch_size, evenly_box_report *report,
                                              evenly_error *error);

/* ---- The theorems, term by term, for losses in [0, 1] ----
 *
 * `estimated` is 1 if any input is an estimate, and the result is then one too; otherwise 0. */

typedef struct evenly_bound {
    uint32_t struct_size;
    uint32_t kind;     /* EVENLY_RISK_BOUND or EVENLY_RISK_ESTIMATE */
    uint32_t covers;   /* EVENLY_RISK_COVERS_UNIFORM */
    uint32_t cautions; /* EVENLY_RISK_VACUOUS if the value is 1 or more, or the confidence 0 */
    double value;      /* the sum of the four terms; not clipped */
    double confidence; /* the probability with which it holds */
    double risk_term;
    double transport_term;
    double sampling_term;
    double distance_term;
} evenly_bound;

/* Eq. 8: uniform risk <= training_risk + distance, the L1 distance from u to p. */
EVENLY_API evenly_status evenly_shift_bound(double training_risk, double distance,
                                            int32_t estimated, evenly_bound *bound,
                                            evenly_error *error);

/* Theorem 4.3, on the uniform risk after training on `rows` rows, with weights of mean 1 that were
 * fixed before the rows were drawn. `loss_lipschitz` is that of the loss times that of the model.
 * The loss must be Lipschitz, so not 0-1. */
EVENLY_API evenly_status evenly_rebalancing_bound(double weighted_risk, int64_t rows,
                                                  double max_weight, double loss_lipschitz,
                                                  double weight_lipschitz, double wasserstein,
                                                  double reweighted_distance, double confidence,
                                                  int32_t estimated, evenly_bound *bound,
                                                  evenly_error *error);

/* Appendix H, corrected: with exact weights u / p on `rows` held-out rows, the self-normalised risk
 * is within `sampling_term` of `uniform_risk`. Vacuous until rows > 256 exp(kl). */
EVENLY_API evenly_status evenly_validation_bound(double uniform_risk, int64_t rows, double kl,
                                                 double tail_probability, int32_t estimated,
                                                 evenly_bound *bound, evenly_error *error);

/* Theorem 4.2: DD risk <= empirical_risk + 2 min(2, sqrt(2 kl)), at any gamma, if the prior is
 * unbiased. `kl` is between the posterior and the prior. */
EVENLY_API evenly_status evenly_finetuning_bound(double empirical_risk, double kl,
                                                 int32_t estimated, evenly_bound *bound,
                                                 evenly_error *error);

/* ---- Gentle finetuning ---- */

/* Running totals over a network's tensors. Start from `{sizeof movement}`. */
typedef struct evenly_movement {
    uint32_t struct_size;
    uint32_t tensors;
    int64_t parameters;
    double distance;        /* L2, from the initial values */
    double fisher_distance; /* sqrt(sum precision (current - initial)^2) */
    double kl; /* of N(current, 1 / posterior_precision) from N(initial, 1 / precision) */
} evenly_movement;

/* Adds one tensor, or a piece of one; a flat tensor is a matrix of one column. All have one shape,
 * and strides of 0 repeat one value. `precision`, such as a Fisher diagonal, is NULL for ones;
 * `posterior_precision` is NULL to equal it. A failure leaves the totals as they were. */
EVENLY_API evenly_status evenly_movement_add(const evenly_matrix *initial,
                                             const evenly_matrix *current,
                                             const evenly_matrix *precision,
                                             const evenly_matrix *posterior_precision,
                                             evenly_movement *movement, evenly_error *error);

/* WDL2: the number of the first checkpoint with the least distance among those whose empirical
 * risk is at most `max_risk`. EVENLY_BAD_DATA if there is none. */
EVENLY_API evenly_status evenly_choose_checkpoint(const double *distances, const double *risks,
                                                  int64_t count, double max_risk,
                                                  int64_t *checkpoint, evenly_error *error);

/* ---- Entropy ----
 *
 * `points` lie in the box from `lower` to `upper` (one value a column), which is cut into `bins`
 * parts along each side, and into at most 2^62 cells in all. */

typedef struct evenly_entropy_report {
    uint32_t struct_size;
    uint32_t kind;     /* EVENLY_RISK_ESTIMATE */
    uint32_t cautions; /* EVENLY_RISK_FEW_ROWS with fewer points than cells */
    uint32_t reserved;
    double entropy;         /* of the cells' shares: the plug-in estimate, which is biased low */
    double uniform_entropy; /* what it averages on as many uniform points */
    double gap;             /* their difference, at least 0 */
} evenly_entropy_report;

/* Scratch for both calls below, for `count` points. */
EVENLY_API evenly_status evenly_entropy_size(int64_t count, size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_entropy(const evenly_matrix *points, const double *lower,
                                        const double *upper, int64_t bins, void *scratch,
                                        size_t scratch_size, evenly_entropy_report *report,
                                        evenly_error *error);

/* The greedy adversary of Appendix B.2, on uniform points with a loss of 0 or 1 each. Its test set
 * starts from all the errors, and grows until its entropy is within `gamma` of the whole sample's.
 * The estimate is its error rate, a lower estimate of the DD risk, and `rows` its size. `chosen` is
 * NULL, or gets 1 for each point in the set and 0 for the others. */
EVENLY_API evenly_status evenly_adversary(const evenly_matrix *points, const double *losses,
                                          const double *lower, const double *upper, int64_t bins,
                                          double gamma, void *scratch, size_t scratch_size,
                                          uint8_t *chosen, evenly_estimate *estimate,
                                          evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
