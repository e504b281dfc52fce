//! What quickfuzz sees inside programs as they are shipped.

#[path = "../common/mod.rs"]
mod common;

mod blocks;
mod guard;
mod operands;
mod samples;
mod trees;
mod vary;
mod verdicts;

/// Whether `png` has the header that `magic_png` aborts on. A mutant may have it after other chunks.
fn has_fatal_header(png: &[u8]) -> bool {
    memchr::memmem::find(png, b"IHDR\x5e\xed\x1e\x55\xc0\xff\xee\x42").is_some()
}
