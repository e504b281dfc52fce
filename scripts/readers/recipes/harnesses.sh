# shellcheck shell=bash
# The libFuzzer harnesses of scripts/benchmark-libraries. ../recipes.sh says what a recipe does.
: "${out:?}" "${here:?}"

# harness NAME SOURCE ARGUMENT...
harness() {
    clang -g -O2 -w -fsanitize=fuzzer,address -o "$out/fuzz-$1" "$here/../libraries/$2" "${@:3}"
}

recipe_fuzz_libpng() {
    unpack libpng1.6
    cp scripts/pnglibconf.h.prebuilt pnglibconf.h
    rm pngtest.c
    harness libpng png.c -I. png*.c -lz -lm
}

recipe_fuzz_expat() {
    unpack expat
    cd expat || return
    plain cmake -B b
    sed -i "s,^#define XML_DTD$,& 1," b/expat_config.h
    harness expat expat.c -Ib -Ilib lib/xml{parse,role,tok}.c
}
