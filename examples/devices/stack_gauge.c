/* Prints the most stack that a picolibc program used: it paints the free stack before main, and
 * looks for the lowest changed word at exit. STACK_BYTES is the linker's __stack_size. */
#include <stdint.h>
#include <stdio.h>

extern char __stack[]; /* its top */

static const uint32_t paint = 0x5aa5c33c;

static volatile uint32_t *bottom(void) {
    return (volatile uint32_t *)((uintptr_t)__stack - STACK_BYTES);
}

__attribute__((constructor)) static void paint_stack(void) {
    uint32_t *in_use;
    __asm__("mov %0, sp" : "=r"(in_use));
    for (volatile uint32_t *word = bottom(); word < in_use; ++word) *word = paint;
}

__attribute__((destructor)) static void report_stack(void) {
    volatile uint32_t *word = bottom();
    while (*word == paint) ++word;
    printf("stack: %lu bytes\n", (unsigned long)((uintptr_t)__stack - (uintptr_t)word));
}
