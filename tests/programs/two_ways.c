/* Fails as its first argument says, at one of two places, which the length of its input picks. */
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile size_t length;
static char *volatile nowhere;
static void (*volatile no_function)(void);
static char *volatile block;

static void pass_on(int number) {
    signal(number, SIG_DFL);
    abort();
}

static int pong(int depth);

/* The size of its frames varies, so the stack runs out at a different call each time. */
APART static int ping(int depth) {
    char name[16 + length % 512];
    snprintf(name, sizeof name, "%d", depth);
    return pong(depth + 1) + name[0];
}

APART static int pong(int depth) {
    return ping(depth + 1) + length;
}

APART static void smash(void) {
    char name[8];
    block = name;
    memset(block, 'a' + length % 7, 24 + length % 64);
}

APART static void fail(const char *how) {
    if (strcmp(how, "handler") == 0) signal(SIGSEGV, pass_on);
    if (strcmp(how, "abort") == 0) abort();
    if (strcmp(how, "assert") == 0) assert(!nowhere && !length);
    if (strcmp(how, "libc") == 0) memcpy(nowhere, how, 1 + length % 5);
    if (strcmp(how, "jump") == 0) no_function();
    if (strcmp(how, "overflow") == 0) length = ping(0);
    if (strcmp(how, "smash") == 0) smash();
    *nowhere = 0;
}

APART static void *odd(void *how) {
    fail(how);
    return block;
}

APART static void *even(void *how) {
    fail(how);
    return nowhere;
}

int main(int argc, char **argv) {
    while (getchar() != EOF) length++;
    if (argc < 2 || length < 3) return 0;
    void *(*way)(void *) = length % 2 ? odd : even;
    pthread_t thread;
    if (strcmp(argv[1], "thread") == 0 && pthread_create(&thread, NULL, way, argv[1]) == 0)
        pthread_join(thread, NULL);
    return way(argv[1]) != NULL;
}
