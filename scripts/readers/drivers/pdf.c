// Draws a PDF's first pages, small, with MuPDF, and loads its outline and streams.
#include <mupdf/fitz.h>
#include <mupdf/pdf.h>

enum { MAX_PAGES = 4, MAX_OBJECTS = 256, SIDE = 64 };

// MuPDF throws on each fault; the rest of the file is still worth reading.
#define ATTEMPT(call) fz_try(context) { call; } fz_catch(context) {}

static void draw(fz_context *context, fz_document *document, int number) {
    fz_page *page = fz_load_page(context, document, number);
    fz_rect box = fz_bound_page(context, page);
    float scale = SIDE / fz_max(1, fz_max(box.x1 - box.x0, box.y1 - box.y0));
    fz_new_pixmap_from_page(context, page, fz_scale(scale, scale), fz_device_rgb(context), 0);
}

int main(int argc, char **argv) {
    fz_context *context = fz_new_context(NULL, NULL, FZ_STORE_DEFAULT);
    pdf_document *pdf = NULL;
    int pages = 0;
    fz_var(pdf);
    fz_var(pages);
    ATTEMPT(pdf = pdf_open_document(context, argv[1]))
    if (!pdf) return 1;
    ATTEMPT(pages = pdf_count_pages(context, pdf))
    for (int page = 0; page < pages && page < MAX_PAGES; page++) { ATTEMPT(draw(context, &pdf->super, page)) }
    ATTEMPT(fz_load_outline(context, &pdf->super))
    for (int object = 1; object < pdf_xref_len(context, pdf) && object < MAX_OBJECTS; object++) {
        ATTEMPT(if (pdf_obj_num_is_stream(context, pdf, object)) pdf_load_stream_number(context, pdf, object))
    }
}
