/* Stands for a program whose result depends on its addresses: every fork of a server has the rare
   result, as has one fresh process in seven. Usage: RUNS=COUNTER by_addresses DEED FILE

   prints   says another word
   crashes  crashes, on a file whose length is 3 modulo 16 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pid_t first;

/* Unlike a constructor of the program's own, this runs before any library's. */
static void remember(void) {
    first = getpid();
}
__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = remember;

static int is_rare(void) {
    if (getpid() != first) return 1;
    /* Each parent has its own count, so that its turn is never taken by another's child. */
    char counter[4096];
    snprintf(counter, sizeof counter, "%s.%d", getenv("RUNS"), getppid());
    FILE *runs = fopen(counter, "a");
    fputc('.', runs);
    return ftell(runs) % 7 == 0;
}

int main(int count, char **words) {
    struct stat file;
    stat(words[2], &file);
    if (strcmp(words[1], "prints") == 0) puts(is_rare() ? "rare" : "common");
    else if (file.st_size % 16 == 3 && is_rare()) __builtin_trap();
    return 0;
}
