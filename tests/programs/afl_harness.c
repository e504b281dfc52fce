/* A harness for AFL++ that takes one branch for each kind of input, and aborts on "crash".
 * PERSISTENT, DEFERRED and SHARED_INPUT select its modes. It prints what it does. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef __AFL_HAVE_MANUAL_CONTROL
/* For linking with AFL's runtime alone, without its compiler. */
void __afl_manual_init(void);
int __afl_persistent_loop(unsigned);
extern unsigned char *__afl_fuzz_ptr;
extern unsigned *__afl_fuzz_len;
#define MARKED(mark, call) ({ static const char *volatile used; used = mark; call; })
#define __AFL_INIT() MARKED("##SIG_AFL_DEFER_FORKSRV##", __afl_manual_init())
#define __AFL_LOOP(count) MARKED("##SIG_AFL_PERSISTENT##", __afl_persistent_loop(count))
#define __AFL_FUZZ_INIT() int __afl_sharedmem_fuzzing = 1
#endif

#ifdef SHARED_INPUT
__AFL_FUZZ_INIT();
#endif

static void take_input(void) {
    char input[16] = "";
#ifdef SHARED_INPUT
    if (__afl_fuzz_ptr) {
        puts("shared");
        memcpy(input, __afl_fuzz_ptr, *__afl_fuzz_len < 15 ? *__afl_fuzz_len : 15);
    } else
#endif
    if (read(STDIN_FILENO, input, sizeof input - 1) < 0) exit(1);
    if (strcmp(input, "crash") == 0) abort();
    if (strcmp(input, "hang") == 0) sleep(300);
    if (strncmp(input, "GIF", 3) == 0) puts("a picture");
    printf("run %d\n", getpid());
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    puts("set-up");
#ifdef DEFERRED
    __AFL_INIT();
#endif
#ifdef PERSISTENT
    while (__AFL_LOOP(5))
#endif
        take_input();
    return 0;
}
