# shellcheck shell=bash
# The readers of the pki family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}" "${here:?}"

recipe_mbedtls() {
    unpack mbedtls
    make_instrumented -C library libmbedcrypto.a libmbedx509.a
    sed 's/.*/"&\\n"/' "$here/../../corpus/authorities.pem" >"$drivers/authorities.inc"
    program read-pki -Iinclude "$drivers/pki.c" library/libmbed{x509,crypto}.a
}

recipe_dumpasn1() {
    unpack dumpasn1
    program dumpasn1 dumpasn1.c
}
