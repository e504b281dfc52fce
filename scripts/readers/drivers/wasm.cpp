// Reads a module with WABT and validates it, as `wasm-validate --enable-all` does.
#include "input.h"
#include <wabt/binary-reader-ir.h>
#include <wabt/binary-reader.h>
#include <wabt/ir.h>
#include <wabt/validator.h>

int main(int, char **argv) {
    size_t size;
    const char *bytes = read_input(argv[1], &size);
    wabt::ReadBinaryOptions options;
    options.features.EnableAll();
    options.read_debug_names = true;
    wabt::Errors errors;
    wabt::Module module;
    if (Failed(ReadBinaryIr(argv[1], bytes, size, options, &errors, &module))) return 1;
    return Failed(ValidateModule(&module, &errors, wabt::ValidateOptions(options.features)));
}
