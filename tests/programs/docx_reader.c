// Reads the page's width from a docx, whose ZIP framing and CRC must be right. It has a bug: it
// aborts on a width that does not fit in 16 bits.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char NAME[] = "word/document.xml";
static unsigned char file[1 << 20];
static char text[1 << 16];

static uint32_t number(size_t at, size_t width) {
    uint32_t value = 0;
    if (at < sizeof file - width) memcpy(&value, file + at, width);
    return value;
}

// Unpacks the member that the central record at `at` describes into `text`.
static int unpack(size_t at, size_t size) {
    size_t local = number(at + 42, 4), packed = number(at + 20, 4);
    size_t data = local + 30 + number(local + 26, 2) + number(local + 28, 2);
    z_stream stream = {.next_in = file + data, .avail_in = packed, .next_out = (Bytef *)text, .avail_out = sizeof text - 1};
    if (number(local, 4) != 0x04034b50 || data + packed > size || inflateInit2(&stream, -15) != Z_OK) return 0;
    return inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_out == number(at + 24, 4) &&
           crc32(0, (Bytef *)text, stream.total_out) == number(at + 16, 4);
}

int main(int argc, char **argv) {
    FILE *input = argc > 1 ? fopen(argv[1], "rb") : NULL;
    size_t size = input ? fread(file, 1, sizeof file - 64, input) : 0;
    if (size < 22 || number(size - 22, 4) != 0x06054b50) return 1;
    for (size_t at = number(size - 6, 4); at < size && number(at, 4) == 0x02014b50;
         at += 46 + number(at + 28, 2) + number(at + 30, 2) + number(at + 32, 2)) {
        if (number(at + 28, 2) != strlen(NAME) || memcmp(file + at + 46, NAME, strlen(NAME))) continue;
        if (!unpack(at, size)) return 2;
        const char *page = strstr(text, "<w:pgSz"), *width = page ? strstr(page, "w:w=\"") : NULL;
        if (width && strtoul(width + 5, NULL, 10) > UINT16_MAX) abort();
        return 0;
    }
    return 3;
}
