// Scans a PostScript file's structuring comments with epstool's DSC parser.
#include "input.h"
#include <string.h>
#include <dscparse.h>

// Without an answer the parser gives up on the comments at their first fault.
static int repair(void *context, CDSC *dsc, unsigned fault, const char *line, unsigned size) { return CDSC_RESPONSE_OK; }

int main(int argc, char **argv) {
    size_t size;
    char *bytes = read_input(argv[1], &size);
    CDSC *dsc = dsc_init(NULL);
    dsc_set_length(dsc, size);
    dsc_set_error_function(dsc, repair);
    dsc_scan_data(dsc, bytes, size);
    return dsc_fixup(dsc) < 0;
}
