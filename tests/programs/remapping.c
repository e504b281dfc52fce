/* Aborts if its address space is not that of a fresh process. Then, on about half of all inputs,
 * it changes the address space in the way that its first argument names. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/membarrier.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS, WRITABLE = PROT_READ | PROT_WRITE };

/* The filter compares addresses in halves, so `sealed` starts at a multiple of 4 GiB. */
static char *const sealed = (char *)0x200100000000;
static char *guard;

__attribute__((constructor)) static void before_main(void) {
    guard = mmap(NULL, PAGE, PROT_NONE, ANONYMOUS, -1, 0);
    assert(mmap(sealed, PAGE, WRITABLE, ANONYMOUS, -1, 0) == sealed);
    *sealed = 7;
    mprotect(sealed, PAGE, PROT_READ);
}

static void check(void) {
    char status[8192] = "";
    assert(access(guard, F_OK) != 0 && errno == EFAULT);
    assert(*sealed == 7);
    assert(mmap(NULL, PAGE, WRITABLE, ANONYMOUS, -1, 0) != MAP_FAILED);
    assert(read(open("/proc/self/status", O_RDONLY), status, sizeof status - 1) > 0);
    assert(atoi(strstr(status, "VmLck:") + 6) == 0);
    assert(prctl(PR_GET_DUMPABLE) == 1 && prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0) == 0);
    assert(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0);
    if (fork() == 0) _exit(*sealed);
    int ending;
    assert(wait(&ending) > 0 && WEXITSTATUS(ending) == 7);
}

int main(int count, char **words) {
    struct stat input;
    check();
    assert(fstat(STDIN_FILENO, &input) == 0);
    if (input.st_size % 2) return 0;
    char *spare = mmap(NULL, PAGE, PROT_READ, ANONYMOUS, -1, 0);
#define DEED(name) if (strcmp(words[1], name) == 0)
    DEED("protect") return mprotect(guard, PAGE, PROT_READ);
    DEED("patch") return mprotect(sealed, PAGE, WRITABLE), *sealed = 0, mprotect(sealed, PAGE, PROT_READ);
    DEED("poke") return pwrite(open("/proc/self/mem", O_RDWR), "", 1, (off_t)sealed), 0;
    DEED("map-over") return mmap(sealed - PAGE, 2 * PAGE, PROT_READ, ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED;
    DEED("map-anew") return munmap(sealed, PAGE), mmap(sealed, PAGE, PROT_READ, ANONYMOUS, -1, 0) != sealed;
    DEED("move-over") return mremap(spare, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, sealed) != sealed;
    DEED("drop") return madvise(sealed, PAGE, MADV_DONTNEED);
    DEED("wipe") return madvise(sealed, PAGE, MADV_WIPEONFORK);
    DEED("lock") return mlock(sealed, PAGE);
    DEED("lock-all") return mlockall(MCL_FUTURE);
    DEED("hide") return prctl(PR_SET_DUMPABLE, 0);
    DEED("small-pages") return prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    DEED("barrier") return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0), 0;
    DEED("attach") {
        int id = shmget(IPC_PRIVATE, PAGE, 0600);
        void *attached = shmat(id, sealed, SHM_REMAP | SHM_RDONLY);
        return shmctl(id, IPC_RMID, NULL) || attached != sealed;
    }
    return 1;
}
