//! Macros of `quickfuzz-generate`.
