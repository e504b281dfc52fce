// Reads each part of a ZIP package to memory with libarchive, and parses it with libxml2.
#include <archive.h>
#include <libxml/parser.h>

int main(int argc, char **argv) {
    static char part[1 << 20];
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip(archive);
    if (archive_read_open_filename(archive, argv[1], 10240) != ARCHIVE_OK) return 1;
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF && status != ARCHIVE_FATAL) {
        la_ssize_t size = archive_read_data(archive, part, sizeof part);
        if (size > 0) xmlFreeDoc(xmlReadMemory(part, size, "part", NULL, XML_PARSE_NONET));
    }
    return archive_read_free(archive);
}
