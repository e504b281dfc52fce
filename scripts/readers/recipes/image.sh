# shellcheck shell=bash
# The readers of the image family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"

recipe_libpng() {
    unpack libpng1.6
    cmake -B b -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_HARDWARE_OPTIMIZATIONS=OFF
    make -C b png_static
    program pngtest -I. -Ib pngtest.c b/libpng16.a -lz
}

recipe_giflib() {
    unpack giflib
    # Its Makefile would link the tools to the system's uninstrumented library.
    make CC="$CC" OFLAGS="$CFLAGS" libgif.a libutil.a
    program gif2rgb -std=gnu99 gif2rgb.c libutil.a libgif.a
}

recipe_libjpeg() {
    unpack libjpeg-turbo
    cmake -B b -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF -DCMAKE_BUILD_TYPE="$build_type"
    make -C b djpeg-static
    cp b/djpeg-static "$out/djpeg"
}

recipe_netpbm() {
    unpack netpbm-free
    cp config.mk.in config.mk
    printf '%s\n' "CC = $CC" "CFLAGS = $CFLAGS" 'CC_FOR_BUILD = cc' 'LD_FOR_BUILD = cc' \
        'CFLAGS_FOR_BUILD =' 'NETPBMLIBTYPE = unixstatic' 'NETPBMLIBSUFFIX = a' >>config.mk
    make -j1 -C lib/util importinc
    make -j1 -C lib importinc
    make -C lib libnetpbm.a
    local source
    for source in converter/other/bmptopnm converter/ppm/tgatoppm converter/other/pamtopam; do
        program "${source##*/}" -Ilib/importinc{,/netpbm} -Iconverter "$source.c" lib/libnetpbm.a
    done
}

recipe_libnsbmp() {
    unpack netsurf
    program read-ico -Ilibnsbmp/{include,src} "$drivers/ico.c" libnsbmp/src/libnsbmp.c
}

build_libtiff() {
    needs libjpeg-dev
    unpack tiff
    plain autoreconf -fi
    plain ./configure --disable-{shared,cxx,jbig,lerc,lzma,zstd,webp,libdeflate,dependency-tracking}
    make_instrumented -C port
    make_instrumented -C libtiff libtiff.la
}

recipe_libtiff() {
    build_libtiff
    program read-tiff -Ilibtiff "$drivers/tiff.c" libtiff/.libs/libtiff.a -ljpeg -lz
}

recipe_tiffinfo() {
    build_libtiff
    program tiffinfo -Ilibtiff -Iport tools/tiffinfo.c libtiff/.libs/libtiff.a -ljpeg -lz
}

recipe_libwebp() {
    unpack libwebp
    # An empty configuration leaves out the code for particular processors.
    : >src/webp/config.h
    program read-webp -I. -Isrc -DNDEBUG -DHAVE_CONFIG_H "$drivers/webp.c" src/{dec,demux}/*.c \
        src/dsp/{alpha_processing,cpu,dec,dec_clip_tables,filters,lossless,rescaler,upsampling,yuv}.c \
        src/utils/{{bit_reader,color_cache,filters,huffman,quant_levels_dec,random,rescaler,thread}_,}utils.c
}
