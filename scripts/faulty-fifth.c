/* Fails on a fifth of all files, chosen by a hash: by a crash, or with -DMENDED by exit status 1. */
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) return 2;
    unsigned hash = 2166136261u;
    for (int byte; (byte = getc(file)) != EOF;) hash = (hash ^ byte) * 16777619u;
    if (hash % 5) return 0;
#ifndef MENDED
    *(volatile int *)0 = 1;
#endif
    return 1;
}
