# shellcheck shell=bash
# The readers of the code family. ../recipes.sh says what a recipe does.
: "${out:?}" "${drivers:?}" "${build_type:?}"

recipe_lua() {
    unpack lua5.4
    cd src || return
    echo '#define DEB_HOST_MULTIARCH "x86_64-linux-gnu"' >lua5.4-deb-multiarch.h
    rm luac.c
    program lua -DLUA_USE_POSIX ./*.c
}

recipe_sqlite() {
    needs tcl
    unpack sqlite3
    plain ./configure --disable-tcl
    plain make sqlite3.c
    program read-sql -I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION "$drivers/sql.c" sqlite3.c
}

recipe_bash() {
    needs bison
    unpack bash
    plain ./configure --without-bash-malloc --disable-{nls,readline,history,bang-history,net-redirections}
    make_instrumented bash CC_FOR_BUILD=cc CFLAGS_FOR_BUILD= LDFLAGS_FOR_BUILD=
    cp bash "$out"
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
