/* Misbehaves in the way that its first argument names, whatever its input. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

/* Ends by itself in the end, so that a failed test leaves nothing for long. */
static int linger(void) {
    sleep(300);
    return 0;
}

static int die_of(const char *number) { return raise(atoi(number)); }

static int exit_with(const char *code) { return atoi(code); }

static int wait_deaf(const char *unused) {
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    return linger();
}

static int spin(const char *unused) {
    alarm(300);
    for (;;) {}
}

static int hold_memory(const char *mebibytes) {
    for (int i = 0; i < atoi(mebibytes); i++) memset(malloc(MIB), 1, MIB);
    return linger();
}

/* Four grandchildren, each in a session of its own. */
static int share_memory(const char *mebibytes) {
    for (int i = 0; i < 4; i++) {
        if (fork() != 0) continue;
        setsid();
        exit(fork() == 0 ? hold_memory(mebibytes) : 0);
    }
    return linger();
}

static int multiply(const char *count) {
    for (int i = 0; i < atoi(count) && fork() != 0; i++) {}
    return linger();
}

/* Starts a child and a daemon, which keep the output open, and logs their ids and its own. */
static int leave_children(const char *log) {
    int pids[3] = {getpid(), fork(), 0}, ready[2];
    if (pids[1] == 0) exit(wait_deaf(NULL));
    if (pipe(ready) != 0) return 1;
    if (fork() == 0) {
        setsid();
        if (fork() != 0) exit(0);
        int pid = getpid();
        exit(write(ready[1], &pid, sizeof pid) < 0 ? 1 : wait_deaf(NULL));
    }
    if (read(ready[0], &pids[2], sizeof pids[2]) < 0) return 1;
    return dprintf(open(log, O_WRONLY | O_CREAT | O_APPEND, 0666), "%d %d %d\n", pids[0], pids[1], pids[2]) < 0;
}

static int leave_children_and_wait(const char *log) { return leave_children(log) || wait_deaf(NULL); }

static int leave_children_and_kill_parent(const char *log) {
    return leave_children(log) || kill(getppid(), SIGKILL) || linger();
}

static int flood(const char *first_line) {
    fprintf(stderr, "%s\n", first_line);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    for (int i = 0; i < 7000; i++) {
        printf("%99d\n", i);
        fprintf(stderr, "%99d\n", i);
    }
    return fputs("the end\n", stderr) < 0;
}

/* Fails if an earlier run's litter is still here. */
static int litter(const char *outside) {
    if (mkdir("litter", 0700) || symlink(outside, "link") || mkfifo("fifo", 0)) return 1;
    int top = open(".", O_RDONLY);
    if (chdir("litter")) return 1;
    /* Deeper than the longest path and than the usual number of descriptors. */
    for (int i = 0; i < 1100; i++) {
        if (i % 500 == 0 && symlink(outside, "link")) return 1;
        if (mkdir("deep", 0700) || chdir("deep") || chmod("..", 0)) return 1;
    }
    return fchmod(top, 0) != 0;
}

static int write_huge_file(const char *unused) {
    return pwrite(creat("huge", 0600), "x", 1, (off_t)1 << 30) != 1;
}

static int fill_folder(const char *unused) {
    for (char name[] = "a"; name[0] <= 'p'; name[0]++) {
        if (posix_fallocate(creat(name, 0600), 0, 64 * MIB) != 0) return 1;
        usleep(20000);
    }
    return linger();
}

/* Raises the limit as far as it may, as a wrapper with `ulimit -c` would. */
static int dump_core(const char *unused) {
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_CORE, &limit);
    fprintf(stderr, "core limit %llu\n", (unsigned long long)limit.rlim_cur);
    abort();
}

static const struct {
    const char *name;
    int (*act)(const char *argument);
} modes[] = {
    {"signal", die_of},
    {"exit", exit_with},
    {"deaf", wait_deaf},
    {"spin", spin},
    {"hold-memory", hold_memory},
    {"share-memory", share_memory},
    {"multiply", multiply},
    {"leave-children", leave_children},
    {"leave-children-and-wait", leave_children_and_wait},
    {"leave-children-and-kill-parent", leave_children_and_kill_parent},
    {"flood", flood},
    {"litter", litter},
    {"huge-file", write_huge_file},
    {"fill-folder", fill_folder},
    {"dump-core", dump_core},
};

int main(int argc, char **argv) {
    for (size_t i = 0; argc > 1 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[1], modes[i].name) == 0) return modes[i].act(argv[2]);
    }
    fputs("unknown mode\n", stderr);
    return 2;
}
