/* A logger with static buffers only. It starts with no model, reads lines of comma-separated
 * readings, and at the end prints the lines that it kept, each after its probability.
 *
 *     logger [CHECKPOINT] < examples/data/shuttle.csv
 *
 * With CHECKPOINT it carries on from that file, if there is one, and saves to it at the end. */
#include <evenly/evenly.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 9, SLOTS = 1000, LINE_BYTES = 128 };

static unsigned char memory[6 << 20]; /* if this is too little, the error says what is needed */
static unsigned char state[1 << 20];
static char kept[SLOTS][LINE_BYTES];
static double probabilities[SLOTS];
static evenly_error error;

static void stop(const char *message) {
    fprintf(stderr, "logger: %s\n", message);
    exit(1);
}

static void check(evenly_status status) {
    if (status != EVENLY_OK) stop(error.message);
}

static evenly_collector *start(void) {
    evenly_collector_options options;
    evenly_collector *collector;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    options.keep = SLOTS;
    check(evenly_collector_cold_init(COLUMNS, &options, NULL, memory, sizeof memory, &collector,
                                     &error));
    return collector;
}

/* One step of fitting for each row keeps the time between two rows short. */
static void record(evenly_collector *collector, const double *reading, const char *line) {
    const evenly_matrix row = evenly_matrix_f64(reading, 1, COLUMNS);
    evenly_progress progress = {.struct_size = sizeof progress};
    evenly_decision decision;
    check(evenly_collector_offer(collector, &row, NULL, &decision, &error));
    if (decision.keep) memcpy(kept[decision.slot], line, LINE_BYTES);
    if (evenly_collector_step(collector, NULL, &progress, &error) != EVENLY_OK)
        fprintf(stderr, "logger: no new model: %s\n", error.message);
}

/* The kept rows and the state go in one file, so that a power cut cannot part them. */
static void save(const evenly_collector *collector, const char *path) {
    static char draft[FILENAME_MAX];
    size_t size;
    check(evenly_collector_save_size(collector, &size, &error));
    check(evenly_collector_save(collector, state, sizeof state, &error));
    snprintf(draft, sizeof draft, "%s.new", path);
    FILE *file = fopen(draft, "wb");
    if (!file || fwrite(kept, sizeof kept, 1, file) != 1 || fwrite(state, size, 1, file) != 1 ||
        fclose(file) != 0 || rename(draft, path) != 0)
        stop("cannot write the checkpoint");
}

static evenly_collector *resume(FILE *file) {
    evenly_collector *collector;
    if (fread(kept, sizeof kept, 1, file) != 1) stop("the checkpoint is cut short");
    const size_t size = fread(state, 1, sizeof state, file);
    fclose(file);
    check(evenly_collector_cold_load(state, size, memory, sizeof memory, &collector, &error));
    return collector;
}

/* Whether the line starts with a whole reading. A header does not. */
static int parse(const char *line, double *reading) {
    for (int column = 0; column < COLUMNS; ++column) {
        char *end;
        reading[column] = strtod(line, &end);
        if (end == line) return 0;
        line = *end == ',' ? end + 1 : end;
    }
    return 1;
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

    evenly_collector_info info = {.struct_size = sizeof info};
    check(evenly_collector_describe(collector, &info, &error));
    check(evenly_collector_read(collector, SLOTS, NULL, probabilities, &error));
    for (int slot = 0; slot < info.kept; ++slot)
        printf("%.4g,%.*s\n", probabilities[slot], LINE_BYTES, kept[slot]);
    return 0;
}
