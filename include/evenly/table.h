/* Tables whose columns hold numbers, categories and times, with gaps. Include evenly.h, not this
 * file. docs/tables.md says how kinds are guessed, and what each counts for.
 *
 * A table reads the caller's columns where they lie. After its last step it gives an
 * `evenly_matrix` of its *features*, the columns in use, which every call that takes rows accepts.
 * A feature's value is a number, a time in seconds since 1970 in UTC, or a category's key; a gap is
 * NaN. A level that is a number is its own key, and any other has a hash. So a model that was
 * fitted to a table also takes a plain matrix of such values. */
#ifndef EVENLY_TABLE_H
#define EVENLY_TABLE_H

#include "base.h"
#include "collect.h"
#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* const char *, ending in NUL; NULL is a gap. Spaces around it do not count, and it may spell a
     * number or a time. */
    EVENLY_SOURCE_TEXT = 0,
    EVENLY_SOURCE_FLOAT32 = 1, /* NaN is a gap */
    EVENLY_SOURCE_FLOAT64 = 2,
    EVENLY_SOURCE_INT64 = 3,
    EVENLY_SOURCE_SECONDS = 4, /* double: a time, since 1970 in UTC */
    /* struct ArrowArray, of Arrow's C data interface: the chunks of one column. A struct, such as a
     * record batch, gives a column for each child. Lists of numbers that all have one length give a
     * column for each place, named as "name[0]". Nothing is released. */
    EVENLY_SOURCE_ARROW = 5
};

/* Borrowed values, which give one column or, from Arrow, several. Its size never changes. */
typedef struct evenly_source {
    const char *name; /* NULL where the columns have none; Arrow's own name then serves */
    int32_t type;     /* EVENLY_SOURCE_* */
    int32_t kind;     /* EVENLY_KIND_* */
    const void *values;
    int64_t count;  /* of values, or of chunks */
    int64_t stride; /* in bytes, from one to the next; it may be negative or unaligned */
    /* NULL, if each row has its own value. Otherwise each of `rows` rows has its value's place, or
     * -1 for a gap. Codes do not make a column a category. */
    const int32_t *codes;
    int64_t rows;
    const void *arrow_schema; /* struct ArrowSchema; NULL for the other types */
} evenly_source;

/* Columns that are plain C arrays. */
static inline evenly_source evenly_source_f64(const char *name, const double *values,
                                              int64_t count) {
    evenly_source source = {name, EVENLY_SOURCE_FLOAT64, 0, values, count, 8, 0, 0, 0};
    return source;
}
static inline evenly_source evenly_source_text(const char *name, const char *const *values,
                                               int64_t count) {
    evenly_source source = {
        name, EVENLY_SOURCE_TEXT, 0, (const void *)values, count, sizeof *values, 0, 0, 0};
    return source;
}

/* A kind for a column, in place of its source's. A column is found by its exact name, then in any
 * letter case, then by its number. A list's name means all its columns. Its size never changes. */
typedef struct evenly_role {
    const char *column;
    int64_t kind; /* EVENLY_KIND_* */
} evenly_role;

/* Zeros are the defaults. */
typedef struct evenly_table_options {
    uint32_t struct_size;
    int32_t only_roles; /* 1 leaves out every column that has no role */
    const evenly_role *roles;
    int64_t role_count;
    /* More spellings of a gap, for every column. One that is a number, such as "-9999", matches
     * that number in any spelling or type. */
    const char *const *missing_values;
    int64_t missing_count;
    /* At most one of these three. The table then has its features, found as `evenly_columns_match`
     * finds them, with their kinds and missing values. Nothing is guessed. */
    const evenly_model *like_model;
    const evenly_table *like_table;
    const evenly_collector *like_collector;
    const char *owner; /* NULL, or what a message calls the table, such as a file's name */
} evenly_table_options;

/* Starts a table of `count` sources with the same number of rows. Structs, names and options are
 * copied. Values, codes and Arrow's arrays are borrowed, and stay unchanged while the table is in
 * use. Statuses: EVENLY_BAD_DATA for a column that is not there, or a malformed Arrow array. */
EVENLY_API evenly_status evenly_table_size(const evenly_source *sources, int64_t count,
                                           const evenly_table_options *options, size_t *size,
                                           evenly_error *error);
EVENLY_API evenly_status evenly_table_init(const evenly_source *sources, int64_t count,
                                           const evenly_table_options *options, void *memory,
                                           size_t memory_size, evenly_table **table,
                                           evenly_error *error);

/* Looks at some more cells. Call it until `progress->done`. After a failure every step fails alike.
 * An error's `column` counts all columns, not only the features. Statuses: EVENLY_BAD_DATA for a
 * cell that does not suit its column; EVENLY_TOO_LARGE past EVENLY_MAX_LEVELS. */
EVENLY_API evenly_status evenly_table_step(evenly_table *table, evenly_progress *progress,
                                           evenly_error *error);

/* ---- Results. Each gives EVENLY_NOT_READY before the last step. ---- */

typedef struct evenly_table_info {
    uint32_t struct_size;
    int32_t columns; /* all of them, features or not */
    /* The features. Where they are numbers without gaps that lie as a matrix does, this is that
     * matrix. Otherwise its type is EVENLY_TABLE, and only the library can read it. */
    evenly_matrix rows;
    const char *const *names; /* NULL, or one for each feature, in the table's memory */
    const int32_t *places;    /* for each feature, its number among all columns */
} evenly_table_info;

EVENLY_API evenly_status evenly_table_describe(const evenly_table *table, evenly_table_info *info,
                                               evenly_error *error);

/* What a user should be told of a column. The first five say why it was left out. */
enum {
    EVENLY_NOTE_NONE = 0,
    EVENLY_NOTE_ID = 1,
    EVENLY_NOTE_FREE_TEXT = 2,
    EVENLY_NOTE_EMPTY = 3,
    EVENLY_NOTE_UNREADABLE = 4,     /* a nested type, or dates whose day and month may be swapped */
    EVENLY_NOTE_ROUNDING_NOISE = 5, /* 0, but for the errors of arithmetic */
    EVENLY_NOTE_MAYBE_ID = 6,
    EVENLY_NOTE_MAYBE_MARKER = 7 /* a value such as -9999 may stand for a gap */
};

typedef struct evenly_table_column {
    uint32_t struct_size;
    int32_t kind;      /* EVENLY_KIND_*: a number, a category, a time, or unused */
    const char *name;  /* in the table's memory; NULL where the columns have none */
    int64_t gaps;      /* of a feature */
    int32_t levels;    /* of a category, with a gap counted as one; otherwise 0 */
    int32_t note;      /* EVENLY_NOTE_* */
    char message[256]; /* the note in words, or empty */
} evenly_table_column;

EVENLY_API evenly_status evenly_table_describe_column(const evenly_table *table, int32_t column,
                                                      evenly_table_column *info,
                                                      evenly_error *error);

/* Writes the features' values for `count` rows from `first`, row after row. */
EVENLY_API evenly_status evenly_table_read(const evenly_table *table, int64_t first, int64_t count,
                                           double *values, evenly_error *error);

/* Writes a cell of any column as text that ends in NUL, and to `length` its bytes without that, or
 * -1 where the source has no value. A number has its shortest spelling, and a time that of ISO
 * 8601. Statuses: EVENLY_BAD_DATA for a malformed Arrow array; EVENLY_UNSUPPORTED for a nested
 * type. */
EVENLY_API evenly_status evenly_table_cell(const evenly_table *table, int64_t row, int32_t column,
                                           char *text, size_t size, int64_t *length,
                                           evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
