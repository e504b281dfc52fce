/* Makes the error that its first argument names. None of them raises a signal by itself. */
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static char *volatile block;
static volatile int number = INT_MAX;

static void *write_number(void *unused) {
    number = 0;
    return unused;
}

static void race(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, write_number, NULL);
    while (number != 0) {}
    write_number(NULL);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
    const char *error = argc > 1 ? argv[1] : "";
    block = malloc(8);
    if (strcmp(error, "overflow") == 0) number = block[8];
    if (strcmp(error, "double-free") == 0) free(block);
    if (strcmp(error, "undefined") == 0) number += argc;
    if (strcmp(error, "uninitialized") == 0 && block[0]) number = 0;
    if (strcmp(error, "race") == 0) race();
    if (strcmp(error, "too-big") == 0) block = malloc((size_t)1 << 50);
    /* Many blocks, as a stale pointer on the stack may keep one of them reachable. */
    for (int i = 0; i < 20 && strcmp(error, "leak") == 0; i++) block = malloc(8);
    free(block);
    return 0;
}
