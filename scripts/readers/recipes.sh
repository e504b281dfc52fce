#!/usr/bin/env bash
# How scripts/coverage builds each reader. A recipe starts in an empty folder, with the
# instrumenting compilers in $CC and $CXX and their flags in $CFLAGS, and leaves its programs in $out.
: "${out:?}" "${drivers:?}" "${build_type:?}"

# Runs a command with the ordinary compilers, which get through feature tests much faster.
plain() { CC=cc CXX=c++ CFLAGS=-w CXXFLAGS=-w "$@"; }
make_instrumented() { make CC="$CC" CXX="$CXX" CFLAGS="$CFLAGS" "$@"; }

# program NAME ARGUMENT...: compiles and links in one step.
program() {
    local flags
    read -ra flags <<<"$CFLAGS"
    "$CC" "${flags[@]}" -o "$out/$1" "${@:2}" -lm
}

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

recipe_libxml2() {
    unpack libxml2
    autoreconf -fi
    ./configure --disable-shared --without-{python,http,ftp,lzma,zlib,icu}
    make xmllint
    cp xmllint "$out"
}

recipe_tidy() {
    unpack tidy-html5
    cmake -B b -DBUILD_SHARED_LIB=OFF -DCMAKE_BUILD_TYPE="$build_type"
    make -C b tidy
    cp b/tidy "$out"
}

recipe_lua() {
    unpack lua5.4
    cd src || return
    echo '#define DEB_HOST_MULTIARCH "x86_64-linux-gnu"' >lua5.4-deb-multiarch.h
    rm luac.c
    program lua -DLUA_USE_POSIX ./*.c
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

recipe_libsvgtiny() {
    netsurf_libraries libwapcaplet libparserutils libdom libsvgtiny
    program read-svg -Iprefix/include "$drivers/svg.c" prefix/lib/lib{svgtiny,dom,wapcaplet,parserutils}.a -lexpat
}

recipe_libcss() {
    netsurf_libraries libwapcaplet libparserutils libcss
    program read-css -Iprefix/include "$drivers/css.c" prefix/lib/lib{css,wapcaplet,parserutils}.a
}

recipe_libsndfile() {
    unpack libsndfile
    cmake -B b -D{BUILD_{PROGRAMS,EXAMPLES,TESTING,SHARED_LIBS},ENABLE_{EXTERNAL_LIBS,MPEG,CPACK}}=OFF
    make -C b sndfile
    program read-wav -Iinclude -Ib/include "$drivers/wav.c" b/libsndfile.a
}

recipe_libvorbis() {
    (unpack libogg && plain cmake -B b)
    unpack libvorbis
    program read-ogg -Iinclude -Ilib -I../libogg/{,b/}include "$drivers/ogg.c" ../libogg/src/{bitwise,framing}.c \
        lib/{analysis,bitrate,block,codebook,envelope,floor0,floor1,info,lookup,lpc,lsp,mapping0}.c \
        lib/{mdct,psy,registry,res0,sharedbook,smallft,synthesis,vorbisfile,window}.c
}

recipe_midicsv() {
    unpack midicsv
    program midicsv midicsv.c midio.c getopt.c
}

recipe_freetype() {
    unpack freetype
    printf 'FT_USE_MODULE(%s)\n' 'FT_Driver_ClassRec, tt_driver_class' \
        'FT_Module_Class, '{psnames,sfnt}_module_class 'FT_Renderer_Class, ft_smooth_renderer_class' \
        >include/freetype/config/ftmodule.h
    program read-ttf -Iinclude -DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTION_SYSTEM_ZLIB "$drivers/ttf.c" \
        src/base/ft{system,init,debug,base,bitmap,mm}.c src/gzip/ftgzip.c \
        src/{truetype/truetype,sfnt/sfnt,psnames/psnames,smooth/smooth}.c -lz
}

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

# Debian's patches leave generated files older than their sources, which would start automake.
touch_generated() { find . -type f -exec touch -r configure {} +; }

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

recipe_mbedtls() {
    unpack mbedtls
    make_instrumented -C library libmbedcrypto.a libmbedx509.a
    program read-pki -Iinclude "$drivers/pki.c" library/libmbed{x509,crypto}.a
}

recipe_jansson() {
    unpack jansson
    plain cmake -B b -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
    program read-json -DHAVE_CONFIG_H -Ib/{,private_}include "$drivers/json.c" src/*.c
}

recipe_sqlite() {
    needs tcl
    unpack sqlite3
    plain ./configure --disable-tcl
    plain make sqlite3.c
    program read-sql -I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION "$drivers/sql.c" sqlite3.c
}

recipe_graphviz() {
    needs bison flex
    unpack graphviz
    cd lib/cgraph || return
    printf '#define HAVE_%s 1\n' UNISTD_H STDINT_H INTPTR_T STRCASECMP >config.h
    bison -Wno-yacc -y -d -o grammar.c grammar.y
    flex -i -o scan.c scan.l
    sed -i s/yy/aag/g scan.c grammar.[ch]
    program read-dot -I. -I../cdt -DPACKAGE_VERSION='""' "$drivers/dot.c" ../cdt/dt*.c \
        {agerror,agxbuf,apply,attr,edge,flatten,grammar,graph,id,imap,io,mem}.c \
        {node,obj,pend,rec,refstr,scan,subg,utils,write}.c
}

recipe_pcre2() {
    unpack pcre2
    cd src || return
    cp config.h.generic config.h
    cp pcre2.h.generic pcre2.h
    cp pcre2_chartables.c.dist pcre2_chartables.c
    program read-regex -I. -DHAVE_CONFIG_H -DSUPPORT_UNICODE -DPCRE2_CODE_UNIT_WIDTH=8 "$drivers/regex.c" \
        pcre2_{auto_possess,chartables,compile,context,extuni,find_bracket,match,match_data}.c \
        pcre2_{newline,ord2utf,script_run,string_utils,study,tables,ucd,valid_utf,xclass}.c
}

recipe_unrtf() {
    unpack unrtf
    plain autoreconf -fi
    plain ./configure --disable-dependency-tracking
    make_instrumented -C src pkgdatadir="$PWD/outputs"
    cp src/unrtf "$out"
}

recipe_epstool() {
    unpack epstool
    program read-dsc -Isrc "$drivers/dsc.c" src/dscparse.c
}

recipe_bash() {
    needs bison
    unpack bash
    plain ./configure --without-bash-malloc --disable-{nls,readline,history,bang-history,net-redirections}
    make_instrumented bash CC_FOR_BUILD=cc CFLAGS_FOR_BUILD= LDFLAGS_FOR_BUILD=
    cp bash "$out"
}

recipe_dumpasn1() {
    unpack dumpasn1
    program dumpasn1 dumpasn1.c
}

recipe_taglib() {
    needs libutfcpp-dev
    unpack taglib
    plain cmake -B b -DBUILD_{BINDINGS,TESTING,SHARED_LIBS}=OFF
    local includes
    mapfile -t includes < <(find b taglib /usr/include/utf8cpp -type d -printf '-I%p\n')
    # Leaves out the other containers, which are most of the library, and which an MP3 never calls.
    CC=$CXX program read-id3 -DHAVE_CONFIG_H "${includes[@]}" "$drivers/id3.cpp" \
        taglib/{toolkit,mpeg{,/id3v1,/id3v2{,/frames}}}/*.cpp taglib/ape/ape{tag,footer,item}.cpp \
        taglib/{tag,tagunion,tagutils,audioproperties}.cpp -lz -Wl,--unresolved-symbols=ignore-all
}

recipe_libical() {
    unpack_upstream libical3
    cmake -B b -DSTATIC_ONLY=ON -D{WITH_CXX_BINDINGS,ICAL_GLIB,ICAL_BUILD_DOCS,LIBICAL_BUILD_TESTING}=OFF \
        -DCMAKE_DISABLE_FIND_PACKAGE_{ICU,BerkeleyDB}=ON
    make -C b ical
    program read-ical -Ib/src{,/libical} -Isrc/libical "$drivers/ical.c" b/lib/libical.a -lpthread
}

recipe_mupdf() {
    needs libfreetype-dev libjpeg-dev libjbig2dec0-dev libopenjp2-7-dev libharfbuzz-dev libgumbo-dev fonts-urw-base35
    unpack mupdf
    # Debian strips the fourteen standard fonts. FreeType reads OpenType under their names as well.
    local font fonts=/usr/share/fonts/opentype/urw-base35
    for font in "$fonts"/{Nimbus{MonoPS,Roman,Sans}-*,StandardSymbolsPS}.otf; do
        cp "$font" "resources/fonts/urw/$(basename "$font" .otf).cff"
    done
    cp "$fonts/D050000L.otf" resources/fonts/urw/Dingbats.cff
    local without=(-DFZ_ENABLE_{XPS,SVG,CBZ,IMG,HTML,EPUB,JS,ICC,OCR_OUTPUT,DOCX_OUTPUT,ODT_OUTPUT}"=0")
    make build=debug CC="$CC" CXX="$CXX" USE_SYSTEM_{LIBS,MUJS,LCMS2}=yes HAVE_LIBCRYPTO=no \
        XCFLAGS="$CFLAGS ${without[*]} -DTOFU -DTOFU_CJK -DNO_CJK" build/debug/libmupdf.a
    program read-pdf -Iinclude "$drivers/pdf.c" build/debug/libmupdf.a -l{freetype,jpeg,jbig2dec,openjp2,gumbo,z}
}

recipe_duktape() {
    unpack duktape
    program read-js -Isrc "$drivers/js.c" src/duktape.c
}

recipe_cpython() {
    unpack python3.11
    plain ./configure --without-{ensurepip,doc-strings} --disable-test-modules OPT=-DNDEBUG
    make CC="$CC" EXTRA_CFLAGS="$CFLAGS" LDFLAGS="$CFLAGS" libpython3.11.a
    program read-python -I. -IInclude -DLIBRARY="L\"$PWD/Lib\"" "$drivers/python.c" libpython3.11.a
}

recipe_ecl() {
    needs libgmp-dev libgc-dev libffi-dev
    unpack ecl
    autoreconf -fi src
    mkdir build
    cd build || return
    plain ../src/configure --disable-{shared,manual,threads} --enable-{boehm,gmp}=system --with-{dffi,tcp}=no
    make ecl_min CC="$CC $CFLAGS" TRUE_CC="$CC $CFLAGS"
    # Beside a main of its own, this holds the stand-ins for the part of ECL that is written in Lisp.
    objcopy --localize-symbol=main cinit.o
    program read-lisp -I. "$drivers/lisp.c" cinit.o c/all_symbols.o libeclmin.a -lgmp -lgc
}

recipe_glslang() {
    needs python3
    unpack glslang
    cmake -B b -DENABLE_{HLSL,OPT,GLSLANG_BINARIES,SPVREMAPPER,CTEST}=OFF -DBUILD_EXTERNAL=OFF
    make -C b glslang
    CC=$CXX program read-glsl -I. "$drivers/glsl.cpp" StandAlone/ResourceLimits.cpp \
        b/glslang/lib{glslang,MachineIndependent,GenericCodeGen}.a b/OGLCompilersDLL/*.a b/glslang/OSDependent/Unix/*.a
}

recipe_libyaml() {
    unpack libyaml
    program read-yaml -Iinclude -DYAML_VERSION_{MAJOR,MINOR,PATCH}=0 -DYAML_VERSION_STRING='""' \
        "$drivers/yaml.c" src/*.c
}

recipe_cmark() {
    unpack cmark
    cmake -B b -DCMARK_{SHARED,TESTS}=OFF -DCMAKE_BUILD_TYPE="$build_type"
    make -C b cmark_exe
    cp b/src/cmark "$out"
}
