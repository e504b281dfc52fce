/* Does before main what the variable EARLY names, which may rule out forking it there. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stat input;

static void *idle(void *unused) {
    sleep(300);
    return unused;
}

static int asked(const char *deed) { return getenv("EARLY") && strcmp(getenv("EARLY"), deed) == 0; }

__attribute__((constructor)) static void before_main(void) {
    pthread_t thread;
    char byte;
    if (asked("thread")) pthread_create(&thread, NULL, idle, NULL);
    if (asked("process") && fork() == 0) exit(idle(NULL) != NULL);
    if (asked("open")) open("/dev/zero", O_RDONLY);
    if (asked("share")) mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (asked("read") && read(STDIN_FILENO, &byte, 1) < 0) exit(1);
    if (asked("measure")) fstat(STDIN_FILENO, &input);
    if (asked("helper") && system("true") != 0) exit(1);
    /* A slow start makes the gain from skipping it plain, however loaded the machine is. */
    if (!asked("nothing")) usleep(20000);
}

int main(void) {
    if (asked("nothing")) usleep(200000);
    if (asked("measure")) printf("%*s\n", (int)(input.st_size % 1000), "|");
    return 0;
}
