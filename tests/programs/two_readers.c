/* Readers of JSON that differ on purpose. Usage: two_readers MODE FILE [OUTPUT]

   plain   copies the file
   picky   rejects three things that plain takes
   sloppy  copies those three wrongly
   late    differs from plain only before a megabyte of padding
   chance  prints a random digit
   grows   adds a space after each colon, every time */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

static char text[1 << 21];

static int refuse(const char *what, long at, int length) {
    fprintf(stderr, "byte %ld: %s '%.*s'\n", at, what, length, text + at);
    return 1;
}

int main(int count, char **words) {
    const char *mode = words[1];
    long length = fread(text, 1, sizeof text - 1, fopen(words[2], "rb"));
    FILE *out = count > 3 ? fopen(words[3], "wb") : stdout;
    int is_picky = !strcmp(mode, "picky"), is_sloppy = !strcmp(mode, "sloppy"), is_quoted = 0;
    fprintf(stderr, "reading %s\n", words[2]);
    if (getenv("PADDING")) printf("%s %d%*s", words[2], !strcmp(mode, "late"), 1 << 20, "");
    if (!strcmp(mode, "chance")) {
        unsigned char byte;
        getrandom(&byte, 1, 0);
        printf("%d", byte & 1);
    }
    for (long at = 0; at < length; at++) {
        char *here = text + at;
        if (is_quoted && !strncmp(here, "\\u", 2)) {
            if (is_picky) return refuse("unsupported escape", at, 6);
            if (is_sloppy) continue;
        } else if (!is_quoted && !strncmp(here, "true", 4)) {
            if (is_picky) return refuse("unknown word", at, 4);
            if (is_sloppy) *here = '?';
        } else if (!is_quoted && at > 0 && *here == '.' && isdigit(here[-1])) {
            if (is_picky) return refuse("bad number", at - 1, 3);
            if (is_sloppy) *here = ',';
        }
        if (is_quoted && *here == '\\' && at + 1 < length) fputc(text[at++], out);
        else if (*here == '"') is_quoted = !is_quoted;
        fputc(text[at], out);
        if (!strcmp(mode, "grows") && !is_quoted && text[at] == ':') fputc(' ', out);
    }
    return 0;
}
