//! Tells the frames that only carry out or report a crash from those that cause it.

mod former;

use std::sync::LazyLock;

use regex::Regex;

use super::Frame;
use crate::text::file_name;
pub(super) use former::held_formerly;

static LIBRARY: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r"lib(?:c|m|dl|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi|[almt]san|ubsan)(?:-[0-9.]+)?\.so",
        r"ld-(?:linux|musl|[0-9])|libclang_rt\.|libstd-[0-9a-f]+\.so|vgpreload_",
        r"quickfuzz-scratch-.*\.guard\.so$|memfd:qf-preload",
    ])
});

/// For runtimes that are linked into the program, and for reports that name no module. No project
/// has a function of such a name.
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r"__(?:[almt]san|ubsan|sanitizer|interceptor|interception)|___interceptor",
        r"__(?:GI_|libc_|pthread_|assert|stack_chk|fortify|chk_fail|cxa_|cxxabi|gnu_cxx)",
        r"__(?:mem(?:p?cpy|move|set|cmp|cmpeq|r?chr)|str(?:n?(?:cpy|cat|cmp|len|casecmp)|r?chr))",
        r"__rust|rust_(?:panic|begin_unwind)|<?(?:std|panic_abort)::|_start$|_Unwind_",
        r"java\.base/",
    ])
});

/// Names that the runtimes have, but that a project may give its own functions too.
static SHARED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r"fuzzer::(?:Fuzzer|PrintStackTrace|RunOneTest|[A-Za-z]+Handler|MallocHook)",
        r"<?core::(?:panic(?:king)?|option|result|slice|str|ptr|ops|fmt|iter|cell|num|cmp|mem)::",
        r"<?core::(?:array|char|clone|convert|hash|hint|intrinsics|sync|time|ub_checks)::",
        r"<?alloc::(?:alloc|boxed|collections|fmt|raw_vec|rc|slice|str|string|sync|vec)::",
        r"_IO_|_int_(?:malloc|free|realloc|memalign)|operator (?:new|delete)|(?:printf|scanf)_common",
        r"(?:abort|raise|gsignal|pthread_kill|malloc|malloc_printerr|calloc|realloc|c?free)$",
        r"(?:mem(?:cpy|move|set|cmp|chr)|str(?:n?cpy|n?cat|n?cmp|n?len|r?chr|n?dup)|bcmp)$",
        r"(?:fread|fwrite|v?(?:f|s|sn)?printf)$",
    ])
});

static FILE: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r".*/(?:libsanitizer|compiler-rt/lib|include/c\+\+|libstdc\+\+-v3)/|(?:.*/)?vg_replace_",
        r"(?:.*/)?\.\./sysdeps/|(?:.*/)?(?:glibc|musl)[^/]*/|/usr/include/(?:[^/]*/)?bits/",
        r"(?:\./)?(?:assert|csu|debug|libio|malloc|nptl|stdio-common|stdlib|string)/\./",
        r"/rustc/|(?:.*/)?library/(?:std|core|alloc)/src/|src/lib(?:std|core|alloc)/|node:",
    ])
});

/// The files that functions of a [`SHARED_NAME`] have in the C library's own debug information.
static LIBC_FILE: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r"(?:\./|src/)?(?:exit|libio|malloc|nptl|signal|stdio(?:-common)?|stdlib|string)/",
        r"(?:abort|raise|pthread_kill|malloc|genops|fileops|io[a-z]+|[a-z]*printf[a-z-]*)\.c$",
    ])
});

fn any_at_start(alternatives: &[&str]) -> Regex {
    Regex::new(&format!("^(?:{})", alternatives.join("|"))).expect("the pattern is valid")
}

pub(super) fn is_library(path: &str) -> bool {
    LIBRARY.is_match(file_name(path))
}

/// Whether the file is one that comes with the C library or a compiler, and so is not under test.
pub(crate) fn is_runtime_library(path: &str) -> bool {
    static OTHERS: LazyLock<Regex> = LazyLock::new(|| {
        any_at_start(&[r"lib(?:rt|util|anl|resolv|mvec|nss_[a-z0-9]+|gomp|omp|atomic)\.so"])
    });
    is_library(path) || OTHERS.is_match(file_name(path)) || path.contains("/gconv/")
}

/// Whether the file is the dynamic loader.
pub(crate) fn is_loader(path: &str) -> bool {
    file_name(path).starts_with("ld-") && is_library(path)
}

pub(super) fn holds(frame: &Frame) -> bool {
    let function = frame.function.as_deref().unwrap_or_default();
    let file = frame.file.as_deref();
    frame.is_in_system_library()
        || FUNCTION.is_match(function)
        || file.is_some_and(|file| FILE.is_match(file))
        || (SHARED_NAME.is_match(function) && file.is_none_or(|file| LIBC_FILE.is_match(file)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_only_begins_alike_is_the_targets_own() {
        assert!(["/lib/libc.so.6", "libc-2.31.so", "libasan.so.8"].into_iter().all(is_library));
        assert!(!["/lib/libcairo.so.2", "libmagic.so.1", "ld"].into_iter().any(is_library));
        assert!(["abort", "__asan_memcpy", "std::terminate"].iter().all(|f| held(f, None)));
        assert!(!["abort_job", "free_image", "mystd::f"].iter().any(|f| held(f, None)));
    }

    #[test]
    fn a_project_may_name_its_own_things_like_a_runtimes() {
        for function in
            ["core::parse", "alloc::Pool::take", "fuzzer::read", "_int_parse", "__stream"]
        {
            assert!(!held(function, None), "{function}");
        }
        for function in ["strdup", "core::str::split", "operator new"] {
            assert!(
                held(function, None) && !held(function, Some("/src/app/util.cc")),
                "{function}"
            );
        }
        assert!(!held("probe", Some("/src/app/sysdeps/linux.c")) && !is_library("ld-tool"));
        assert!(held("abort", Some("stdlib/abort.c")) && held("f", Some("../sysdeps/x86_64/f.S")));
    }

    fn held(function: &str, file: Option<&str>) -> bool {
        holds(&Frame {
            function: Some(function.into()),
            file: file.map(Into::into),
            ..Frame::default()
        })
    }
}
