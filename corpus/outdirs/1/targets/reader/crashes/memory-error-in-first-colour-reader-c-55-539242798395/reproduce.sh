#!/bin/sh
# Runs the target on this finding's input, or on the file given, and exits as the target does.
# Expected: SIGSEGV
input=${1:-$(dirname -- "$0")/input.gif}
scratch=$(mktemp -d) || exit 2
trap 'rm -rf -- "$scratch"' EXIT
trap 'exit 130' INT TERM
cp -- "$input" "$scratch"/input.gif || exit 2
cd "$scratch" && ASAN_OPTIONS=abort_on_error=1:disable_coredump=0 MSAN_OPTIONS=abort_on_error=1:disable_coredump=0 TSAN_OPTIONS=abort_on_error=1:disable_coredump=0:halt_on_error=1 UBSAN_OPTIONS=abort_on_error=1:disable_coredump=0:halt_on_error=1:print_stacktrace=1 TMPDIR="$scratch" /srv/project/reader "$scratch"/input.gif < /dev/null
