/* Does what the first word of its input names, and exits 0 if all went as it should. With -DPLUGIN
   it is the library that the word "plugin" opens, which lies beside the program. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int sink;

APART int work(const char *text) {
    for (; *text; text++) {
        if (*text == 'x') sink += 3;
        if (*text == 'y') sink ^= 5;
    }
    return 0;
}

#ifndef PLUGIN
static volatile sig_atomic_t traps;
static volatile uint32_t width = 20;

/* Only a branch leads past the addition, and the constant has bytes that are no instructions. */
int joins(int first);
__asm__(".text\n"
        "joins: .cfi_startproc\n"
        "  mov $0x06060606, %eax; cmp $'j', %edi; je 1f\n"
        "  inc %eax\n"
        "1: and $1, %eax; ret; .cfi_endproc\n");

static void count_trap(int signal) {
    work("x");
    traps++;
}

static void *in_thread(void *text) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    work(text);
    return NULL;
}

static int await(pid_t child, int flags) {
    int status = -1;
    waitpid(child, &status, flags);
    return status;
}

int main(int argc, char **argv) {
    char how[64] = "", text[64] = "", path[4096];
    if (scanf("%63s %63s", how, text) < 1) return 0;
    if (!strcmp(how, "traps")) {
        signal(SIGTRAP, count_trap);
        raise(SIGTRAP);
        __asm__ volatile("int3");
        raise(SIGTRAP);
        return traps != 3;
    }
    if (!strcmp(how, "joins")) return joins(*text) != (*text != 'j');
    if (!strcmp(how, "threads")) {
        pthread_t threads[8];
        for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, in_thread, text);
        for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
        return 0;
    }
    if (!strcmp(how, "forks") || !strcmp(how, "stops")) {
        pid_t child = fork();
        if (!child && *how == 's') raise(SIGSTOP);
        if (!child) _exit(work(text));
        if (*how == 's' && (!WIFSTOPPED(await(child, WUNTRACED)) || kill(child, SIGCONT))) return 1;
        return await(child, 0) != 0;
    }
    if (!strcmp(how, "plugin")) {
        snprintf(path, sizeof path, "%s.so", argv[0]);
        for (int round = 0; round < 2; round++) {
            void *plugin = dlopen(path, RTLD_NOW);
            if (!plugin) return 1;
            ((int (*)(const char *))dlsym(plugin, "work"))(round ? text : "");
            dlclose(plugin);
        }
        return 0;
    }
    if (!strcmp(how, "compares")) {
        static const char *const keywords[] = {"alpha", "beta", "gamma", "delta", "epsilon", "zeta"};
        for (volatile int i = 0; i < 6; i++) sink += !strcmp(text, keywords[i]);
        return width == 0xc0ffee42;
    }
    work(text);
    if (!strcmp(how, "crashes")) abort();
    if (!strcmp(how, "undefined")) __builtin_trap();
    return 0;
}
#endif
