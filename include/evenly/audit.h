/* Finding the slices of the rows where a model does worst, in bounded steps. Include evenly.h, not
 * this file. docs/audit.md says how to read the results, and how it works.
 *
 * The rows are split at random. Slices are searched for among some, and are listed only if the
 * others, the *confirming* rows, bear them out. */
#ifndef EVENLY_AUDIT_H
#define EVENLY_AUDIT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct evenly_audit evenly_audit;

#define EVENLY_AUDIT_LEAST_ROWS 60 /* fewer cannot confirm anything */
#define EVENLY_MAX_SLICES 30
#define EVENLY_MAX_CONDITIONS 3

typedef struct evenly_audit_data {
    uint32_t struct_size;
    int32_t classes;           /* with `labels`: how many there are */
    const evenly_matrix *rows; /* a table's features bring their names and kinds */
    const double *losses;      /* of a model that was not trained on these rows; higher is worse */
    int64_t loss_count;        /* one for each row */
    const char *const *names;  /* NULL, or one for each column, in place of a table's */
    const int32_t *labels;     /* NULL, or one class a row. It is searched as one more category */
    const char *const *class_names; /* NULL, where the classes are named by their numbers */
    const char *label_name;         /* NULL for "class" */
} evenly_audit_data;

enum {
    EVENLY_BY_AUTO = 0,    /* clusters for rows that look like embeddings, otherwise columns */
    EVENLY_BY_COLUMNS = 1, /* conditions on single columns */
    EVENLY_BY_CLUSTERS = 2 /* rows that lie close together; categories and labels still count */
};

typedef struct evenly_audit_options {
    uint32_t struct_size;
    int32_t slice_by;   /* EVENLY_BY_AUTO */
    int32_t slices;     /* 10; the most to list */
    int32_t conditions; /* 3; the most in a slice */
    int64_t min_rows;   /* 15; a listed slice has at least so many */
    /* 0.95; of the intervals, and that nothing is listed if the losses do not depend on the rows */
    double confidence;
    int64_t search_rows; /* 50000; two thirds of the rows are searched, but at most so many */
    uint64_t seed;       /* 0 */
    int32_t kernels;     /* EVENLY_KERNELS_AUTO */
    int32_t threads;     /* 1; the most that a step will use */
} evenly_audit_options;

/* `struct_size` is `sizeof *options`. */
EVENLY_API evenly_status evenly_audit_options_init(size_t struct_size,
                                                   evenly_audit_options *options,
                                                   evenly_error *error);

/* Starts an audit. The size depends on the shapes, the names and the options, not on the values.
 * A column that equals the losses is not searched; among embeddings, a step refuses it.
 * Structs are copied. What `data` points to is borrowed until the last step.
 * Statuses: EVENLY_BAD_DATA for losses of another length than the rows, for a loss that is not
 * finite, and for fewer than EVENLY_AUDIT_LEAST_ROWS rows; EVENLY_UNSUPPORTED. */
EVENLY_API evenly_status evenly_audit_size(const evenly_audit_data *data,
                                           const evenly_audit_options *options, size_t *size,
                                           evenly_error *error);
EVENLY_API evenly_status evenly_audit_init(const evenly_audit_data *data,
                                           const evenly_audit_options *options, void *memory,
                                           size_t memory_size, evenly_audit **audit,
                                           evenly_error *error);

/* Does a bounded piece of the work: at most about one pass over the rows. Call it until
 * `progress->done`; to give up, stop calling. After a failure every step fails alike.
 * Statuses: EVENLY_BAD_DATA. */
EVENLY_API evenly_status evenly_audit_step(evenly_audit *audit, const evenly_parallel *parallel,
                                           evenly_progress *progress, evenly_error *error);

/* ---- Results. Each gives EVENLY_NOT_READY before the last step. Their pointers lead into the
 * audit's memory. Text holds the caller's names and levels, so escape it before showing it. ---- */

enum {
    EVENLY_FOUND_SLICES = 0,
    EVENLY_FOUND_NOTHING = 1,      /* no slice stands out */
    EVENLY_FOUND_EQUAL_LOSSES = 2, /* every row has the same loss */
    EVENLY_FOUND_FEW_LOSSES = 3    /* too few rows have a loss to confirm any slice */
};

typedef struct evenly_audit_summary {
    uint32_t struct_size;
    int32_t finding;  /* EVENLY_FOUND_* */
    int32_t slices;   /* listed */
    int32_t slice_by; /* EVENLY_BY_*, never AUTO */
    int64_t rows;
    int64_t confirming_rows; /* the others were searched */
    double loss;             /* the mean over all rows */
    double confidence;
    char message[256]; /* the finding, as a sentence */
} evenly_audit_summary;

EVENLY_API evenly_status evenly_audit_describe(const evenly_audit *audit,
                                               evenly_audit_summary *summary, evenly_error *error);

/* The rows that meet all of a few conditions. Slices may overlap, but one that lies mostly in
 * another is listed only if it is clearly worse. */
typedef struct evenly_slice {
    uint32_t struct_size;
    int32_t conditions;
    const char *text; /* such as "marital-status = Married and age > 45" */
    int64_t rows;
    int64_t confirming_rows; /* of those */
    double share;            /* of all rows */
    double loss;             /* the mean over its confirming rows, which the search never saw */
    double low;              /* the confidence interval of that */
    double high;
    double observed_loss;    /* the mean over all its rows, which the search tends to inflate */
    double gamma;            /* -log share: how far it lies from all rows, as a test distribution */
    double worst_case;       /* the DD risk of all the losses at that gamma */
    const int64_t *examples; /* rows of it whose loss is high; of a cluster, the most central */
    int64_t example_count;   /* up to 5 */
} evenly_slice;

/* Slice `number`, from 0. Those that account for most of the excess loss come first, except that a
 * far worse part of a slice comes before it. */
EVENLY_API evenly_status evenly_audit_slice(const evenly_audit *audit, int32_t number,
                                            evenly_slice *slice, evenly_error *error);

enum {
    EVENLY_TEST_RANGE = 0,   /* a number or a time from `low` to `high`; a gap is not */
    EVENLY_TEST_IN = 1,      /* one of `levels` */
    EVENLY_TEST_NOT_IN = 2,  /* none of them; a gap passes */
    EVENLY_TEST_MISSING = 3, /* a gap */
    EVENLY_TEST_PRESENT = 4,
    EVENLY_TEST_CLUSTER = 5 /* among the rows like the slice's examples */
};

typedef struct evenly_condition {
    uint32_t struct_size;
    int32_t test;     /* EVENLY_TEST_* */
    const char *text; /* such as "30 < age <= 45" */
    const char *name; /* of the column or the label; NULL for a cluster */
    int32_t column;   /* of `rows`; -1 for the label and for a cluster */
    int32_t level_count;
    const char *const *levels; /* as text; one of more than 200 bytes is cut short */
    const double *keys;        /* the same, as the values in `rows`, or as class numbers */
    double low;                /* infinite at an open end; a time is in seconds since 1970 */
    double high;
    int32_t includes_low; /* 1 if a value equal to `low` passes */
    int32_t includes_high;
} evenly_condition;

EVENLY_API evenly_status evenly_audit_condition(const evenly_audit *audit, int32_t slice,
                                                int32_t number, evenly_condition *condition,
                                                evenly_error *error);

/* For every row, the number of the first listed slice that holds it, or -1. */
EVENLY_API evenly_status evenly_audit_assign(const evenly_audit *audit, int32_t *slices,
                                             evenly_error *error);

/* The numbers of all the slice's `rows` rows, ascending. */
EVENLY_API evenly_status evenly_audit_rows(const evenly_audit *audit, int32_t slice, int64_t *rows,
                                           evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
