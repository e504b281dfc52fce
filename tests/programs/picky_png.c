/* Rejects interlaced PNG files, and those with a palette. */
#include <stdio.h>

int main(int count, char **words) {
    unsigned char header[29] = {0};
    fread(header, 1, sizeof header, fopen(words[1], "rb"));
    if (header[28]) return fputs("interlacing is not supported\n", stderr), 1;
    if (header[25] == 3) return fprintf(stderr, "cannot read colour type %d\n", header[25]), 1;
    return 0;
}
