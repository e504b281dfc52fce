# shellcheck shell=bash
# The readers of the data family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"

recipe_libyaml() {
    unpack libyaml
    program read-yaml -Iinclude -DYAML_VERSION_{MAJOR,MINOR,PATCH}=0 -DYAML_VERSION_STRING='""' \
        "$drivers/yaml.c" src/*.c
}

recipe_tomlplusplus() {
    needs libtomlplusplus-dev
    # Through a link, since code in the system's folders gets no line counters.
    ln -s /usr/include/toml++ .
    CC=$CXX program read-toml -std=c++17 -I. "$drivers/toml.cpp"
}

recipe_libcsv() {
    unpack libcsv
    program read-csv -I. "$drivers/csv.c" libcsv.c
}

# From the source archive on PyPI, in the version of Debian's Python package.
recipe_cbor2() {
    needs libpython3-dev python3-{cbor2,pip,setuptools-scm,wheel}
    /usr/bin/python3 -m pip download --no-deps --no-build-isolation --no-binary cbor2 cbor2==5.4.6
    tar -xf cbor2-5.4.6.tar.gz --strip-components=1
    local python
    read -ra python < <(pkg-config --cflags --libs python3-embed)
    program read-cbor "$drivers/cbor.c" source/*.c "${python[@]}"
}

recipe_msgpack() {
    unpack msgpack-c
    plain cmake -B b -DMSGPACK_BUILD_{EXAMPLES,TESTS}=OFF
    program read-msgpack -I{include,b/include,b/include/msgpack} "$drivers/msgpack.c" src/*.c
}
