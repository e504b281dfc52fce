// Parses and describes certificates or a revocation list, in DER or PEM, with Mbed TLS.
#include "input.h"
#include <mbedtls/x509_crl.h>
#include <mbedtls/x509_crt.h>
#include <string.h>

static char text[1 << 16];

static int certificates(const unsigned char *bytes, size_t size) {
    mbedtls_x509_crt chain;
    mbedtls_x509_crt_init(&chain);
    if (mbedtls_x509_crt_parse(&chain, bytes, size) < 0) return 1;
    for (mbedtls_x509_crt *link = &chain; link; link = link->next) mbedtls_x509_crt_info(text, sizeof text, "", link);
    return 0;
}

static int revocations(const unsigned char *bytes, size_t size) {
    mbedtls_x509_crl list;
    mbedtls_x509_crl_init(&list);
    if (mbedtls_x509_crl_parse(&list, bytes, size)) return 1;
    return mbedtls_x509_crl_info(text, sizeof text, "", &list) < 0;
}

int main(int argc, char **argv) {
    size_t size;
    char *bytes = read_input(argv[2], &size);
    // Mbed TLS takes PEM only with its final NUL.
    if (strstr(bytes, "-----BEGIN")) size++;
    return (strcmp(argv[1], "certificate") ? revocations : certificates)((unsigned char *)bytes, size);
}
