//! Generators for the types of the standard library.

mod collections;
mod numbers;
mod tuples;
mod wrappers;
