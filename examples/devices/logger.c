/* A weather station's logger, with static buffers only. It reads lines of a time and six readings,
 * and prints the twentieth that it keeps, each after its number and its probability.
 *
 *     logger [CHECKPOINT] < examples/data/weather.csv
 *
 * With CHECKPOINT it carries on from that file, if there is one, and saves to it at the end. */
#include <evenly/evenly.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 6, LINE_BYTES = 128 };

static const double gap = -9999; /* stands for an empty cell */

static unsigned char memory[10 << 10]; /* if this is too little, the error says what is needed */
static unsigned char state[8 << 10];
static evenly_error error;

static void stop(const char *message) {
    fprintf(stderr, "logger: %s\n", message);
    exit(1);
}

static void check(evenly_status status) {
    if (status != EVENLY_OK) stop(error.message);
}

static evenly_collector *start(void) {
    const evenly_stream stream = {
        .struct_size = sizeof stream, .columns = COLUMNS, .gap_value = &gap};
    evenly_collector_options options;
    evenly_collector *collector;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    options.rate = 0.05;
    options.max_gap = 168; /* a week of hours */
    check(
        evenly_collector_cover_init(&stream, &options, memory, sizeof memory, &collector, &error));
    return collector;
}

static void record(evenly_collector *collector, const double *reading, const char *line) {
    const evenly_matrix row = evenly_matrix_f64(reading, 1, COLUMNS);
    evenly_decision decision;
    int64_t number;
    check(evenly_collector_offer(collector, &row, NULL, &decision, &error));
    check(evenly_collector_kept(collector, &decision, 1, 1, &number, NULL, NULL, &error));
    if (decision.keep) printf("%lld,%.4g,%s\n", (long long)number, decision.probability, line);
}

/* The kept lines go out first, and the new checkpoint takes the old one's place whole. */
static void save(const evenly_collector *collector, const char *path) {
    static char draft[FILENAME_MAX];
    size_t size;
    check(evenly_collector_save_size(collector, &size, &error));
    check(evenly_collector_save(collector, state, sizeof state, &error));
    snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "wb");
    if (!file || fflush(stdout) != 0 || fwrite(state, size, 1, file) != 1 || fclose(file) != 0 ||
        rename(draft, path) != 0)
        stop("cannot write the checkpoint");
}

static evenly_collector *resume(FILE *file) {
    evenly_collector *collector;
    const size_t size = fread(state, 1, sizeof state, file);
    fclose(file);
    check(evenly_collector_cover_load(state, size, memory, sizeof memory, &collector, &error));
    return collector;
}

/* Whether a whole reading follows the time. In a header none does. */
static int parse(const char *line, double *reading) {
    const char *next = line + strcspn(line, ",");
    for (int column = 0; column < COLUMNS; ++column) {
        char *end;
        if (*next++ != ',') return 0;
        reading[column] = strtod(next, &end);
        if (end == next) reading[column] = gap;
        next = end;
    }
    return *next == '\0';
}

int main(int argc, char **argv) {
    FILE *checkpoint = argc > 1 ? fopen(argv[1], "rb") : NULL;
    evenly_collector *collector = checkpoint ? resume(checkpoint) : start();

    static char line[LINE_BYTES];
    double reading[COLUMNS];
    while (fgets(line, sizeof line, stdin)) {
        if (!strchr(line, '\n') && !feof(stdin)) stop("a line is too long");
        line[strcspn(line, "\r\n")] = '\0';
        if (parse(line, reading))
            record(collector, reading, line);
        else
            fprintf(stderr, "logger: skipped %s\n", line);
    }
    if (argc > 1) save(collector, argv[1]);
    return 0;
}
