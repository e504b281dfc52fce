// Parses a JSON value and prints it again with Jansson.
#include <jansson.h>

int main(int argc, char **argv) {
    json_error_t error;
    json_t *value = json_load_file(argv[1], JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    return !value || json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_SORT_KEYS);
}
