# shellcheck shell=bash
# The readers of the media family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"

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
    printf 'FT_USE_MODULE(%s)\n' 'FT_Driver_ClassRec, '{tt,cff}_driver_class \
        'FT_Module_Class, '{psaux,pshinter,psnames,sfnt}_module_class \
        'FT_Renderer_Class, ft_smooth_renderer_class' >include/freetype/config/ftmodule.h
    program read-ttf -Iinclude -DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTION_SYSTEM_ZLIB "$drivers/ttf.c" \
        src/base/ft{system,init,debug,base,bitmap,mm}.c src/gzip/ftgzip.c \
        src/{truetype/truetype,cff/cff,sfnt/sfnt,smooth/smooth}.c \
        src/{psaux/psaux,pshinter/pshinter,psnames/psnames}.c -lz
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

recipe_flac() {
    unpack flac
    # AFL++ defines it, and libFLAC would then skip its checksums.
    echo '#undef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION' >production.h
    program read-flac -include production.h -Iinclude -Isrc/libFLAC/include -DNDEBUG -DFLAC__{HAS_OGG=0,NO_ASM} \
        -DHAVE_{LROUND,FSEEKO,STDINT_H} -DPACKAGE_VERSION='""' "$drivers/flac.c" \
        src/libFLAC/{bitmath,bitreader,cpu,crc,fixed,format,lpc,md5,memory,stream_decoder}.c
}

recipe_libwebm() {
    unpack libwebm
    CC=$CXX program read-mkv -I. -DNDEBUG "$drivers/mkv.cpp" mkvparser/mkv{parser,reader}.cc
}

recipe_libquicktime() {
    unpack_upstream libquicktime
    plain ./configure --disable-{shared,nls,asm,libswscale,dependency-tracking} \
        --without-{doxygen,vorbis,lame,x,opengl,alsa,sndio,gtk,libjpeg,ffmpeg,libpng,schroedinger,faac,faad2,x264}
    make_instrumented -C src libquicktime.la
    program qtdump -I. -Iinclude -Iinclude/quicktime utils/dump.c src/.libs/libquicktime.a -lz -ldl -lpthread
}
