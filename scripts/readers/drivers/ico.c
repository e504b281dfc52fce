// Decodes every image of an icon with libnsbmp.
#include "input.h"
#include <libnsbmp.h>

static void *create(int width, int height, unsigned state) { return calloc((size_t)width * height, 4); }
static unsigned char *pixels(void *bitmap) { return bitmap; }
static size_t pixel_size(void *bitmap) { return 4; }

int main(int argc, char **argv) {
    size_t size;
    char *bytes = read_input(argv[1], &size);
    bmp_bitmap_callback_vt callbacks = {create, free, pixels, pixel_size};
    ico_collection icon;
    ico_collection_create(&icon, &callbacks);
    if (ico_analyse(&icon, size, (uint8_t *)bytes) != BMP_OK) return 1;
    for (ico_image *image = icon.first; image; image = image->next) bmp_decode(&image->bmp);
}
