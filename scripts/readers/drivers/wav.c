// Decodes the start of a sound file with libsndfile.
#include <sndfile.h>
#include <stdio.h>

enum { SAMPLES = 1 << 16 };

int main(int argc, char **argv) {
    static float samples[SAMPLES];
    SF_INFO info = {0};
    SNDFILE *sound = sf_open(argv[1], SFM_READ, &info);
    if (!sound) return 1;
    sf_readf_float(sound, samples, SAMPLES / info.channels);
    sf_seek(sound, info.frames / 2, SEEK_SET);
    sf_readf_float(sound, samples, 1);
    return sf_close(sound);
}
