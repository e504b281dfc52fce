// Decodes a FLAC file with libFLAC: every metadata block, all of the sound, and a seek.
#include <FLAC/stream_decoder.h>

static FLAC__StreamDecoderWriteStatus on_frame() { return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE; }
static void ignore() {}

int main(int argc, char **argv) {
    FLAC__StreamDecoder *decoder = FLAC__stream_decoder_new();
    FLAC__stream_decoder_set_md5_checking(decoder, 1);
    FLAC__stream_decoder_set_metadata_respond_all(decoder);
    if (FLAC__stream_decoder_init_file(decoder, argv[1], on_frame, ignore, ignore, 0)) return 1;
    FLAC__stream_decoder_process_until_end_of_stream(decoder);
    FLAC__stream_decoder_seek_absolute(decoder, FLAC__stream_decoder_get_total_samples(decoder) / 2);
    return !FLAC__stream_decoder_finish(decoder);
}
