// Parses, describes and verifies certificates or a revocation list, in DER or PEM, with Mbed TLS.
#include "input.h"
#include <mbedtls/x509_crl.h>
#include <mbedtls/x509_crt.h>
#include <string.h>

static const unsigned char authorities[] =
#include "authorities.inc"
    ;

static char text[1 << 16];

static int verify(mbedtls_x509_crt *chain, mbedtls_x509_crt *trusted, mbedtls_x509_crl *list) {
    uint32_t flags;
    int failure = mbedtls_x509_crt_verify(chain, trusted, list, "host.invalid", &flags, NULL, NULL);
    mbedtls_x509_crt_verify_info(text, sizeof text, "", flags);
    return failure != 0;
}

// Trusts the last certificate of the chain, and the authorities.
static int certificates(const unsigned char *bytes, size_t size) {
    mbedtls_x509_crt chain, trusted, *last = &chain;
    mbedtls_x509_crt_init(&chain);
    mbedtls_x509_crt_init(&trusted);
    if (mbedtls_x509_crt_parse(&chain, bytes, size) < 0) return 1;
    for (mbedtls_x509_crt *link = &chain; link; link = link->next) mbedtls_x509_crt_info(text, sizeof text, "", last = link);
    mbedtls_x509_crt_parse_der(&trusted, last->raw.p, last->raw.len);
    mbedtls_x509_crt_parse(&trusted, authorities, sizeof authorities);
    return verify(&chain, &trusted, NULL);
}

// Verifies the hosts that the authorities vouch for, with the list.
static int revocations(const unsigned char *bytes, size_t size) {
    mbedtls_x509_crl list;
    mbedtls_x509_crt known;
    mbedtls_x509_crl_init(&list);
    mbedtls_x509_crt_init(&known);
    if (mbedtls_x509_crl_parse(&list, bytes, size)) return 1;
    int failure = mbedtls_x509_crl_info(text, sizeof text, "", &list) < 0;
    mbedtls_x509_crt_parse(&known, authorities, sizeof authorities);
    for (mbedtls_x509_crt *host = &known; host; host = host->next)
        if (!host->ca_istrue) failure |= verify(host, &known, &list);
    return failure;
}

int main(int argc, char **argv) {
    size_t size;
    char *bytes = read_input(argv[2], &size);
    // Mbed TLS takes PEM only with its final NUL.
    if (strstr(bytes, "-----BEGIN")) size++;
    return (strcmp(argv[1], "certificate") ? revocations : certificates)((unsigned char *)bytes, size);
}
