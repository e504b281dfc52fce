//! Byte mutators.
