/* Ten heap errors, none of which raises a signal in a plain build. The input's length chooses one,
 * or none. Define FIXED for a build without them, or SLOW_ONCE for a first guarded run that takes long. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define APART __attribute__((noinline))

#ifdef FIXED
static volatile int faulty = 0;
#else
static volatile int faulty = 1;
#endif
static volatile long sink;
static char *volatile kept;

APART static void *xmalloc(size_t size) {
    void *block = malloc(size);
    if (!block) exit(2);
    return block;
}

APART static void peek(volatile char *block, long at) { sink += block[at]; }
APART static void poke(volatile char *block, long at) { block[at] = 0; }
APART static void glance(volatile char *block, long at) { sink -= block[at]; }

/* The same block is overrun in three places, and by three amounts. */
APART static void palette(long way) {
    char *colours = xmalloc(16);
    if (way == 0) peek(colours, 15 + 3 * faulty);
    if (way == 1) glance(colours, 15 + 5 * faulty);
    if (way == 2) poke(colours, 15 + faulty);
    free(colours);
}

APART static void comment(void) {
    char *text = xmalloc(10);
    poke(text, 9 + faulty);
    free(text);
}

APART static void title(void) {
    kept = malloc(5);
    poke(kept, 4 + faulty);
}

APART static void name(void) {
    char *text = kept = calloc(7, 1);
    memset(text, 'a', 6 + faulty);
    sink += strlen(kept);
    free(text);
}

APART static void row(void) {
    char *pixels = kept = malloc(4000);
    poke(pixels, -faulty);
    free(kept);
}

APART static void frame(void) {
    char *pixels = kept = malloc(100);
    if (faulty) free(kept);
    peek(pixels, 40);
}

APART static void layer(void) {
    char *pixels = kept = malloc(200);
    if (faulty) free(kept);
    poke(pixels, 100);
}

APART static void table(void) {
    char *old = kept = malloc(48);
    char *grown = realloc(kept, 4096);
    peek(faulty ? old : grown, 20);
    free(grown);
}

/* glibc notices nothing, as it has given the chunk to another block meanwhile. */
APART static void chunk(void) {
    char *first = kept = malloc(300);
    free(kept);
    kept = malloc(300);
    if (faulty) free(first);
}

APART static void tile(void) {
    void *pixels;
    if (posix_memalign(&pixels, 64, 128)) exit(2);
    peek(pixels, 127 + 200 * faulty);
    free(pixels);
}

#ifdef SLOW_ONCE
#include <unistd.h>

/* Only the guard never hands out a freed block again. */
APART static int is_guarded(void) {
    free(kept = malloc(16));
    char *freed = kept;
    free(kept = malloc(16));
    return kept != freed;
}
#endif

int main(int count, char **arguments) {
    struct stat file;
    if (count < 2 || stat(arguments[1], &file)) return 2;
#ifdef SLOW_ONCE
    if (is_guarded() && mkdir(getenv("MARK"), 0700) == 0) sleep(5);
#endif
    switch (file.st_size % 16) {
    case 1: palette(file.st_size / 16 % 3); break;
    case 2: comment(); break;
    case 3: title(); break;
    case 4: name(); break;
    case 5: row(); break;
    case 6: frame(); break;
    case 7: layer(); break;
    case 8: table(); break;
    case 9: chunk(); break;
    case 10: tile(); break;
    }
    return 0;
}
