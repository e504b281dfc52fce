// Compiles each line with PCRE2, as bytes and as UTF-8, and matches it against itself and a sample.
#include "input.h"
#include <pcre2.h>
#include <string.h>

static const char SAMPLE[] = "aaab abc ABC xyz_0123456789 \t-.,()\r\n\xc3\xa9\xce\xb1\xe4\xb8\xad\xf0\x9f\x98\x80\n";

static void try_pattern(PCRE2_SPTR pattern, uint32_t options) {
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile(pattern, PCRE2_ZERO_TERMINATED, options, &error, &offset, NULL);
    if (!code) return;
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    pcre2_set_match_limit(limits, 10000);
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(code, NULL);
    pcre2_match(code, pattern, PCRE2_ZERO_TERMINATED, 0, 0, match, limits);
    pcre2_match(code, (PCRE2_SPTR)SAMPLE, PCRE2_ZERO_TERMINATED, 0, 0, match, limits);
}

int main(int argc, char **argv) {
    size_t size;
    for (char *line = strtok(read_input(argv[1], &size), "\n"); line; line = strtok(NULL, "\n")) {
        try_pattern((PCRE2_SPTR)line, 0);
        try_pattern((PCRE2_SPTR)line, PCRE2_UTF);
    }
}
