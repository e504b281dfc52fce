// Turns an SVG file into paths with libsvgtiny.
#include "input.h"
#include <svgtiny.h>

int main(int argc, char **argv) {
    size_t size;
    char *bytes = read_input(argv[1], &size);
    return svgtiny_parse(svgtiny_create(), bytes, size, "input.svg", 100, 100) != svgtiny_OK;
}
