/* Aborts if its input holds one word, which it looks for in a way that no recording shows. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *volatile word = "Xyzzy";

int main(int argc, char **argv) {
    static char file[1 << 16];
    FILE *stream = argc > 1 ? fopen(argv[1], "rb") : stdin;
    size_t size = stream ? fread(file, 1, sizeof file, stream) : 0;
    if (memmem(file, size, word, strlen(word))) abort();
    return 0;
}
