// Decodes the start of an Ogg Vorbis file with libvorbisfile.
#include <vorbis/vorbisfile.h>

int main(int argc, char **argv) {
    OggVorbis_File file;
    if (ov_fopen(argv[1], &file)) return 1;
    char samples[4096];
    int stream;
    for (int block = 0; block < 256; block++) {
        long size = ov_read(&file, samples, sizeof samples, 0, 2, 1, &stream);
        if (size <= 0 && size != OV_HOLE) break;
    }
    ov_pcm_seek(&file, ov_pcm_total(&file, -1) / 2);
    return ov_clear(&file);
}
