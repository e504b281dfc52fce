// Reads every entry of an archive to memory with libarchive: 7z if SEVEN_ZIP is defined, else tar or cpio.
#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

int main(int argc, char **argv) {
    setlocale(LC_ALL, "C.UTF-8");
    struct archive *archive = archive_read_new();
#ifdef SEVEN_ZIP
    archive_read_support_format_7zip(archive);
#else
    archive_read_support_format_tar(archive);
    archive_read_support_format_cpio(archive);
#endif
    if (archive_read_open_filename(archive, argv[1], 10240) != ARCHIVE_OK) return 1;
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF && status != ARCHIVE_FATAL) {
        const void *block;
        size_t size;
        la_int64_t offset;
        archive_entry_pathname(entry);
        while (archive_read_data_block(archive, &block, &size, &offset) == ARCHIVE_OK) continue;
    }
    return archive_read_free(archive);
}
