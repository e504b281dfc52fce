/* Works for 150 ms of processor time, and shares its one processor with three children meanwhile. */
#define _GNU_SOURCE
#include <sched.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    if (sched_setaffinity(0, sizeof one, &one)) return 1;
    for (int child = 0; child < 3; child++)
        if (fork() == 0)
            for (;;) {}
    while (clock() < CLOCKS_PER_SEC * 15 / 100) {}
    return 0;
}
