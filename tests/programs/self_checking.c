/* Aborts if its code in memory differs from its file: always, or with -DLATE only for an input of
   more than 3,000 bytes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char __executable_start[], etext[];

int main(void) {
    static char bytes[1 << 20];
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
#ifdef LATE
    if (size <= 3000) return size == 0;
#endif
    size = fread(bytes, 1, etext - __executable_start, fopen("/proc/self/exe", "rb"));
    if (memcmp(bytes, __executable_start, size)) abort();
    return 0;
}
