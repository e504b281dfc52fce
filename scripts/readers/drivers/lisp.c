// Reads the forms of a file with the C core of ECL, and evaluates none of them.
#include <ecl/ecl.h>

// The core has no condition system: it calls this for an error.
static cl_object give_up(cl_narg count, ...) { exit(1); }

int main(int argc, char **argv) {
    cl_boot(1, argv);
    ecl_def_c_function_va(ecl_make_symbol("UNIVERSAL-ERROR-HANDLER", "SI"), give_up, 0);
    cl_set(ecl_make_symbol("*READ-EVAL*", "CL"), ECL_NIL);
    // Each file's process forks from here, which skips the slow start.
    __AFL_INIT();
    cl_object file = cl_open(1, ecl_make_simple_base_string(argv[1], -1));
    while (cl_read(3, file, ECL_NIL, file) != file) continue;
}
