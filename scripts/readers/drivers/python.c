// Compiles a module to bytecode with CPython, and runs none of it.
#include <Python.h>

#include "input.h"

int main(int argc, char **argv) {
    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.site_import = config.write_bytecode = 0;
    config.use_hash_seed = config.module_search_paths_set = 1;
    PyWideStringList_Append(&config.module_search_paths, LIBRARY);
    if (PyStatus_Exception(Py_InitializeFromConfig(&config))) return 2;
    // Each file's process forks from here, which skips the slow start.
    __AFL_INIT();
    size_t size;
    return !Py_CompileString(read_input(argv[1], &size), "input.py", Py_file_input);
}
