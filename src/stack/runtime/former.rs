//! The first release's rules, which took some of a project's own frames for the runtime's. Ignore
//! lists and folders of that release were written by them, so they never change.

use std::sync::LazyLock;

use regex::Regex;

use super::any_at_start;
use crate::stack::Frame;
use crate::text::file_name;

static LIBRARY: LazyLock<Regex> = LazyLock::new(|| {
    any_at_start(&[
        r"lib(?:c|m|dl|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi|[almt]san|ubsan)(?:-[0-9.]+)?\.so",
        r"ld-|libclang_rt\.|libstd-[0-9a-f]+\.so|vgpreload_",
    ])
});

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

pub(in crate::stack) fn held_formerly(frame: &Frame) -> bool {
    frame.module.as_deref().is_some_and(|module| LIBRARY.is_match(file_name(module)))
        || frame.function.as_deref().is_some_and(|function| FUNCTION.is_match(function))
        || frame.file.as_deref().is_some_and(|file| FILE.is_match(file))
}
