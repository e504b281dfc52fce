//! These generators in other crates' test runners.

#[cfg(feature = "arbitrary")]
pub(crate) mod fuzz;
#[cfg(feature = "proptest")]
mod proptest;
