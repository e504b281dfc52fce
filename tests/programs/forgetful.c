/* Exits 0 only if it finds its memory as a fresh process would, and then spoils all of it.
 * A word on standard input adds a further deed. It prints whether its memory is borrowed. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, MIB = 1 << 20 };

#define EXPECT(condition) ((condition) || (puts(#condition), exit(1), 0))

static volatile int data = 7;
static __thread int local = 8;
static char bss[MIB], signal_stack[65536], *early_block, *early_page, *early_break;

__attribute__((constructor)) static void before_main(void) {
    early_block = strdup("early");
    early_page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    early_break = sbrk(0);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
}

static void *keep_spoiling(void *unused) {
    for (;;) data = 0;
}

static void use_stack(void) {
    volatile char deep[MIB];
    for (int at = MIB - PAGE; at >= 0; at -= PAGE) EXPECT(deep[at] != 77), deep[at] = 77;
}

int main(int count, char **words) {
    char deed[16] = "", *far = (char *)0x100000000000;
    stack_t signals;
    pthread_t thread;
    EXPECT(data == 7 && local == 8 && !bss[0] && !bss[MIB / 2] && !early_page[0]);
    EXPECT(strcmp(early_block, "early") == 0 && words[0][0] == '/' && !getenv("SPOILED"));
    EXPECT(sbrk(0) == early_break && !dlopen("libm.so.6", RTLD_NOW | RTLD_NOLOAD));
    EXPECT(mmap(far, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == far);
    EXPECT(sigaltstack(NULL, &signals) == 0 && signals.ss_sp == signal_stack);
    EXPECT(sched_getcpu() >= 0 && dlopen("libm.so.6", RTLD_NOW));
    use_stack();
    puts(msync((void *)0x300000000000, PAGE, MS_ASYNC) == 0 ? "borrowed" : "own");

    local = bss[0] = bss[MIB / 2] = early_page[0] = early_block[0] = words[0][0] = 1;
    setenv("SPOILED", "", 1);
    for (int i = 0; i < 20; i++) memset(malloc(100000), 1, 100000);
    pthread_create(&thread, NULL, keep_spoiling, NULL);
    EXPECT(read(STDIN_FILENO, deed, sizeof deed - 1) >= 0);
    if (strcmp(deed, "crash") == 0) abort();
    if (strcmp(deed, "swell") == 0) memset(malloc(80 * MIB), 1, 80 * MIB);
    if (strcmp(deed, "unmap") == 0) munmap(early_page, PAGE);
    if (strcmp(deed, "protect") == 0) mprotect(early_page, PAGE, PROT_NONE);
    if (strcmp(deed, "exec") == 0) fflush(stdout), execlp("true", "true", NULL);
    return 0;
}
