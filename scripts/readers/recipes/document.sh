# shellcheck shell=bash
# The readers of the document family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"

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
    local without=(-DFZ_ENABLE_{XPS,CBZ,IMG,HTML,EPUB,JS,ICC,OCR_OUTPUT,DOCX_OUTPUT,ODT_OUTPUT}"=0")
    make build=debug CC="$CC" CXX="$CXX" USE_SYSTEM_{LIBS,MUJS,LCMS2}=yes HAVE_LIBCRYPTO=no \
        XCFLAGS="$CFLAGS ${without[*]} -DTOFU -DTOFU_CJK -DNO_CJK" build/debug/libmupdf.a
    local libraries=(build/debug/libmupdf.a -l{freetype,jpeg,jbig2dec,openjp2,gumbo,z})
    program read-pdf -Iinclude "$drivers/pdf.c" "${libraries[@]}"
    program draw-svg -Iinclude "$drivers/draw-svg.c" "${libraries[@]}"
}

recipe_gmime() {
    needs libglib2.0-dev
    unpack gmime
    # Its configure script would have to be generated, with GTK's documentation tools.
    sed -E 's/@GMIME_[A-Z_]+@/3/' gmime/gmime-version.h.in >gmime/gmime-version.h
    rm gmime/{charset-map,gen-table}.c
    local glib
    read -ra glib < <(pkg-config --cflags --libs gio-2.0)
    program read-email -I. -Iutil -D_GNU_SOURCE -DHAVE_FSYNC "$drivers/email.c" {gmime,util}/*.c "${glib[@]}" -lz
}

recipe_gnumeric() {
    needs gnumeric libgoffice-0.10-dev
    unpack_upstream gnumeric
    printf '%s\n' '#include <gnumeric-features.h>' '#define GETTEXT_PACKAGE "gnumeric"' >gnumeric-config.h
    # All but the importer comes from Debian's own build.
    local stock plugin=(/usr/lib/gnumeric/*/plugins/excel)
    read -ra stock < <(pkg-config --cflags --libs libspreadsheet-1.12)
    program read-xlsx -I. -Isrc "$drivers/xlsx.c" plugins/excel/xlsx-{read,utils}.c \
        "${plugin[0]}/excel.so" -Wl,-rpath,"${plugin[0]}" "${stock[@]}"
}

recipe_ghostscript() {
    needs ghostscript lib{freetype,jpeg,png,tiff,lcms2,jbig2dec0,openjp2-7}-dev
    unpack ghostscript
    plain ./configure --with-drivers=PBM --with-system-libtiff --disable-{compile-inits,cups,dbus,fontconfig,gtk,threading} \
        --without-{x,pcl,xps,gpdl,pdf,ijs,libidn,libpaper,tesseract,so} --prefix=/usr
    # Its build runs programs of its own, which need no instrumentation.
    make CC="$CC" CCAUX=cc XCFLAGS="$CFLAGS" libgs
    program read-ps -Ipsi -Ibase "$drivers/ps.c" bin/gs.a -l{freetype,jpeg,png,tiff,lcms2,jbig2dec,openjp2,z}
}

recipe_abiword() {
    needs abiword libabiword-dev libboost-dev
    unpack abiword
    echo '#define TOOLKIT_GTK_ALL 1' >config.h
    # All but the plugin comes from Debian's own build. As one file, it parses its headers once.
    printf '#include "%s"\n' plugins/openxml/{common,imp,exp}/xp/*.cpp | grep -v ie_impexp >plugin.cpp
    local stock folders=(src/{af/*,text/*,wp/*}/{xp,gtk,unix} plugins/openxml/*/xp)
    read -ra stock < <(pkg-config --cflags --libs abiword-3.0)
    CC=$CXX program read-docx -std=c++11 -DHAVE_CONFIG_H -I. "${folders[@]/#/-I}" "$drivers/docx.cpp" plugin.cpp "${stock[@]}"
}
