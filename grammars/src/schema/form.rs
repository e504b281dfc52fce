//! How the value of each alternative is written as JSON, and read from a sample.

use std::ops::RangeInclusive;
use std::sync::Arc;

use quickfuzz_generate::rules::{Lexeme, RuleId};

use super::case::Case;

pub(super) enum Form {
    Fixed(serde_json::Value),
    /// Its field is JSON as it stands.
    Raw(Arc<dyn Lexeme>),
    /// Its field is the inside of a string.
    Quoted(Arc<dyn Lexeme>),
    /// Its fields are its breach, its slots and its lists, in that order.
    Container(Container),
}

/// An array or an object.
pub(super) struct Container {
    pub case: Arc<Case>,
    pub is_object: bool,
    /// With none, it has no field for one.
    pub breaches: Vec<Breach>,
    /// The required ones first.
    pub slots: Vec<Slot>,
    pub lists: Vec<List>,
    pub size: RangeInclusive<usize>,
    pub is_unique: bool,
}

/// A member of a certain name, or an item at a certain position.
pub(super) struct Slot {
    pub name: Option<String>,
    pub value: RuleId,
    pub is_required: bool,
}

/// Further members or items.
pub(super) struct List {
    pub names: Option<Arc<dyn Lexeme>>,
    pub value: RuleId,
}

/// A constraint on a container that is violated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Breach {
    /// It has a field that says which.
    MissingProperty,
    UnknownProperty,
    /// Of an item or a name.
    Duplicate,
    TooFew,
    TooMany,
}

/// The name that an unknown property has.
pub(super) const UNKNOWN: &str = "unknown property";
