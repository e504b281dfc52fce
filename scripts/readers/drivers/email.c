// Parses a message with GMime, decodes its headers and bodies, shows its texts as HTML, and writes it again.
#include <gmime/gmime.h>

#include "input.h"

static GMimeStream *nowhere;

// With somebody to warn, the parser checks more.
static void warn(gint64 offset, GMimeParserWarning warning, const char *item, void *data) {}

static void read_message(GMimeMessage *message);

static void read_headers(GMimeObject *object) {
    GMimeHeaderList *headers = g_mime_object_get_header_list(object);
    for (int index = 0; index < g_mime_header_list_get_count(headers); index++) {
        GMimeHeader *header = g_mime_header_list_get_header_at(headers, index);
        const char *value = g_mime_header_get_value(header);
        if (value) g_mime_header_format_default(header, NULL, value, NULL);
        if (value && !g_ascii_strcasecmp(g_mime_header_get_name(header), "References"))
            g_mime_references_parse(NULL, value);
    }
}

static void show(GMimePart *part, GMimeFilter *filter) {
    GMimeStream *stream = g_mime_stream_filter_new(nowhere);
    g_mime_stream_filter_add(GMIME_STREAM_FILTER(stream), filter);
    g_mime_data_wrapper_write_to_stream(g_mime_part_get_content(part), stream);
    g_mime_stream_flush(stream);
}

static void read_text(GMimeObject *text) {
    enum { AS_HTML = GMIME_FILTER_HTML_CONVERT_NL | GMIME_FILTER_HTML_CONVERT_URLS | GMIME_FILTER_HTML_MARK_CITATION };
    g_mime_text_part_get_text(GMIME_TEXT_PART(text));
    g_mime_part_get_openpgp_data(GMIME_PART(text));
    gboolean is_enriched = g_mime_content_type_is_type(g_mime_object_get_content_type(text), "text", "enriched");
    show(GMIME_PART(text), is_enriched ? g_mime_filter_enriched_new(0) : g_mime_filter_html_new(AS_HTML, 0));
}

static void read_part(GMimeObject *parent, GMimeObject *part, void *data) {
    read_headers(part);
    g_mime_content_type_encode(g_mime_object_get_content_type(part), NULL);
    GMimeContentDisposition *disposition = g_mime_object_get_content_disposition(part);
    if (disposition) g_mime_content_disposition_encode(disposition, NULL);
    if (GMIME_IS_MESSAGE_PART(part)) read_message(g_mime_message_part_get_message(GMIME_MESSAGE_PART(part)));
    if (!GMIME_IS_PART(part) || !g_mime_part_get_content(GMIME_PART(part))) return;
    g_mime_data_wrapper_write_to_stream(g_mime_part_get_content(GMIME_PART(part)), nowhere);
    g_mime_part_verify_content_md5(GMIME_PART(part));
    if (GMIME_IS_TEXT_PART(part)) read_text(part);
}

static void read_message(GMimeMessage *message) {
    if (!message) return;
    read_headers(GMIME_OBJECT(message));
    internet_address_list_to_string(g_mime_message_get_from(message), NULL, TRUE);
    InternetAddressList *recipients = g_mime_message_get_all_recipients(message);
    if (recipients) internet_address_list_to_string(recipients, NULL, TRUE);
    g_mime_message_get_body(message);
    g_mime_message_get_autocrypt_header(message, NULL);
    if (g_mime_message_get_mime_part(message)) g_mime_message_foreach(message, read_part, NULL);
}

int main(int argc, char **argv) {
    size_t size;
    char *bytes = read_input(argv[1], &size);
    g_mime_init();
    nowhere = g_mime_stream_null_new();
    GMimeParserOptions *options = g_mime_parser_options_new();
    g_mime_parser_options_set_warning_callback(options, warn, NULL);
    GMimeParser *parser = g_mime_parser_new_with_stream(g_mime_stream_mem_new_with_buffer(bytes, size));
    if (g_str_has_prefix(bytes, "From ")) g_mime_parser_set_format(parser, GMIME_FORMAT_MBOX);
    GMimeMessage *message = g_mime_parser_construct_message(parser, options);
    if (!message) return 1;
    read_message(message);
    g_mime_object_write_to_stream(GMIME_OBJECT(message), NULL, nowhere);
}
