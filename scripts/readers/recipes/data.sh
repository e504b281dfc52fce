# shellcheck shell=bash
# The readers of the data family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"

recipe_libyaml() {
    unpack libyaml
    program read-yaml -Iinclude -DYAML_VERSION_{MAJOR,MINOR,PATCH}=0 -DYAML_VERSION_STRING='""' \
        "$drivers/yaml.c" src/*.c
}
