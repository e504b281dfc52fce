// Parses a style sheet with LibCSS. Imports are not followed.
#include "input.h"
#include <libcss/libcss.h>

static css_error keep_url(void *context, const char *base, lwc_string *url, lwc_string **resolved) {
    *resolved = lwc_string_ref(url);
    return CSS_OK;
}

int main(int argc, char **argv) {
    size_t size;
    char *bytes = read_input(argv[1], &size);
    css_stylesheet_params options = {
        .params_version = CSS_STYLESHEET_PARAMS_VERSION_1,
        .level = CSS_LEVEL_3,
        .url = "input.css",
        .resolve = keep_url,
    };
    css_stylesheet *sheet;
    if (css_stylesheet_create(&options, &sheet) != CSS_OK) return 2;
    css_stylesheet_append_data(sheet, (uint8_t *)bytes, size);
    return css_stylesheet_data_done(sheet) != CSS_OK;
}
