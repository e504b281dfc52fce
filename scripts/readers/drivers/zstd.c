// Decodes a file with libzstd twice: as a stream, and into one buffer.
#include <zstd.h>

#include "input.h"

int main(int argc, char **argv) {
    static char output[4 << 20];
    ZSTD_inBuffer in = {0};
    in.src = read_input(argv[1], &in.size);
    ZSTD_decompress(output, sizeof output, in.src, in.size);

    ZSTD_DStream *stream = ZSTD_createDStream();
    ZSTD_outBuffer out;
    do out = (ZSTD_outBuffer){output, 8192, 0};
    while (!ZSTD_isError(ZSTD_decompressStream(stream, &out, &in)) && (in.pos < in.size || out.pos == out.size));
}
