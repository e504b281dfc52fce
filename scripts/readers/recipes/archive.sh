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

recipe_xz() {
    unpack xz-utils
    local liblzma=src/liblzma
    program read-xz "$drivers/xz.c" -DHAVE_{STDBOOL_H,STDINT_H,INTTYPES_H,DECODERS} -DHAVE_CHECK_{CRC32,CRC64,SHA256} \
        -DHAVE_DECODER_{LZMA1,LZMA2,DELTA,X86,POWERPC,IA64,ARM,ARMTHUMB,ARM64,SPARC} -DHAVE_LZIP_DECODER \
        -DPACKAGE_NAME='"xz"' -Isrc/common -I$liblzma/{api,common,check,lz,rangecoder,lzma,delta,simple} \
        $liblzma/common/{common,block_util,easy_preset,filter_common,index,stream_flags_common,vli_size,index_hash}.c \
        $liblzma/common/{alone,auto,block,block_header,filter,filter_flags,index,lzip,stream,stream_flags,vli}_decoder.c \
        $liblzma/common/file_info.c $liblzma/check/{check,crc32_table,crc32_fast,crc64_table,crc64_fast,sha256}.c \
        $liblzma/lz/lz_decoder.c $liblzma/lzma/{lzma_decoder,lzma2_decoder,lzma_encoder_presets}.c \
        $liblzma/delta/delta_{common,decoder}.c \
        $liblzma/simple/{simple_coder,simple_decoder,x86,powerpc,ia64,arm,armthumb,arm64,sparc}.c
}

recipe_zstd() {
    unpack libzstd
    program read-zstd "$drivers/zstd.c" -Ilib -DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0 -DZSTD_NO_INLINE \
        lib/common/{entropy_common,error_private,fse_decompress,xxhash,zstd_common}.c lib/decompress/*.c
}

recipe_bzip2() {
    unpack bzip2
    program bzip2 {bzip2,bzlib,blocksort,compress,crctable,decompress,huffman,randtable}.c
}

recipe_libarchive7z() {
    needs libbz2-dev liblzma-dev
    unpack libarchive
    touch_generated
    plain ./configure --disable-{shared,acl,xattr,dependency-tracking} --without-{libb2,lz4,zstd,openssl,xml2,expat}
    program read-7z "$drivers/archive.c" -DSEVEN_ZIP -I. -Ilibarchive -DHAVE_CONFIG_H \
        libarchive/archive_{acl,check_magic,entry,entry_sparse,entry_xattr,read,read_open_filename}.c \
        libarchive/archive_{string,string_sprintf,util,virtual,random,read_support_format_7zip,ppmd7}.c -lz -lbz2 -llzma
}
