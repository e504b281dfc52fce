// Checks the first directory of a little-endian TIFF. It has a bug: it aborts on a unit of
// resolution that the specification lacks, but only if the image has a size and a strip.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned char file[1 << 20];
static size_t size;

static uint32_t number(size_t at, size_t width) {
    uint32_t value = 0;
    if (at + width > size) exit(1);
    memcpy(&value, file + at, width);
    return value;
}

// The first value of the entry with this tag, or zero.
static uint32_t value(uint32_t tag) {
    size_t directory = number(4, 4);
    for (size_t at = directory + 2; at < directory + 2 + 12 * number(directory, 2); at += 12) {
        size_t width = number(at + 2, 2) == 3 ? 2 : 4, count = number(at + 4, 4);
        if (number(at, 2) == tag && count) return number(count * width > 4 ? number(at + 8, 4) : at + 8, width);
    }
    return 0;
}

int main(int argc, char **argv) {
    FILE *input = argc > 1 ? fopen(argv[1], "rb") : NULL;
    size = input ? fread(file, 1, sizeof file, input) : 0;
    if (number(0, 4) != 0x002a4949) return 1;
    size_t strip = value(273), length = value(279);
    if (!value(256) || !value(257) || !strip || !length || strip + length > size) return 2;
    if (value(296) > 3) abort();
    return 0;
}
