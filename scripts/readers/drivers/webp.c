// Decodes every frame of a WebP file with libwebp, and looks up its metadata.
#include <webp/demux.h>

#include "input.h"

int main(int argc, char **argv) {
    WebPData file;
    file.bytes = (uint8_t *)read_input(argv[1], &file.size);
    WebPDecodeRGBA(file.bytes, file.size, 0, 0);
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&file, 0);
    if (!decoder) return 1;
    WebPChunkIterator chunk;
    WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder), "EXIF", 1, &chunk);
    uint8_t *pixels;
    int time;
    while (WebPAnimDecoderGetNext(decoder, &pixels, &time)) {}
    return 0;
}
