/* Reads the tags of an XML file, and has two planted bugs. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char text[1 << 21];
static const char *volatile entities;
static volatile int result;

static const char *past(const char *from, const char *end) {
    const char *found = strstr(from, end);
    if (!found) exit(1);
    return found + strlen(end);
}

static void expand_reference(void) {
    result = entities[0]; /* Bug: the table is not there for attributes. */
}

static const char *read_tag(const char *at) {
    for (char quote = 0; quote || *at != '>'; at++) {
        if (!*at) exit(1);
        if (*at == '&' && quote) expand_reference();
        if (*at == quote) quote = 0;
        else if (!quote && strchr("'\"", *at)) quote = *at;
    }
    return at + 1;
}

static void keep_comment(int depth) {
    assert(depth < 2); /* Bug: comments may be anywhere. */
}

int main(int argc, char **argv) {
    FILE *stream = argc > 1 ? fopen(argv[1], "rb") : stdin;
    if (!stream || !fread(text, 1, sizeof text - 1, stream)) return 1;
    int depth = 0;
    for (const char *at = text; (at = strchr(at, '<'));) {
        if (strncmp(at, "<!--", 4) == 0) {
            at = past(at + 4, "-->");
            keep_comment(depth);
        } else if (at[1] == '!' || at[1] == '?' || at[1] == '/') {
            depth -= at[1] == '/';
            at = past(at, ">");
        } else {
            at = read_tag(at);
            depth += at[-2] != '/';
        }
    }
    return depth != 0;
}
