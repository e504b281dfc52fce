//! A file-format fuzzer.

#[allow(
    dead_code,
    unused_imports,
    reason = "the campaign is not wired to it yet"
)]
mod target;
