/* Compares results with those in the file that EXPECTED names. */
#pragma once

#include <evenly/evenly.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 512 };

static evenly_error error;
static int comparisons, failures;

static inline void require(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "cannot go on: %s\n", what);
    exit(1);
}

static inline void check(evenly_status status) { require(status == EVENLY_OK, error.message); }

/* Exactly `size` bytes at an odd address, never given back. */
static inline void *take(size_t size) {
    static unsigned char memory[8 << 20];
    static size_t used = 1;
    require(size <= sizeof memory - used, "out of memory");
    used += size;
    return memory + used - size;
}

static inline FILE *open_file(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    return file;
}

/* Reads up to the next name, and closes the file. */
static inline int read_numbers(FILE *file, double *values) {
    int count = 0;
    while (count < ROOM && fscanf(file, "%lf,", &values[count]) == 1) ++count;
    fclose(file);
    return count;
}

static inline int expected(const char *name, double *values) {
    FILE *file = open_file(EXPECTED);
    char word[64] = "";
    while (strcmp(word, name) != 0) require(fscanf(file, "%63s", word) == 1, name);
    return read_numbers(file, values);
}

static inline double setting(const char *name) {
    double values[ROOM];
    require(expected(name, values) == 1, name);
    return values[0];
}

static inline void compare(const char *name, const double *got, int64_t count) {
    const double tolerance = setting("tolerance");
    double values[ROOM];
    int same = expected(name, values) == count;
    for (int i = 0; same && i < count; ++i)
        same = fabs(got[i] - values[i]) <= tolerance * fmax(1, fabs(values[i]));
    if (!same) fprintf(stderr, "FAILED: %s\n", name);
    failures += !same;
    ++comparisons;
}

static inline void compare_rows(const char *name, const int64_t *rows, int64_t count) {
    double numbers[ROOM];
    for (int i = 0; i < count; ++i) numbers[i] = (double)rows[i];
    compare(name, numbers, count);
}

static inline const evenly_model *load_model(const char *path) {
    static char bytes[1 << 16];
    FILE *file = open_file(path);
    const size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    const evenly_model *model;
    size_t size;
    check(evenly_model_load_size(bytes, count, NULL, &size, &error));
    check(evenly_model_load(bytes, count, NULL, take(size), size, &model, &error));
    return model;
}

/* The program's exit status. */
static inline int report(void) {
    printf("%d of %d results are as expected\n", comparisons - failures, comparisons);
    return failures != 0;
}
