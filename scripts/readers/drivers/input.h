// What the drivers share. They are short-lived, so they free nothing.
#include <stdio.h>
#include <stdlib.h>

// Reads the first megabyte of a file, as much as afl-showmap passes on, and ends it with a NUL.
static inline char *read_input(const char *path, size_t *size) {
    static char bytes[(1 << 20) + 1];
    FILE *file = fopen(path, "rb");
    if (!file) exit(2);
    *size = fread(bytes, 1, sizeof bytes - 1, file);
    return bytes;
}
