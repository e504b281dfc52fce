/* A GIF reader with one planted bug: it trusts that each frame fits the screen. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LARGEST_SCREEN (1 << 24)

static FILE *file;

static void refuse(const char *reason) {
    fprintf(stderr, "gif_reader: %s\n", reason);
    exit(1);
}

static size_t byte(void) {
    int next = fgetc(file);
    if (next == EOF) refuse("unexpected end of file");
    return next;
}

static size_t word(void) {
    size_t low = byte();
    return low | byte() << 8;
}

static void skip(size_t count) {
    while (count--) byte();
}

static void skip_palette(size_t flags) {
    if (flags & 0x80) skip(3 << ((flags & 7) + 1));
}

static void skip_sub_blocks(void) {
    for (size_t length; (length = byte());) skip(length);
}

/* Ends at inaccessible pages, so that writing past it crashes without a sanitizer. */
static char *new_canvas(size_t size) {
    char *start = mmap(NULL, (size_t)1 << 34, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start, LARGEST_SCREEN, PROT_READ | PROT_WRITE))
        refuse("out of memory");
    return start + LARGEST_SCREEN - size;
}

static void draw_frame(char *canvas, size_t screen_width) {
    size_t left = word(), top = word(), width = word(), height = word();
    skip_palette(byte());
    skip(1);
    skip_sub_blocks();
    fprintf(stderr, "frame of %zux%zu at %zu,%zu\n", width, height, left, top);
    for (size_t row = top; row < top + height; row++)
        memset(canvas + row * screen_width + left, 1, width);
}

int main(int argc, char **argv) {
    file = argc > 1 ? fopen(argv[1], "rb") : stdin;
    if (!file) refuse("cannot open the file");
    if (byte() != 'G' || byte() != 'I' || byte() != 'F') refuse("not a GIF");
    skip(3);

    size_t width = word(), height = word(), flags = byte();
    if (width * height > LARGEST_SCREEN) refuse("the screen is too large");
    skip(2);
    skip_palette(flags);
    char *canvas = new_canvas(width * height);

    for (;;) {
        switch (byte()) {
        case ',':
            draw_frame(canvas, width);
            break;
        case '!':
            skip(1);
            skip_sub_blocks();
            break;
        case ';':
            return 0;
        default:
            refuse("unknown block");
        }
    }
}
