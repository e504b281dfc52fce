//! What the files of single formats promise, beyond the checks that `tests/models` makes of each.
//!
//! A test of whole files belongs here. As a unit test, it would have its models compiled twice.

#![cfg_attr(not(feature = "all"), allow(dead_code))]

#[cfg(feature = "archive")]
mod archive;
#[cfg(feature = "binary")]
mod binary;
#[cfg(feature = "code")]
mod code;
#[cfg(feature = "all")]
mod cutoffs;
#[cfg(feature = "data")]
mod data;
#[cfg(feature = "document")]
mod document;
#[cfg(feature = "markup")]
mod markup;
#[cfg(feature = "media")]
mod media;
#[cfg(feature = "pki")]
mod pki;
mod support;
#[cfg(feature = "all")]
mod trees;
