/* A correct program that leans on all that glibc's allocator promises, and prints "kept" if it holds. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

static volatile size_t huge = SIZE_MAX;

static int is_aligned(void *block, size_t to) { return block && (uintptr_t)block % to == 0; }

static void requests(void) {
    char *empty = malloc(0), *other = malloc(0);
    assert(empty && other && empty != other);
    free(empty), free(other), free(NULL);
    assert(!malloc_usable_size(NULL));

    size_t sizes[] = {huge, huge - 4096, huge / 2, huge / 1024};
    for (int i = 0; i < 4; i++) {
        errno = 0;
        assert(!malloc(sizes[i]) && errno == ENOMEM);
    }
    errno = 0;
    assert(!calloc(huge / 2 + 2, 2) && errno == ENOMEM && !reallocarray(NULL, huge / 2 + 2, 2));

    char *block = strdup("text");
    assert(!realloc(block, huge) && !strcmp(block, "text"));
    for (size_t size = 5; size < 400 << 20; size *= 9) {
        block = realloc(block, size);
        assert(is_aligned(block, 16) && !strcmp(block, "text"));
        block[size - 1] = 0;
    }
    block = realloc(block, 2);
    assert(block[1] == 'e' && !realloc(block, 0));

    errno = EDOM;
    free(malloc(3));
    assert(errno == EDOM);

    void *aligned = NULL;
    assert(posix_memalign(&aligned, 24, 8) == EINVAL && posix_memalign(&aligned, 4, 8) == EINVAL);
    for (size_t to = 8; to <= 1 << 16; to *= 2) {
        assert(!posix_memalign(&aligned, to, 100) && is_aligned(aligned, to));
        void *all[] = {aligned, memalign(to, 100), aligned_alloc(to, 2 * to)};
        for (int i = 0; i < 3; i++) {
            assert(is_aligned(all[i], to));
            free(memset(all[i], 1, malloc_usable_size(all[i])));
        }
    }
    assert(is_aligned(valloc(1), 4096) && is_aligned(memset(pvalloc(1), 1, 4096), 4096));
}

/* These functions read whole vectors. */
static void strings(void) {
    for (size_t size = 1; size < 140; size++) {
        char *text = calloc(size, 1), *copy = malloc(size);
        assert(is_aligned(text, 16) && !text[size - 1] && malloc_usable_size(text) >= size);
        memset(text, 'a', size - 1);
        for (char *rest = text; rest < text + size; rest++) {
            size_t left = text + size - rest;
            assert(strlen(rest) == left - 1 && strnlen(rest, 999) == left - 1);
            assert(!strchr(rest, 'b') && !strrchr(rest, 'b') && !strstr(rest, "ab"));
            assert(!memchr(rest, 'b', left) && !memrchr(rest, 'b', left) && !strpbrk(rest, "bc"));
            char *end = strcpy(copy + size - left, rest);
            assert(!strcmp(end, rest) && !strncasecmp(end, rest, 999) && !memcmp(end, rest, left));
            assert(strspn(rest, "ab") == left - 1);
        }
        wchar_t *wide = calloc(size, sizeof *wide);
        assert(wcslen(wmemset(wide, L'a', size - 1)) == size - 1);
        free(text), free(copy), free(wide);
    }
}

static sigjmp_buf recovery;
static char *page;

static void recover(int signal) { siglongjmp(recovery, signal); }

static void open_page(int signal, siginfo_t *details, void *context) {
    assert(details->si_addr == page);
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

static void handlers(void) {
    assert(signal(SIGSEGV, recover) == SIG_DFL);
    if (!sigsetjmp(recovery, 1)) *(volatile int *)8 = 1;
    if (!sigsetjmp(recovery, 1)) raise(SIGSEGV), abort();

    struct sigaction once = {.sa_sigaction = open_page, .sa_flags = SA_SIGINFO | SA_RESETHAND}, old;
    assert(!sigaction(SIGSEGV, &once, &old) && old.sa_handler == recover);
    assert(!(old.sa_flags & SA_SIGINFO));
    mprotect(page = valloc(4096), 4096, PROT_NONE);
    *(volatile char *)page = 1;
    assert(!sigaction(SIGSEGV, NULL, &old) && old.sa_handler == SIG_DFL);
}

static void *churn(void *shared) {
    for (int i = 0;; i++) {
        char *block = memset(malloc(i % 99 + 1), 1, i % 99 + 1);
        free(__atomic_exchange_n((char **)shared, block, __ATOMIC_SEQ_CST));
    }
}

/* The threads go on while the process forks, and while it exits. */
static void threads(void) {
    static char *shared;
    pthread_t thread;
    for (int i = 0; i < 3; i++) assert(!pthread_create(&thread, NULL, churn, &shared));
    for (int i = 0, status; i < 3; i++) {
        if (!fork()) free(malloc(9)), _exit(0);
        assert(wait(&status) > 0 && !status);
    }
}

int main(void) {
    requests();
    strings();
    handlers();
    threads();
    return puts("kept") < 0;
}
