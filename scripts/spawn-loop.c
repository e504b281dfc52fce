/* The yardstick of scripts/benchmark: starts a program once for each file, and does nothing else.
 * Usage: spawn-loop MILLISECONDS PROGRAM [ARGUMENT...] < PATHS. Each path is the last argument. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static pid_t child;

static void end_child(int unused) { kill(child, SIGKILL); }

int main(int count, char **words) {
    char path[4096];
    struct itimerval limit = {.it_value = {atoi(words[1]) / 1000, atoi(words[1]) % 1000 * 1000}};
    memmove(words, words + 2, (count - 1) * sizeof *words);
    words[count - 2] = path;
    words[count - 1] = NULL;
    int null = open("/dev/null", O_WRONLY);
    dup2(null, STDOUT_FILENO);
    dup2(null, STDERR_FILENO);
    signal(SIGALRM, end_child);
    while (fgets(path, sizeof path, stdin)) {
        path[strcspn(path, "\n")] = 0;
        if (posix_spawn(&child, words[0], NULL, NULL, words, environ) != 0) return 1;
        setitimer(ITIMER_REAL, &limit, NULL);
        waitpid(child, NULL, 0);
    }
    return 0;
}
