/* From labels to class numbers, and from a table's columns to a model's. Include evenly.h, not this
 * file. Text is bytes that end in NUL. */
#ifndef EVENLY_NAMES_H
#define EVENLY_NAMES_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Labels ----
 *
 * Text names its class exactly: "01", "1" and " 1" are three. A number's name is its shortest
 * spelling in its own type, so 3.0 is "3" and a float32 0.1 is "0.1". Pass a boolean as 0 or 1. A
 * NULL text, a NaN and an infinity are missing, which gives EVENLY_BAD_DATA. */
enum {
    EVENLY_VALUES_TEXT = 0, /* const char * */
    EVENLY_VALUES_FLOAT32 = 1,
    EVENLY_VALUES_FLOAT64 = 2,
    EVENLY_VALUES_INT64 = 3,
    /* Text from a file that has no types. If all of it is numbers as programs write them, unlike
     * "+1", "007" or "1.10", or all is "true" and "false" in any case, it counts as those numbers.
     * Missing are "", "nan" and "NaN", and among numbers "NA", "null", "?" and the like. */
    EVENLY_VALUES_CELLS = 4
};

typedef struct evenly_labels {
    uint32_t struct_size;
    int32_t type; /* EVENLY_VALUES_* */
    const void *values;
    int64_t count; /* of values; at most 2^31 - 1 */
    /* NULL, if each row has its own value. Otherwise each of `rows` rows has its value's place, and
     * each value is some row's. */
    const int32_t *codes;
    int64_t rows;
} evenly_labels;

typedef struct evenly_classes {
    uint32_t struct_size;
    int32_t count;
    const char *const *names; /* NULL where the classes are named by their numbers */
    /* 1 for a model of format 1, or one recalibrated from it, whose names may have been respelled.
     * Any spelling of a number then matches any other, and outer spaces do not count. */
    int32_t loose;
    int32_t open; /* 1 gives a label of no class the number -1, in place of an error */
} evenly_classes;

/* Finds the classes, in order of value if all are numbers and otherwise of bytes, and writes each
 * row's class to `numbers`. The names live in `memory`. Statuses: EVENLY_BAD_DATA. */
EVENLY_API evenly_status evenly_classes_find_size(const evenly_labels *labels, size_t *size,
                                                  evenly_error *error);
EVENLY_API evenly_status evenly_classes_find(const evenly_labels *labels, void *memory,
                                             size_t memory_size, evenly_classes *classes,
                                             int32_t *numbers, evenly_error *error);

/* Writes each row's class to `numbers`: the class of that name, or else the only one that is the
 * same number. Text such as "007" or "1.10" may be a code, so other text does not match it; a
 * number does. Statuses: EVENLY_BAD_DATA, EVENLY_UNKNOWN_LABEL. */
EVENLY_API evenly_status evenly_classes_match_size(const evenly_classes *classes,
                                                   const evenly_labels *labels, size_t *size,
                                                   evenly_error *error);
EVENLY_API evenly_status evenly_classes_match(const evenly_classes *classes,
                                              const evenly_labels *labels, void *scratch,
                                              size_t scratch_size, int32_t *numbers,
                                              evenly_error *error);

/* Writes 1 to `answer` if the labels seem to be a number to predict rather than classes: they are
 * numbers of more than 20 values, and either some are not whole, or the values are more than half
 * as many as the rows. Scratch: `evenly_classes_find_size`. Statuses: EVENLY_BAD_DATA. */
EVENLY_API evenly_status evenly_labels_are_targets(const evenly_labels *labels, void *scratch,
                                                   size_t scratch_size, int32_t *answer,
                                                   evenly_error *error);

/* The name of value `number`, for `size` bytes with its NUL. A number's takes at most 32. */
EVENLY_API evenly_status evenly_label_name(const evenly_labels *labels, int64_t number, char *name,
                                           size_t size, evenly_error *error);

/* ---- Columns ---- */

typedef struct evenly_columns {
    uint32_t struct_size;
    int32_t count;
    const char *const *names; /* NULL where they have none */
    const uint8_t *left_out;  /* NULL, or 1 for each column that is no feature, such as the label */
    const char *owner;        /* NULL, or what a message calls the table, such as a file's name */
} evenly_columns;

/* Writes the numbers of the columns to use, in order, to `chosen`, which has room for all that are
 * offered, and how many they are to `count`.
 *
 * With `wanted` NULL these are all but those left out and an index that pandas or R wrote. Where
 * both sides have names, each wanted one is found by its exact name, or else in any letter case and
 * without outer spaces. Otherwise columns go by position. Statuses: EVENLY_BAD_DATA if one is
 * missing, if two that would be used have one name, or if none is left. */
EVENLY_API evenly_status evenly_columns_match_size(const evenly_columns *offered,
                                                   const evenly_columns *wanted, size_t *size,
                                                   evenly_error *error);
EVENLY_API evenly_status evenly_columns_match(const evenly_columns *offered,
                                              const evenly_columns *wanted, void *scratch,
                                              size_t scratch_size, int32_t *chosen, int32_t *count,
                                              evenly_error *error);

#ifdef __cplusplus
}
#endif
#endif
