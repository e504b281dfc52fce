//! Generators for other crates' types, which cannot be given a derive.

#[cfg(feature = "arbitrary")]
pub(crate) mod arbitrary;
#[cfg(feature = "serde")]
pub(crate) mod serde;
