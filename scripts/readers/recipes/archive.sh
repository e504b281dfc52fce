# shellcheck shell=bash
# The readers of the archive family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"

recipe_unzip() {
    needs libbz2-dev
    unpack unzip
    make -f unix/Makefile unzip CC="$CC" LD="$CC $CFLAGS" L_BZ2=-lbz2 \
        CF="$CFLAGS -I. -DUNIX -DLARGE_FILE_SUPPORT -DNO_LCHMOD -DUNICODE_SUPPORT -DUNICODE_WCHAR \
        -DUTF8_MAYBE_NATIVE -DUSE_BZIP2 -D_FILE_OFFSET_BITS=64"
    cp unzip "$out"
}

recipe_gzip() {
    unpack gzip
    touch_generated
    plain ./configure --disable-dependency-tracking
    plain make -C lib
    make_instrumented version.h
    make_instrumented gzip
    cp gzip "$out"
}

recipe_libarchive() {
    (
        unpack libxml2
        plain autoreconf -fi
        plain ./configure --disable-shared --with-minimum --with-{tree,sax1,push} --without-{lzma,zlib}
        make_instrumented libxml2.la
    )
    unpack libarchive
    touch_generated
    plain ./configure --disable-{shared,acl,xattr,dependency-tracking} \
        --without-{bz2lib,libb2,lz4,zstd,lzma,openssl,xml2,expat}
    local library=(-I. -Ilibarchive -DHAVE_CONFIG_H
        libarchive/archive_{acl,check_magic,entry,entry_sparse,entry_xattr,read,read_open_filename}.c
        libarchive/archive_{string,string_sprintf,util,virtual,random}.c)
    program read-archive "$drivers/archive.c" "${library[@]}" libarchive/archive_read_support_format_{tar,cpio}.c
    program read-office "$drivers/office.c" "${library[@]}" -I../libxml2/include \
        libarchive/archive_{read_support_format_zip,cryptor,hmac,ppmd8,rb,read_add_passphrase}.c \
        ../libxml2/.libs/libxml2.a -lz
}
