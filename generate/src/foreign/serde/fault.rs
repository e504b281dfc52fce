//! Why a `Deserialize` has refused its input, which tells what it wants instead.

use std::fmt::Display;

use serde::de::{Error, Expected, Unexpected};

#[derive(Debug, thiserror::Error)]
#[error("the value was refused: {self:?}")]
pub(crate) enum Fault {
    /// It got the [probe](super::any::Any::Probe), and says what it expects there.
    Probed(String),
    /// It got a unit where it takes none.
    Unit,
    /// It got a sequence of another length than it says here.
    Length(String),
    UnknownVariant(&'static [&'static str]),
    MissingField(&'static str),
    DuplicateField(&'static str),
    /// It took what was being tried, and has asked for more.
    Passed,
    Other,
}

impl Error for Fault {
    fn custom<T: Display>(_: T) -> Self {
        Self::Other
    }

    fn invalid_type(given: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match given {
            Unexpected::Bytes(_) => Self::Probed(expected.to_string()),
            Unexpected::Unit => Self::Unit,
            _ => Self::Other,
        }
    }

    fn invalid_value(given: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(given, expected)
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Self::Length(expected.to_string())
    }

    fn unknown_variant(_: &str, names: &'static [&'static str]) -> Self {
        Self::UnknownVariant(names)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::MissingField(name)
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::DuplicateField(name)
    }
}
