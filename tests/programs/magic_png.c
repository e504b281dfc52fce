/* A PNG reader that aborts on one value, behind the chunks' CRCs. A macro chooses the test.
   It aborts at the last chunk, or with -DAT_ONCE, at the one that has the value. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIDTH 0x5eed1e55u
#define HEIGHT 0xc0ffee42u

static unsigned char file[1 << 21];

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static uint32_t crc(const unsigned char *bytes, size_t length) {
    uint32_t sum = ~0u;
    while (length--) {
        sum ^= *bytes++;
        for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
    }
    return ~sum;
}

__attribute__((noinline)) static int is_fatal(const unsigned char *type, size_t length) {
    const unsigned char *data = type + 4;
#if defined KEYWORD
    return !memcmp(type, "tEXt", 4) && memchr(data, 0, length) && !strcmp((char *)data, "opensesame");
#elif defined PRIVATE
    return !memcmp(type, "prIv", 4) && length >= 12 && big_endian(data + 6) == WIDTH;
#else
    if (memcmp(type, "IHDR", 4) != 0 || length != 13) return 0;
    volatile uint32_t width = big_endian(data), height = big_endian(data + 4);
#if defined BRANCHES
    return width == WIDTH && height == HEIGHT;
#elif defined FLAGS
    return (width == WIDTH) & (height == HEIGHT);
#elif defined XOR
    return ((width ^ WIDTH) | (height ^ HEIGHT)) == 0;
#elif defined PACKED
    volatile uint64_t both = (uint64_t)height << 32 | width;
    return both == ((uint64_t)HEIGHT << 32 | WIDTH);
#elif defined SWAPPED
    return memcmp(data, "\x5e\xed\x1e\x55\xc0\xff\xee\x42", 8) == 0;
#elif defined SMALL
    return (width == 77) & (height == 53);
#endif
#endif
}

int main(int argc, char **argv) {
    FILE *stream = argc > 1 ? fopen(argv[1], "rb") : stdin;
    size_t size = stream ? fread(file, 1, sizeof file, stream) : 0;
    if (size < 8 || memcmp(file, "\x89PNG\r\n\x1a\n", 8) != 0) return 1;

    int is_doomed = 0;
    for (size_t at = 8; at + 12 <= size;) {
        size_t length = big_endian(file + at);
        const unsigned char *type = file + at + 4;
        if (length > size - at - 12 || crc(type, length + 4) != big_endian(type + 4 + length)) return 1;
        is_doomed |= is_fatal(type, length);
#ifdef AT_ONCE
        if (is_doomed) abort();
#endif
        if (memcmp(type, "IEND", 4) == 0) {
            if (is_doomed) abort();
            return 0;
        }
        at += length + 12;
    }
    return 1;
}
