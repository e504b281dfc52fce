/* A GIF reader with three planted bugs. -DFIXED mends them. -DOVERREAD adds a read past the end of
 * the palette, which raises no signal. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef FIXED
#define FIXED 0
#endif

struct palette {
    unsigned char *colours;
    size_t count;
};

static FILE *file;
static volatile size_t result;

/* Skips the search for leaks, which would be most of a run under ASan. */
static void finish(int status) {
    _exit(status);
}

static size_t byte(void) {
    int next = fgetc(file);
    if (next == EOF) finish(1);
    return next;
}

static size_t word(void) {
    size_t low = byte();
    return low | byte() << 8;
}

static void skip(size_t count) {
    while (count--) byte();
}

static size_t skip_sub_blocks(void) {
    size_t total = 0;
    for (size_t length; (length = byte()); total += length) skip(length);
    return total;
}

static struct palette read_palette(size_t flags, struct palette otherwise) {
    if (!(flags & 0x80)) return otherwise;
    struct palette palette = {malloc(6 << (flags & 7)), 2 << (flags & 7)};
    for (size_t i = 0; i < 3 * palette.count; i++) palette.colours[i] = byte();
    return palette;
}

static void first_colour(struct palette palette) {
    if (FIXED && !palette.colours) finish(1);
    result = palette.colours[0]; /* Bug: there may be no palette at all. */
}

static void aspect_ratio(size_t width, size_t height) {
    if (FIXED && !height) finish(1);
    result = width / height; /* Bug: a frame may be empty. */
}

static void keep_comment(size_t length) {
    if (FIXED && length > 4) finish(1);
    assert(length <= 4); /* Bug: a comment may be longer. */
}

static void paint_background(struct palette palette, size_t index) {
#ifdef OVERREAD
    if (palette.colours && index == palette.count - 1) result = palette.colours[3 * (index + 1)];
#endif
}

static void read_frame(struct palette global) {
    skip(4);
    size_t width = word(), height = word();
    struct palette palette = read_palette(byte(), global);
    skip(1);
    skip_sub_blocks();
    aspect_ratio(width, height);
    first_colour(palette);
}

int main(int argc, char **argv) {
    file = argc > 1 ? fopen(argv[1], "rb") : stdin;
    if (!file || byte() != 'G' || byte() != 'I' || byte() != 'F') finish(1);
    skip(7);
    size_t flags = byte(), background = byte();
    skip(1);
    struct palette global = read_palette(flags, (struct palette){0});
    paint_background(global, background);

    for (;;) {
        size_t block = byte();
        if (block == ',') {
            read_frame(global);
        } else if (block == '!') {
            size_t label = byte(), length = skip_sub_blocks();
            if (label == 0xfe) keep_comment(length);
        } else {
            finish(block != ';');
        }
    }
}
