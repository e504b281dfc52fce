/* A libFuzzer harness with three bugs. The variable MODE gives it other faults in their place. */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *mode;
static void *volatile kept;

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    mode = getenv("MODE") ? getenv("MODE") : "bugs";
    return 0;
}

static int has(const uint8_t *data, size_t size, const char *text) {
    return memmem(data, size, text, strlen(text)) != NULL;
}

__attribute__((noinline)) static void exponent(void) { abort(); }
__attribute__((noinline)) static void escape(void) { *(volatile char *)8 = 1; }
__attribute__((noinline)) static void nesting(void) { exit(0); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static int calls;
    if (strcmp(mode, "bugs") == 0) {
        if (has(data, size, "e-")) exponent();
        if (has(data, size, "\\u")) escape();
        if (has(data, size, "[[")) nesting();
    } else if (strcmp(mode, "overreads") == 0 && has(data, size, "\\u")) {
        return ((volatile uint8_t *)data)[size] * 0;
    } else if (strcmp(mode, "leaks") == 0 && has(data, size, "\\u")) {
        kept = malloc(40);
        kept = NULL;
    } else if (strcmp(mode, "tires") == 0 && ++calls == 40) {
        abort();
    } else if (strcmp(mode, "magic") == 0 && size >= 12) {
        uint32_t word;
        memcpy(&word, data, 4);
        if (word == 0x9e3779b1 && memcmp(data + 4, "\x01sesame\x02", 8) == 0) abort();
    }
    return 0;
}
