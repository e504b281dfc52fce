# shellcheck shell=bash
# The readers of the binary family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}" "${work:?}"

# Only readelf's own sources, which need no library of binutils but libiberty.
recipe_readelf() {
    needs binutils-dev libiberty-dev libzstd-dev
    download --tar-only binutils
    local archives=(binutils_*.orig.tar.?z)
    tar -xf "${archives[-1]}" -C "$work" --strip-components=1 --wildcards '*/binutils/*.[ch]' '*/include' '*/bfd/*.h'
    cd "$work/binutils" || return
    printf '#define %s 1\n' _GNU_SOURCE HAVE_{ZSTD,FCNTL_H,UNISTD_H,STRINGS_H,SYS_{STAT,TYPES}_H,MBSTATE_T,FSEEKO} \
        HAVE_DECL_{ASPRINTF,BASENAME,ENVIRON,GETOPT,STPCPY,STRNLEN} >config.h
    printf '#define %s ""\n' PACKAGE LOCALEDIR REPORT_BUGS_TO BFD_VERSION_STRING >bfdver.h
    program readelf -I. -I../include -I../bfd -include config.h -include bfdver.h -DDEFAULT_FOR_FOLLOW_LINKS=0 \
        {readelf,dwarf,elfcomm,unwind-ia64,demanguse,version}.c -l{iberty,sframe,z,zstd}
}

recipe_wabt() {
    unpack_upstream wabt
    sed -E -e 's/#cmakedefine01 (.*(MSVC|GNU|WIN32.*|ENDIAN))$/#define \1 0/' -e 's/#cmakedefine01 (.*)/#define \1 1/' \
        -e 's/#cmakedefine (.*STRING)/#define \1/' -e '/#cmakedefine/d' -e 's/@SIZEOF_SIZE_T@/8/' src/config.h.in >include/wabt/config.h
    # As one unit, so that the headers are compiled once.
    printf '#include "src/%s.cc"\n' binary{,-reader{,-ir,-logging}} {,shared-}validator type-checker expr-visitor \
        ir opcode leb128 utf8 common feature stream binding-hash option-parser >library.cc
    program opcodes.o -c -Iinclude src/opcode-code-table.c
    CC=$CXX program read-wasm -std=c++17 -Iinclude -include library.cc "$drivers/wasm.cpp" "$out/opcodes.o"
    rm "$out/opcodes.o"
}

recipe_tcpdump() {
    needs flex bison libpcap0.8-dev
    (
        unpack_upstream libpcap
        plain ./configure --with-pcap=null --disable-{shared,dbus,rdma,usb,bluetooth,netmap} --without-libnl
        make_instrumented libpcap.a
    )
    unpack_upstream tcpdump
    # Feature tests cannot link with the instrumented library, so they use Debian's.
    plain ./configure --disable-local-libpcap --without-{crypto,cap-ng,smi}
    make_instrumented tcpdump LIBS=../libpcap/libpcap.a
    cp tcpdump "$out"
}
