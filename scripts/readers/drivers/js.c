// Runs a script in Duktape, which gives it no way to files, programs or the network.
#include "input.h"
#include <duktape.h>

int main(int argc, char **argv) {
    size_t size;
    char *source = read_input(argv[1], &size);
    duk_context *context = duk_create_heap_default();
    duk_eval_string_noresult(context, "var console = { log: function () {} };");
    return duk_peval_lstring(context, source, size);
}
