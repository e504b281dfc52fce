//! A file-format fuzzer.
