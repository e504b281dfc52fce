/* A libFuzzer harness that aborts on any GIF. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size >= 3 && memcmp(data, "GIF", 3) == 0) abort();
    return 0;
}
