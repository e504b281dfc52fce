// A libFuzzer harness that decodes a PNG file with libpng.
#include <png.h>
#include <stdint.h>
#include <stdlib.h>

enum { MOST_PIXELS = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_memory(&image, data, size) &&
        (uint64_t)image.width * image.height <= MOST_PIXELS) {
        image.format = PNG_FORMAT_RGBA;
        void *pixels = malloc(PNG_IMAGE_SIZE(image));
        png_image_finish_read(&image, NULL, pixels, 0, NULL);
        free(pixels);
    }
    png_image_free(&image);
    return 0;
}
