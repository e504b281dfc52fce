# shellcheck shell=bash
# The readers of the markup family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"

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

recipe_libcss() {
    netsurf_libraries libwapcaplet libparserutils libcss
    program read-css -Iprefix/include "$drivers/css.c" prefix/lib/lib{css,wapcaplet,parserutils}.a
}

recipe_jansson() {
    unpack jansson
    plain cmake -B b -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
    program read-json -DHAVE_CONFIG_H -Ib/{,private_}include "$drivers/json.c" src/*.c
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

recipe_cmark() {
    unpack cmark
    cmake -B b -DCMARK_{SHARED,TESTS}=OFF -DCMAKE_BUILD_TYPE="$build_type"
    make -C b cmark_exe
    cp b/src/cmark "$out"
}
