/* A collector on a microcontroller, with no model and no heap. The sensor is the file readings.i16,
 * which the debugger or emulator serves. With RESTART_AT defined, it saves its state at that row
 * and restarts from it. It also builds for a desktop, to compare the decisions. */
#include <evenly/evenly.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COLUMNS = 16 };

static unsigned char memory[13 << 10];
static evenly_error error;

static void check(evenly_status status) {
    if (status == EVENLY_OK) return;
    puts(error.message);
    exit(1);
}

static evenly_collector *start(void) {
    const evenly_stream stream = {.struct_size = sizeof stream, .columns = COLUMNS};
    evenly_collector *collector;
    evenly_collector_options options;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    options.rate = 0.05;
    options.before = 2;
    check(
        evenly_collector_cover_init(&stream, &options, memory, sizeof memory, &collector, &error));

    size_t size;
    check(evenly_collector_cover_size(&stream, &options, &size, &error));
    printf("collector: %lu bytes of RAM\n", (unsigned long)size);
    return collector;
}

#ifdef RESTART_AT
static evenly_collector *restart(evenly_collector *collector) {
    static unsigned char state[13 << 10];
    size_t size;
    check(evenly_collector_save_size(collector, &size, &error));
    check(evenly_collector_save(collector, state, sizeof state, &error));
    check(evenly_collector_cover_load(state, size, memory, sizeof memory, &collector, &error));
    printf("state: %lu bytes\n", (unsigned long)size);
    return collector;
}
#endif

int main(void) {
    evenly_collector *collector = start();

    const int sensor = open("readings.i16", O_RDONLY);
    if (sensor < 0) {
        puts("cannot open readings.i16");
        return 1;
    }
    int16_t reading[COLUMNS];
    for (long number = 0; read(sensor, reading, sizeof reading) == sizeof reading; ++number) {
        const evenly_matrix row = evenly_matrix_i16(reading, 1, COLUMNS);
        evenly_decision decision;
#ifdef RESTART_AT
        if (number == RESTART_AT) collector = restart(collector);
#endif
        check(evenly_collector_offer(collector, &row, NULL, &decision, &error));
        if (decision.keep) printf("keep %ld to %ld\n", number + 1 - (long)decision.keep, number);
    }
    return 0;
}
