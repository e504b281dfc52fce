/* Aborts on a GIF whose first block is a long comment, or with WIDE on one of the greatest width. */
#include <stdio.h>
#include <stdlib.h>

static unsigned char gif[1 << 20];

int main(int count, char **words) {
    long length = fread(gif, 1, sizeof gif, fopen(words[1], "rb"));
    long at = 13 + (gif[10] & 128 ? 6 << (gif[10] & 7) : 0);
    int has_comment = length > at + 2 && gif[at] == 0x21 && gif[at + 1] == 0xfe && gif[at + 2] > 4;
    if (getenv("WIDE") ? (gif[6] & gif[7]) == 255 : has_comment) {
        fprintf(stderr, "%s has %ld bytes\n", words[1], length);
        abort(); /* <here> */
    }
    return 0;
}
