// Loads a workbook with Gnumeric's xlsx importer, which alone is instrumented.
#include <gnumeric.h>
#include <command-context-stderr.h>
#include <gnm-plugin.h>
#include <gnumeric-conf.h>
#include <gsf/gsf-input-memory.h>
#include <libgnumeric.h>
#include <workbook-view.h>

#include "input.h"

void xlsx_file_open(const GOFileOpener *opener, GOIOContext *context, WorkbookView *view, GsfInput *input);

int main(int argc, const char **argv) {
    // The usual settings start a thread, which a fork would lose.
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    argv = gnm_pre_parse_init(argc, argv);
    gnm_conf_set_persistence(FALSE);
    gnm_init();
    GOCmdContext *command = gnm_cmd_context_stderr_new();
    gnm_plugins_init(command);
    // Each file's process forks from here, which skips the slow start.
    __AFL_INIT();
    size_t size;
    const guint8 *bytes = (guint8 *)read_input(argv[1], &size);
    GsfInput *input = gsf_input_memory_new(bytes, size, FALSE);
    xlsx_file_open(NULL, go_io_context_new(command), workbook_view_new(NULL), input);
}
