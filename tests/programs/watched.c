/* Crashes, recovers, hangs or grows in the way that its standard input names. */
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char how[64];
static volatile long sink;
static sigjmp_buf recovery;
static char *page;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int is(const char *word) { return strcmp(how, word) == 0; }

static void fault(void) { *(volatile int *)0 = 1; }
static void give_up(void) { abort(); }
static void overflow(void) { overflow(); sink++; }

static void leave(int signal) { _exit(1); }
static void leave_well(int signal) { exit(0); }
static void abort_too(int signal) { abort(); }
static void raise_again(int number) { signal(number, SIG_DFL); raise(number); }
static void jump_back(int signal) { siglongjmp(recovery, 1); }
static void unprotect(int signal) { mprotect(page, 4096, PROT_WRITE); }

static void handle(int signal, void (*handler)(int)) {
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
}

static void *call(void *function) { ((void (*)(void))function)(); return NULL; }

static void in_thread(void (*function)(void)) {
    pthread_t thread;
    pthread_create(&thread, NULL, call, function);
    pthread_join(thread, NULL);
}

static void in_child(void (*function)(void)) {
    if (fork() == 0) { function(); _exit(0); }
    wait(NULL);
}

/* The frame of an earlier signal stays intact in the buffer. */
static void exit_from_below(void) { volatile char buffer[1 << 15]; buffer[0] = 0; _exit(1); }

static void probe(void) {
    signal(SIGSEGV, jump_back);
    if (!sigsetjmp(recovery, 1)) fault();
}

static void barrier(void) {
    handle(SIGSEGV, unprotect);
    page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int round = 0; round < 2000; round++) { *page = 1; mprotect(page, 4096, PROT_NONE); }
}

static void kill_child(void) {
    pid_t child = fork();
    if (child == 0) for (;;) pause();
    kill(child, SIGSEGV);
    wait(NULL);
}

static void step(void) { sink++; }
static void long_step(void) { for (int turn = 0; turn < 300000; turn++) sink++; }
static void spin(void) { for (;;) step(); }
static void spin_slowly(void) { for (;;) long_step(); }
static void doze(void) { for (;;) { step(); usleep(10); } }
static void say(void) { puts("still here, and with quite a lot to say about it"); }
static void chatter(void) { for (;;) say(); }
static void read_clock(void) { clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0}); }
static void poll_clock(void) { for (;;) read_clock(); }
static void await_events(void) { epoll_wait(epoll_create(1), &(struct epoll_event){0}, 1, -1); }
static void deadlock(void) { pthread_mutex_lock(&lock); pthread_mutex_lock(&lock); }
static void stop_self(void) { raise(SIGSTOP); }

static void take(size_t bytes) { memset(malloc(bytes), 1, bytes); }
static void hoard(void) { for (int turn = 0; turn < 4096; turn++) take(1 << 18); }

static void run_code(const char *code, size_t length) {
    void *memory = mmap(NULL, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ((void (*)(void (*)(void)))memcpy(memory, code, length))(fault);
    sink++;
}

int main(void) {
    scanf("%63s", how);
    if (is("fault")) fault();
    if (is("handler")) { signal(SIGSEGV, leave); fault(); }
    if (is("handler-exit")) { handle(SIGSEGV, leave_well); fault(); }
    if (is("handler-thread")) { signal(SIGSEGV, leave); in_thread(fault); }
    if (is("handler-child")) { signal(SIGSEGV, leave); in_child(fault); }
    if (is("handler-overflow")) { handle(SIGSEGV, leave); overflow(); }
    if (is("handler-of-abort")) { signal(SIGABRT, leave); give_up(); }
    if (is("handler-aborts")) { handle(SIGSEGV, abort_too); fault(); }
    if (is("handler-raises")) { handle(SIGSEGV, raise_again); fault(); }
    if (is("child")) { in_child(fault); return 1; }
    if (is("child-aborts")) in_child(give_up);
    if (is("child-killed")) kill_child();
    if (is("probe")) { probe(); exit_from_below(); }
    if (is("probe-then-alarm")) { probe(); signal(SIGALRM, leave); raise(SIGALRM); }
    if (is("probe-then-abort")) { probe(); in_thread(give_up); }
    if (is("barrier")) barrier();
    if (is("spin")) spin();
    if (is("spin-slowly")) spin_slowly();
    if (is("spin-thread")) in_thread(spin);
    if (is("doze")) doze();
    if (is("doze-child")) in_child(doze);
    if (is("chatter")) chatter();
    if (is("clock")) poll_clock();
    if (is("events-child")) in_child(await_events);
    if (is("deadlock")) in_thread(deadlock);
    if (is("stop")) stop_self();
    if (is("hoard")) hoard();
    if (is("hoard-thread")) in_thread(hoard);
    if (is("spike")) take(12 << 20);
    /* x86-64: ud2; then with a frame; then with a large frame, and a call of its argument */
    if (is("generated")) run_code("\x0f\x0b", 2);
    if (is("generated-frame")) run_code("\x55\x48\x89\xe5\x53\x0f\x0b", 7);
    if (is("generated-calls")) run_code("\x48\x81\xec\x08\x08\0\0\xff\xd7", 9);
    return 0;
}
