//! Real files as trees of parts, which can be edited and written back with their lengths, offsets,
//! counts and checksums mended. `docs/samples.md` describes the trees.
//!
//! This module serves quickfuzz itself, and may change in any release.
//!
//! A tree is never held whole. [`Part::open`] reads one level, and [`Node::close`] writes one, so an
//! edit costs only the parts on its way down, and all the others keep their very bytes.
//!
//! ```
//! use quickfuzz_formats::tree::Part;
//!
//! let mut list = Part::file(b"[1,2,3]").open().unwrap();
//! list.parts_mut().remove(2);
//! assert_eq!(list.close().bytes(), b"[1,2]");
//! ```
//!
//! Each format's reader is the `tree` module beside its model.

mod content;
mod cursor;
mod node;
mod part;
mod readers;
#[cfg(all(test, feature = "archive"))]
mod tests;
pub(crate) mod text;
mod writer;
pub(crate) mod zlib;

pub(crate) use bytes::Bytes;

pub use self::cursor::ByteOrder;
pub(crate) use self::cursor::Cursor;
pub use self::node::Node;
pub use self::part::Part;
pub(crate) use self::readers::Reader;
pub use self::text::is_text;
pub(crate) use self::writer::Writer;

/// How many levels of parts are opened. What lies deeper is plain data.
pub const MOST_LEVELS: u8 = 64;

/// How many parts one level is read into. The last one holds all that is left.
pub const MOST_PARTS: usize = 1 << 16;

/// No further level is opened once those above it add up to this many bytes.
const MOST_OPEN_BYTES: usize = 96 << 20;

/// When a header is given other dimensions, an image of up to this many bytes is made to fit them.
pub(crate) const LARGEST_REFITTED: usize = 128 << 10;

/// The most that so many compressed bytes are unpacked to. A stream that holds more stays packed.
pub(crate) fn unpacking_limit(packed: usize) -> usize {
    packed.saturating_mul(64).clamp(1 << 20, 16 << 20)
}

/// `data`, cut or repeated to this length.
pub(crate) fn refitted(data: &[u8], len: usize) -> Vec<u8> {
    data.iter().copied().cycle().chain(std::iter::repeat(0)).take(len).collect()
}
