# shellcheck shell=bash
# The readers of the binary family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"
