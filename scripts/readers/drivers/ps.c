// Runs a program with Ghostscript, which draws its pages at 18 dots an inch.
#include <iapi.h>

int main(int argc, char **argv) {
    char *options[] = {"gs", "-q", "-dSAFER", "-dNOPAUSE", "-r18", "-sDEVICE=ppmraw", "-sOutputFile=/dev/null"};
    void *instance = 0;
    if (gsapi_new_instance(&instance, 0) < 0) return 2;
    if (gsapi_init_with_args(instance, sizeof options / sizeof *options, options) < 0) return 2;
    // Each file's process forks from here, which skips the slow start.
    __AFL_INIT();
    int status;
    gsapi_add_control_path(instance, GS_PERMIT_FILE_READING, argv[1]);
    return gsapi_run_file(instance, argv[1], 0, &status) < 0;
}
