/* A collector on a microcontroller: the model stays in flash, and there is no heap. The sensor is
 * the file readings.f32, which the debugger or emulator serves. Halfway it saves its state and
 * restarts from it. It also builds for a desktop, to compare the decisions. */
#include <evenly/evenly.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { COLUMNS = 16, RESTART_AT = 500 };

extern const unsigned char model_file[], model_file_end[]; /* in model.S */

static unsigned char model_memory[10 << 10];
static unsigned char collector_memory[24 << 10];
static unsigned char state[6 << 10];
static evenly_error error;

static void check(evenly_status status) {
    if (status == EVENLY_OK) return;
    puts(error.message);
    exit(1);
}

static const evenly_model *open_model(void) {
    const size_t file_size = (uintptr_t)model_file_end - (uintptr_t)model_file;
    const evenly_model *model;
    evenly_load_options options;
    check(evenly_load_options_init(sizeof options, &options, &error));
    options.in_place = 1;
    options.kernels = EVENLY_KERNELS_SCALAR;
    check(evenly_model_load(model_file, file_size, &options, model_memory, sizeof model_memory,
                            &model, &error));

    size_t size;
    check(evenly_model_load_size(model_file, file_size, &options, &size, &error));
    printf("model: %lu bytes of flash, %lu of RAM\n", (unsigned long)file_size,
           (unsigned long)size);
    return model;
}

static evenly_collector *start(const evenly_model *model) {
    evenly_collector *collector;
    evenly_collector_options options;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    options.rate = 0.05;
    check(evenly_collector_init(model, &options, collector_memory, sizeof collector_memory,
                                &collector, &error));

    size_t size;
    check(evenly_collector_size(model, &options, &size, &error));
    printf("collector: %lu bytes of RAM\n", (unsigned long)size);
    return collector;
}

static evenly_collector *restart(const evenly_model *model, evenly_collector *collector) {
    size_t size;
    check(evenly_collector_save_size(collector, &size, &error));
    check(evenly_collector_save(collector, state, sizeof state, &error));
    check(evenly_collector_load(model, state, size, collector_memory, sizeof collector_memory,
                                &collector, &error));
    printf("state: %lu bytes\n", (unsigned long)size);
    return collector;
}

int main(void) {
    const evenly_model *model = open_model();
    evenly_collector *collector = start(model);

    const int sensor = open("readings.f32", O_RDONLY);
    if (sensor < 0) {
        puts("cannot open readings.f32");
        return 1;
    }
    float reading[COLUMNS];
    for (long number = 0; read(sensor, reading, sizeof reading) == sizeof reading; ++number) {
        const evenly_matrix row = evenly_matrix_f32(reading, 1, COLUMNS);
        evenly_decision decision;
        if (number == RESTART_AT) collector = restart(model, collector);
        check(evenly_collector_offer(collector, &row, NULL, &decision, &error));
        if (decision.keep) printf("keep %ld\n", number);
    }
    return 0;
}
