// Decodes a file with liblzma as `xz --test` does, and reads its indexes as `xz --list` does.
#include <lzma.h>

#include "input.h"

enum { MEMORY = 256 << 20, BUFFER = 8192 };

// Feeds the file in pieces, and drops the output.
static void run(lzma_stream *stream, const uint8_t *bytes, size_t size) {
    static uint8_t output[BUFFER];
    lzma_ret status;
    size_t at = 0;
    do {
        if (stream->avail_in == 0) {
            stream->next_in = bytes + at;
            stream->avail_in = size - at < BUFFER ? size - at : BUFFER;
            at += stream->avail_in;
        }
        stream->next_out = output;
        stream->avail_out = BUFFER;
        status = lzma_code(stream, at == size ? LZMA_FINISH : LZMA_RUN);
        if (status == LZMA_SEEK_NEEDED) {
            at = stream->seek_pos;
            stream->avail_in = 0;
        }
    } while (status == LZMA_OK || status == LZMA_UNSUPPORTED_CHECK || status == LZMA_SEEK_NEEDED);
    lzma_end(stream);
}

int main(int argc, char **argv) {
    size_t size;
    const uint8_t *bytes = (const uint8_t *)read_input(argv[1], &size);
    lzma_stream decoder = LZMA_STREAM_INIT, lister = LZMA_STREAM_INIT;
    lzma_index *index;
    if (lzma_auto_decoder(&decoder, MEMORY, LZMA_CONCATENATED | LZMA_TELL_UNSUPPORTED_CHECK) == LZMA_OK)
        run(&decoder, bytes, size);
    if (lzma_file_info_decoder(&lister, &index, MEMORY, size) == LZMA_OK) run(&lister, bytes, size);
}
