/* Statuses, errors, limits, matrices, progress and threads. Include evenly.h, not this file. */
#ifndef EVENLY_BASE_H
#define EVENLY_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define EVENLY_API __attribute__((visibility("default")))
#else
#define EVENLY_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Rises when calls or fields are added. A program needs a library of at least its header's. */
#define EVENLY_ABI_VERSION 2
EVENLY_API int32_t evenly_abi_version(void);
/* The release, such as "1.0.0". Static text. */
EVENLY_API const char *evenly_version(void);

/* Past these limits a call returns EVENLY_TOO_LARGE. */
#define EVENLY_MAX_ROWS (INT64_C(1) << 40)
#define EVENLY_MAX_COLUMNS 65536
#define EVENLY_MAX_CLASSES 65536
#define EVENLY_MAX_LEVELS 65536 /* of one category */
#define EVENLY_MAX_LAYERS 128
#define EVENLY_MAX_HIDDEN 8192
#define EVENLY_MAX_DEPTH 8 /* hidden layers in one layer's network */
#define EVENLY_MAX_THREADS 256
#define EVENLY_MAX_NAME_BYTES 4096 /* of one column or class name */

typedef int32_t evenly_status;
enum {
    EVENLY_OK = 0,
    EVENLY_BAD_ARGUMENT = 1,  /* a NULL, a wrong shape, or an option out of range */
    EVENLY_SHORT_BUFFER = 2,  /* `needed_bytes` says how much to give */
    EVENLY_BAD_DATA = 3,      /* NaN, infinity, or data that cannot serve the request */
    EVENLY_UNKNOWN_LABEL = 4, /* a class that had no rows in fitting */
    EVENLY_BAD_FILE = 5,      /* damaged, cut short, or of another kind */
    EVENLY_NEWER_VERSION = 6, /* a file or struct from a later release */
    EVENLY_UNSUPPORTED = 7,   /* not in this build, on this processor, or in this model */
    EVENLY_TOO_LARGE = 8,     /* past a limit above, or past the address space */
    EVENLY_NOT_READY = 9,     /* the steps that give this result have not been run */
    EVENLY_SYSTEM = 10        /* the operating system or LAPACK failed */
};

/* Written only when a call fails. Its size never changes. */
typedef struct evenly_error {
    int64_t row;           /* the row at fault, or -1 */
    int64_t column;        /* the column at fault, or -1 */
    uint64_t needed_bytes; /* with EVENLY_SHORT_BUFFER; otherwise 0 */
    evenly_status status;
    char message[356]; /* what was wrong, where, and what to do; ends in NUL */
} evenly_error;

/* Results that deserve a look. A `warnings` field is a sum of these. */
enum {
    EVENLY_WARN_COLLAPSED = 1 << 0,         /* a few rows hold most of the weight */
    EVENLY_WARN_SMALL_CLASS = 1 << 1,       /* a class has too few rows to be balanced in full */
    EVENLY_WARN_CONSTANT_COLUMNS = 1 << 2,  /* columns with one value were left out */
    EVENLY_WARN_DEPENDENT_COLUMNS = 1 << 3, /* the data was cut to its numerical rank */
    EVENLY_WARN_OUTLIERS = 1 << 4,          /* extreme rows were scored but not trained on */
    EVENLY_WARN_REPEATED_ROWS = 1 << 5,     /* one row is a large part of the data */
    EVENLY_WARN_ALL_ROWS_EQUAL = 1 << 6,    /* there is no density to fit */
    EVENLY_WARN_FEW_ROWS = 1 << 7,          /* a Gaussian was fitted in place of a flow */
    EVENLY_WARN_SAMPLED = 1 << 8,           /* trained on a sample, calibrated on all rows */
    EVENLY_WARN_NOT_CONVERGED = 1 << 9      /* still improving at `max_epochs` */
};
/* SAMPLED, CONSTANT_COLUMNS and DEPENDENT_COLUMNS, which are worth a mention but need no action. */
#define EVENLY_ROUTINE_WARNINGS (1 << 8 | 1 << 2 | 1 << 3)
/* A sentence for one flag, or NULL for any other value. Static text. */
EVENLY_API const char *evenly_warning_text(uint32_t flag);

/* What a column holds. Every column of a plain matrix is a number. */
enum {
    EVENLY_KIND_AUTO = 0, /* a guess, which leaves ids and free text out */
    EVENLY_KIND_NUMBER = 1,
    EVENLY_KIND_CATEGORY = 2,
    EVENLY_KIND_TIME = 3,
    EVENLY_KIND_UNUSED = 4,
    EVENLY_KIND_FEATURE = 5 /* a guess among number, category and time */
};

typedef struct evenly_table evenly_table;

enum {
    EVENLY_FLOAT32 = 1,
    EVENLY_FLOAT64 = 2,
    EVENLY_TABLE = 3,
    EVENLY_INT16 = 4,
    EVENLY_INT32 = 5
};

/* Borrowed numbers, one row for each observation. Entry (i, j) lies at byte
 * `i * row_stride + j * column_stride` from `data`; strides may be negative or unaligned. */
typedef struct evenly_matrix {
    const void *data;
    int64_t type; /* of the values; only `evenly_table_describe` gives EVENLY_TABLE */
    int64_t rows;
    int64_t columns;
    int64_t row_stride;    /* in bytes */
    int64_t column_stride; /* in bytes */
} evenly_matrix;

/* Views of plain C arrays, stored row after row. */
static inline evenly_matrix evenly_matrix_f32(const float *data, int64_t rows, int64_t columns) {
    evenly_matrix matrix = {data, EVENLY_FLOAT32, rows, columns, 4 * columns, 4};
    return matrix;
}
static inline evenly_matrix evenly_matrix_f64(const double *data, int64_t rows, int64_t columns) {
    evenly_matrix matrix = {data, EVENLY_FLOAT64, rows, columns, 8 * columns, 8};
    return matrix;
}
static inline evenly_matrix evenly_matrix_i16(const int16_t *data, int64_t rows, int64_t columns) {
    evenly_matrix matrix = {data, EVENLY_INT16, rows, columns, 2 * columns, 2};
    return matrix;
}
static inline evenly_matrix evenly_matrix_i32(const int32_t *data, int64_t rows, int64_t columns) {
    evenly_matrix matrix = {data, EVENLY_INT32, rows, columns, 4 * columns, 4};
    return matrix;
}

/* Sets of options to start from. */
enum {
    EVENLY_PRESET_DEFAULT = 0,
    EVENLY_PRESET_PAPER = 1 /* the paper's recipe as printed; its weights often collapse */
};

/* Instruction sets. One that this build or processor lacks gives EVENLY_UNSUPPORTED. */
enum {
    EVENLY_KERNELS_AUTO = 0, /* the widest that runs here */
    EVENLY_KERNELS_SCALAR = 1,
    EVENLY_KERNELS_SSE2 = 2,
    EVENLY_KERNELS_AVX2 = 3,
    EVENLY_KERNELS_AVX512 = 4,
    EVENLY_KERNELS_NEON = 5
};

enum {
    EVENLY_STAGE_CHECK = 0,     /* reading every row, and drawing the sample */
    EVENLY_STAGE_REDUCE = 1,    /* fitting the reducer and the scaling */
    EVENLY_STAGE_TRAIN = 2,     /* training the flow */
    EVENLY_STAGE_CALIBRATE = 3, /* scoring every row, and setting the weights */
    EVENLY_STAGE_FOLDS = 4,     /* training the out-of-fold flows */
    EVENLY_STAGE_PROBE = 5,     /* trying weights on a downstream model */
    EVENLY_STAGE_DONE = 6,
    EVENLY_STAGE_SELECT = 7,  /* choosing rows */
    EVENLY_STAGE_COMPARE = 8, /* telling two sets of rows apart */
    EVENLY_STAGE_SEARCH = 9   /* looking for slices */
};

/* Where a long job stands after a step. A step never runs past the end of an epoch, so a host
 * that notes the likelihoods whenever `epoch` rises has the learning curve. */
typedef struct evenly_progress {
    uint32_t struct_size;
    int32_t done;                   /* 1 when no step is left */
    int32_t stage;                  /* EVENLY_STAGE_* */
    int32_t epoch;                  /* epochs finished */
    double fraction;                /* a guess at the share of the work done; never falls */
    double training_log_likelihood; /* a row, in the last finished epoch; NaN before it */
    double held_out_log_likelihood;
} evenly_progress;

/* The caller's parallel-for. `run` calls `task(argument, i)` once for each i below `count`, on any
 * threads and in any order, and returns when all have returned. `count` never exceeds `threads`.
 * Tasks do not wait for each other. Results do not depend on `threads`. Its size never changes. */
typedef void (*evenly_task)(void *argument, int32_t index);
typedef struct evenly_parallel {
    void (*run)(void *context, int32_t count, evenly_task task, void *argument);
    void *context;
    int64_t threads;
} evenly_parallel;

/* An optional pool for hosts with no parallel-for. It starts `threads - 1` threads, whose stacks
 * come from the system, and fills `parallel`. Several threads may use one pool; a call that finds
 * it busy, or that runs in a forked child, works alone. Call `evenly_pool_destroy` before freeing
 * the memory. Statuses: EVENLY_SYSTEM; EVENLY_UNSUPPORTED on a target without threads. */
typedef struct evenly_pool evenly_pool;
EVENLY_API evenly_status evenly_pool_size(int32_t threads, size_t *size, evenly_error *error);
EVENLY_API evenly_status evenly_pool_init(int32_t threads, void *memory, size_t memory_size,
                                          evenly_pool **pool, evenly_parallel *parallel,
                                          evenly_error *error);
EVENLY_API void evenly_pool_destroy(evenly_pool *pool); /* NULL does nothing */

#ifdef __cplusplus
}
#endif
#endif
