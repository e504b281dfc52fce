// Loads a document with AbiWord's docx importer, which alone is instrumented.
#include <gsf/gsf-input-memory.h>
#include <ie_imp_OpenXML_Sniffer.h>
#include <pd_Document.h>

#include "input.h"

extern "C" void libabiword_init_noargs();

int main(int argc, char **argv) {
    // The usual settings start a thread, which a fork would lose.
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    libabiword_init_noargs();
    auto *importer = new IE_Imp_OpenXML_Sniffer();
    IE_Imp::registerImporter(importer);
    // Each file's process forks from here, which skips the slow start.
    __AFL_INIT();
    size_t size;
    const guint8 *bytes = (guint8 *)read_input(argv[1], &size);
    GsfInput *input = gsf_input_memory_new(bytes, size, FALSE);
    return (new PD_Document())->readFromFile(input, importer->getFileType()) != UT_OK;
}
