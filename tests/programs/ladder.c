/* A PNG reader whose bug lies behind a run of checks that chance hardly passes, and behind CRCs. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned char file[1 << 12];
static uint32_t table[256];
static volatile int rung;

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static uint32_t crc(const unsigned char *bytes, size_t length) {
    uint32_t sum = ~0u;
    while (length--) sum = table[(sum ^ *bytes++) & 255] ^ sum >> 8;
    return ~sum;
}

/* The store keeps the compiler from joining the checks into one branch. */
#define CLIMB(condition) \
    if (!(condition)) return 0; \
    rung++

int main(int argc, char **argv) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++) table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xedb88320;
    }
    FILE *stream = argc > 1 ? fopen(argv[1], "rb") : stdin;
    size_t size = stream ? fread(file, 1, sizeof file, stream) : 0;
    if (size < 33 || memcmp(file + 12, "IHDR", 4) || crc(file + 12, 17) != big_endian(file + 29)) return 1;

    uint32_t width = big_endian(file + 16), height = big_endian(file + 20);
    int has_time = 0, has_gamma = 0, has_background = 0, has_size = 0;
    for (size_t at = 8; at + 12 <= size; at += (size_t)big_endian(file + at) + 12) {
        has_time |= !memcmp(file + at + 4, "tIME", 4);
        has_gamma |= !memcmp(file + at + 4, "gAMA", 4);
        has_background |= !memcmp(file + at + 4, "bKGD", 4);
        has_size |= !memcmp(file + at + 4, "pHYs", 4);
    }
    CLIMB(width % 4 == 3);
    CLIMB(height % 4 == 2);
    CLIMB(width == 7);
    CLIMB(height == 6);
    CLIMB(file[28] == 1);
    CLIMB(file[25] == 4);
    CLIMB(file[24] == 16);
    CLIMB(has_time);
    CLIMB(has_gamma);
    CLIMB(has_background);
    CLIMB(has_size);
    abort();
}
