//! Tells the frames that only carry out or report a crash from those that cause it.

use std::sync::LazyLock;

use regex::Regex;

use super::Frame;
use crate::text::file_name;

static LIBRARY: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r"lib(?:c|m|dl|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi|[almt]san|ubsan)(?:-[0-9.]+)?\.so",
        r"ld-|libclang_rt\.|libstd-[0-9a-f]+\.so|vgpreload_",
    ])
});

/// For runtimes that are linked into the program, and for reports that name no module.
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r"__(?:[almt]san|ubsan|sanitizer|interceptor|interception)|___interceptor|fuzzer::",
        r"__(?:GI_|libc_|pthread_|assert|stack_chk|fortify|chk_fail|mem|str|cxa_|cxxabi|gnu_cxx)",
        r"__rust|rust_(?:panic|begin_unwind)|<?(?:std|core|alloc|panic_abort)::|_IO_|_int_",
        r"operator (?:new|delete)|_start$|_Unwind_|(?:printf|scanf)_common",
        r"(?:abort|raise|gsignal|pthread_kill|malloc|malloc_printerr|calloc|realloc|c?free)$",
        r"(?:mem(?:cpy|move|set|cmp|chr)|str(?:n?cpy|n?cat|n?cmp|n?len|r?chr|n?dup)|bcmp)$",
        r"(?:fread|fwrite|v?(?:f|s|sn)?printf)$",
        r"java\.base/",
    ])
});

static FILE: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r".*/(?:libsanitizer|compiler-rt|sysdeps|include/c\+\+)/|(?:.*/)?vg_replace_",
        r"\./(?:assert|csu|debug|libio|malloc|nptl|stdio-common|stdlib|string)/\./",
        r"/rustc/|library/(?:std|core|alloc)/|node:",
    ])
});

fn any_at_start(alternatives: &[&str]) -> Regex {
    Regex::new(&format!("^(?:{})", alternatives.join("|"))).expect("the pattern is valid")
}

pub(super) fn is_library(path: &str) -> bool {
    LIBRARY.is_match(file_name(path))
}

pub(super) fn holds(frame: &Frame) -> bool {
    frame.is_in_system_library()
        || frame.function.as_deref().is_some_and(|function| FUNCTION.is_match(function))
        || frame.file.as_deref().is_some_and(|file| FILE.is_match(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_only_begins_alike_is_the_targets_own() {
        assert!(["/lib/libc.so.6", "libc-2.31.so", "libasan.so.8"].into_iter().all(is_library));
        assert!(!["/lib/libcairo.so.2", "libmagic.so.1", "ld"].into_iter().any(is_library));
        assert!(["abort", "__asan_memcpy", "std::terminate"].iter().all(|f| FUNCTION.is_match(f)));
        assert!(!["abort_job", "free_image", "mystd::f"].iter().any(|f| FUNCTION.is_match(f)));
    }
}
