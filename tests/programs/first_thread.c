/* Succeeds only if libc and the kernel agree on the id of the first thread. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static pthread_t first;

static void *wake_and_join(void *unused) {
    exit(pthread_kill(first, SIGUSR1) || pthread_join(first, NULL));
}

int main(void) {
    sigset_t set;
    int signal;
    pthread_t second;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    first = pthread_self();
    if (pthread_create(&second, NULL, wake_and_join, NULL) || sigwait(&set, &signal)) return 1;
    pthread_exit(NULL);
}
