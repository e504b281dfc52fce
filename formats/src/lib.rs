//! The file formats of quickfuzz: for each, a model of Rust types with derived generators, and an
//! encoder.
//!
//! ```
//! use quickfuzz_formats::Options;
//!
//! let gif = quickfuzz_formats::all().find(|format| format.name() == "gif").unwrap();
//! let file = gif.model(&Options::default())?.generate(7)?;
//! assert!(file.starts_with(b"GIF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each family of formats is a Cargo feature, and all are on by default. The models' types are
//! private; the bytes of a seed may change between releases.

// A build of some families leaves shared parts unused.
#![cfg_attr(not(feature = "all"), allow(dead_code, unused_imports, unused_macros))]

#[cfg(feature = "archive")]
mod archive;
#[cfg(feature = "binary")]
mod binary;
#[cfg(feature = "code")]
mod code;
#[cfg(feature = "data")]
mod data;
#[cfg(feature = "document")]
mod document;
mod format;
#[cfg(feature = "image")]
mod image;
mod language;
mod lies;
#[cfg(feature = "markup")]
mod markup;
#[cfg(feature = "media")]
mod media;
mod model;
mod output;
mod parts;
#[cfg(feature = "pki")]
mod pki;
#[doc(hidden)]
pub mod tree;

pub use quickfuzz_generate::{Count, Counts, Error, Goal, Literal, Place, Profile, Role, Tape};

pub use crate::format::{Encode, Format};
#[doc(hidden)]
pub use crate::language::Language;
pub use crate::lies::{Checksum, Claim, Fill, Part};
pub use crate::model::{EncodeError, Model, Options};
pub use crate::output::Output;

const FAMILIES: &[&[Format]] = &[
    #[cfg(feature = "image")]
    image::FORMATS,
    #[cfg(feature = "media")]
    media::FORMATS,
    #[cfg(feature = "markup")]
    markup::FORMATS,
    #[cfg(feature = "data")]
    data::FORMATS,
    #[cfg(feature = "code")]
    code::FORMATS,
    #[cfg(feature = "archive")]
    archive::FORMATS,
    #[cfg(feature = "document")]
    document::FORMATS,
    #[cfg(feature = "pki")]
    pki::FORMATS,
    #[cfg(feature = "binary")]
    binary::FORMATS,
];

/// The built-in formats, family by family.
// Inlined, it would have the caller's crate compile much of every model a second time.
#[inline(never)]
pub fn all() -> impl Iterator<Item = &'static Format> {
    FAMILIES.iter().copied().flatten()
}
