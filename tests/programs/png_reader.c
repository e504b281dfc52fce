/* A PNG reader with two planted bugs, which only a chunk with the right CRC reaches. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static unsigned char file[1 << 21];
static const unsigned char *volatile palette;
static void (*volatile deinterlace_sixteen_bits)(void);
static volatile int result;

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

static void read_background(void) {
    result = palette[0]; /* Bug: only an indexed image need have a palette. */
}

static void read_pixels(const unsigned char *header) {
    if (header[8] == 16 && header[12] == 1) deinterlace_sixteen_bits(); /* Bug: it is never set. */
    result = 0;
}

int main(int argc, char **argv) {
    FILE *stream = argc > 1 ? fopen(argv[1], "rb") : stdin;
    size_t size = stream ? fread(file, 1, sizeof file, stream) : 0;
    if (size < 8 || memcmp(file, "\x89PNG\r\n\x1a\n", 8) != 0) return 1;

    const unsigned char *header = NULL;
    int has_background = 0, has_pixels = 0;
    for (size_t at = 8; at + 12 <= size;) {
        size_t length = big_endian(file + at);
        const unsigned char *type = file + at + 4, *data = type + 4;
        if (length > size - at - 12 || crc(type, length + 4) != big_endian(data + length)) return 1;
        if (memcmp(type, "IHDR", 4) == 0 && length == 13) header = data;
        if (memcmp(type, "PLTE", 4) == 0) palette = data;
        has_background |= memcmp(type, "bKGD", 4) == 0;
        has_pixels |= memcmp(type, "IDAT", 4) == 0;
        if (memcmp(type, "IEND", 4) == 0 && header && has_pixels) {
            if (has_background) read_background();
            read_pixels(header);
            return 0;
        }
        at += length + 12;
    }
    return 1;
}
