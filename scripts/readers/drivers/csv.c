// Parses a table with libcsv, both strictly and leniently, and writes each field again.
#include <csv.h>

#include "input.h"

static void field(void *text, size_t size, void *out) {
    if (text) csv_fwrite(out, text, size);
}

static void record(int end, void *out) { fputc('\n', out); }

static int parse(const char *bytes, size_t size, unsigned char options) {
    struct csv_parser parser;
    return csv_init(&parser, options) || csv_parse(&parser, bytes, size, field, record, stdout) != size ||
           csv_fini(&parser, field, record, stdout);
}

int main(int argc, char **argv) {
    size_t size;
    const char *bytes = read_input(argv[1], &size);
    parse(bytes, size, CSV_REPALL_NL | CSV_APPEND_NULL | CSV_EMPTY_IS_NULL);
    return parse(bytes, size, CSV_STRICT | CSV_STRICT_FINI);
}
