/* Tries the one thing that its arguments name, and exits 0 if it worked, 3 if it was denied. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int connect_to_loopback(int port) {
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address);
}

static int attempt(const char *action, const char *object) {
    if (strcmp(action, "read") == 0) return open(object, O_RDONLY);
    if (strcmp(action, "write") == 0) return open(object, O_WRONLY | O_CREAT, 0666);
    if (strcmp(action, "truncate") == 0) return truncate(object, 0);
    if (strcmp(action, "remove") == 0) return unlink(object);
    if (strcmp(action, "connect") == 0) return connect_to_loopback(atoi(object));
    /* Signal 0 is checked like any other, and does nothing. */
    if (strcmp(action, "signal") == 0) return kill(strcmp(object, "parent") ? atoi(object) : getppid(), 0);
    errno = EINVAL;
    return -1;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    if (attempt(argv[1], argv[2]) >= 0) return 0;
    int denied = errno == EACCES || errno == EPERM;
    perror(argv[1]);
    return denied ? 3 : 1;
}
