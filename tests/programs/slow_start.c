/* Takes long to start, and then aborts on a file that has an escape.
   Usage: slow_start HABIT LOG [FILE]. Each start adds a byte to LOG. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char text[1 << 20];

int main(int count, char **words) {
    const char *habit = words[1];
    int log = open(words[2], O_WRONLY | O_APPEND | O_CREAT, 0600);
    write(log, ".", 1);
    if (strcmp(habit, "writes")) close(log);
    if (!strcmp(habit, "alarm")) alarm(1000);
    int own = open(words[0], O_RDONLY);
    usleep(30000);

    struct stat status;
    count > 3 ? stat(words[3], &status) : fstat(0, &status);
    FILE *file = count > 3 ? fopen(words[3], "rb") : stdin;
    size_t length = fread(text, 1, sizeof text - 1, file);
    /* Each run must see its own file's size, and its other file from the start. */
    char magic[4];
    if (length != status.st_size || read(own, magic, 4) != 4 || memcmp(magic, "\177ELF", 4)) return 9;
    if (strstr(text, "\\u")) abort();
    return 0;
}
