// Unpacks each object with msgpack-c, and then prints it and packs it again.
#include <msgpack.h>

#include "input.h"

int main(int argc, char **argv) {
    size_t size, offset = 0;
    const char *bytes = read_input(argv[1], &size);
    msgpack_unpacked unpacked;
    msgpack_sbuffer buffer;
    msgpack_packer packer;
    msgpack_unpacked_init(&unpacked);
    msgpack_sbuffer_init(&buffer);
    msgpack_packer_init(&packer, &buffer, msgpack_sbuffer_write);
    while (offset < size) {
        if (msgpack_unpack_next(&unpacked, bytes, size, &offset) != MSGPACK_UNPACK_SUCCESS) return 1;
        msgpack_timestamp time;
        msgpack_object_to_timestamp(&unpacked.data, &time);
        msgpack_object_print(stdout, unpacked.data);
        msgpack_pack_object(&packer, unpacked.data);
    }
}
