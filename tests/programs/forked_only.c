/* Crashes only in a process other than the one that ran its constructor: under a fork server. */
#include <stdlib.h>
#include <unistd.h>

static pid_t first;

/* Unlike a constructor of the program's own, this runs before any library's. */
static void remember(void) {
    first = getpid();
}
__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = remember;

int main(void) {
    if (getpid() != first) abort();
    return 0;
}
