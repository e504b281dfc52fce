/* A reader that crashes only under `--deep` together with `--scale 8`, on any file of 20 bytes or more.
 * It also has switches that do nothing, and one of each kind that is of no use to a fuzzer. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] = "usage: switches [OPTION...] FILE\n"
                           "  -d, --deep      look into everything\n"
                           "  --lax           go on after an error\n"
                           "  --loud          say more\n"
                           "  --litter        leave a file in $LITTER\n"
                           "  --scale N       enlarge the picture\n"
                           "  --version       print the version\n"
                           "  --retired       do what is done no more\n"
                           "  --wait          wait for a debugger\n";

int main(int count, char **arguments) {
    int is_deep = 0, scale = 1, at = 1;
    for (; at < count && arguments[at][0] == '-'; at++) {
        const char *word = arguments[at];
        if (!strcmp(word, "--help")) return fputs(HELP, stdout) < 0;
        if (!strcmp(word, "--version")) return puts("switches 1.0") < 0;
        if (!strcmp(word, "--wait")) pause();
        else if (!strcmp(word, "--deep")) is_deep = 1;
        else if (!strcmp(word, "--scale") && at + 1 < count) scale = atoi(arguments[++at]);
        else if (!strcmp(word, "--litter") && getenv("LITTER")) fopen(getenv("LITTER"), "w");
        else if (strncmp(word, "--l", 3)) return fprintf(stderr, "unknown option %s\n", word), 2;
    }
    char bytes[20];
    FILE *file = at + 1 == count ? fopen(arguments[at], "rb") : NULL;
    if (!file) return fputs(HELP, stderr), 2;
    size_t length = fread(bytes, 1, sizeof bytes, file);
    if (length < 3 || memcmp(bytes, "GIF", 3)) return fputs("not a GIF\n", stderr), 1;
    if (is_deep && scale == 8 && length == sizeof bytes) abort();
    return 0;
}
