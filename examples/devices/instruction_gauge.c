/* Prints the instructions that a decision took. The linker's --wrap puts it around each call. With
 * -icount shift=5, the emulator's clock gives an instruction 32 ns, and SysTick counts down
 * every 40. */
#include <evenly/evenly.h>
#include <stdio.h>

#define SYSTICK ((volatile uint32_t *)0xe000e010)
enum { CONTROL, RELOAD, CURRENT };
enum { ON_BY_THE_PROCESSORS_CLOCK = 5, TOP = 0xffffff };

static uint32_t calls, total, most;

__typeof__(evenly_collector_offer) __real_evenly_collector_offer;

evenly_status __wrap_evenly_collector_offer(evenly_collector *collector, const evenly_matrix *rows,
                                            const int32_t *labels, evenly_decision *decisions,
                                            evenly_error *error) {
    const uint32_t start = SYSTICK[CURRENT];
    const evenly_status status =
        __real_evenly_collector_offer(collector, rows, labels, decisions, error);
    const uint32_t taken = ((start - SYSTICK[CURRENT]) & TOP) * 40 / 32;
    ++calls;
    total += taken;
    if (taken > most) most = taken;
    return status;
}

__attribute__((constructor)) static void start_clock(void) {
    SYSTICK[RELOAD] = TOP;
    SYSTICK[CONTROL] = ON_BY_THE_PROCESSORS_CLOCK;
}

__attribute__((destructor)) static void report_instructions(void) {
    if (calls == 0) return;
    printf("decision: %lu instructions on average, %lu at most\n", (unsigned long)(total / calls),
           (unsigned long)most);
}
