// Draws an SVG picture, small, with MuPDF.
#include <mupdf/fitz.h>

enum { SIDE = 64 };

int main(int argc, char **argv) {
    fz_context *context = fz_new_context(NULL, NULL, FZ_STORE_DEFAULT);
    fz_try(context) {
        float width, height;
        fz_buffer *file = fz_read_file(context, argv[1]);
        fz_display_list *list = fz_new_display_list_from_svg(context, file, NULL, NULL, &width, &height);
        float scale = SIDE / fz_max(1, fz_max(width, height));
        fz_new_pixmap_from_display_list(context, list, fz_scale(scale, scale), fz_device_rgb(context), 0);
    }
    fz_catch(context) return 1;
}
