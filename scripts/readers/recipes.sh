#!/usr/bin/env bash
# How scripts/coverage builds each reader. A recipe starts in an empty folder, with the
# instrumenting compilers in $CC and $CXX and their flags in $CFLAGS, and leaves its programs in $out.
# The recipes are in recipes/, a file for each family of formats. This file has what they share.
: "${out:?}"

# Runs a command with the ordinary compilers, which get through feature tests much faster.
plain() { CC=cc CXX=c++ CFLAGS=-w CXXFLAGS=-w "$@"; }
make_instrumented() { make CC="$CC" CXX="$CXX" CFLAGS="$CFLAGS" "$@"; }

# program NAME ARGUMENT...: compiles and links in one step.
program() {
    local flags
    read -ra flags <<<"$CFLAGS"
    "$CC" "${flags[@]}" -o "$out/$1" "${@:2}" -lm
}

# netsurf_libraries NAME...: installs these of NetSurf's libraries, in order, into ./prefix.
netsurf_libraries() {
    needs gperf libexpat1-dev
    unpack netsurf
    local library
    for library in buildsystem "$@"; do
        PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig make -C "$library" install PREFIX="$PWD/prefix" \
            CC="$CC" AR=ar BUILD_CC=cc OPTCFLAGS=-DNDEBUG WITH_HUBBUB_BINDING=no
    done
}

# Debian's patches leave generated files older than their sources, which would start automake.
touch_generated() { find . -type f -exec touch -r configure {} +; }

for family in "$(dirname "${BASH_SOURCE[0]}")"/recipes/*.sh; do
    # shellcheck disable=SC1090 # Each is linted by itself.
    source "$family"
done
