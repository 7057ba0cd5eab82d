/* A collector on a microcontroller, with no model and no heap. The sensor is the file readings.i16,
 * which the debugger or emulator serves. Halfway it saves its state and restarts from it. It also
 * builds for a desktop, to compare the decisions. */
#include <evenly/evenly.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COLUMNS = 16, RESTART_AT = 2500 };

static unsigned char memory[13 << 10];
static unsigned char state[13 << 10];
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

static evenly_collector *restart(evenly_collector *collector) {
    size_t size;
    check(evenly_collector_save_size(collector, &size, &error));
    check(evenly_collector_save(collector, state, sizeof state, &error));
    check(evenly_collector_cover_load(state, size, memory, sizeof memory, &collector, &error));
    printf("state: %lu bytes\n", (unsigned long)size);
    return collector;
}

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
        if (number == RESTART_AT) collector = restart(collector);
        check(evenly_collector_offer(collector, &row, NULL, &decision, &error));
        if (decision.keep) printf("keep %ld to %ld\n", number + 1 - (long)decision.keep, number);
    }
    return 0;
}
