//! Lies that any dictionary, array or list of operands can tell.

use quickfuzz_generate::Generate;

use super::{Dict, Object};
use crate::document::excess::{Depth, Vastness};
use crate::parts::{Boundary, Times, words};

/// What is wrong with the object that the type holding this is lowered to.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Flaws(#[generate(lie, weight = 5)] Option<Flaw>);

#[derive(Clone, Copy, Generate)]
struct Flaw {
    /// Taken modulo the number of entries.
    #[generate(range = 0..=255)]
    entry: u8,
    /// An entry inside that one, if it has any.
    #[generate(chance = 0.5, range = 0..=255)]
    inner: Option<u8>,
    change: Change,
}

#[derive(Clone, Copy, Generate)]
enum Change {
    #[generate(weight = 3)]
    Missing,
    Repeated,
    /// Added to a number. Anything else becomes this number.
    #[generate(weight = 2)]
    OffBy(#[generate(range = -8..=8)] i8),
    #[generate(weight = 8)]
    Replaced(Wrong),
    /// All the counts and dimensions of a dictionary do, or two neighbours in a list, since a
    /// reader allocates by their product.
    #[generate(weight = 2)]
    BecomesVast(Vastness),
}

const DIMENSIONS: &[&str] = &[
    "Width",
    "Height",
    "Columns",
    "Rows",
    "Colors",
    "Size",
    "N",
    "Count",
    "MediaBox",
    "BBox",
    "XStep",
    "YStep",
    "VerticesPerRow",
    "LastChar",
    "FontBBox",
];

/// An object that does not belong where it is.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Wrong {
    #[generate(weight = 10)]
    Integer(Boundary),
    #[generate(weight = 2)]
    LongInteger(Boundary),
    #[generate(weight = 8)]
    OtherType(OtherType),
    #[generate(weight = 3)]
    Malformed(Malformed),
    #[generate(weight = 4)]
    Cycle,
    #[generate(weight = 4)]
    OtherObject(#[generate(range = 0..=255)] u8),
    Enormous(#[generate(with = |source| *source.pick(ENORMOUS))] [&'static str; 2], Times),
    Bottomless(#[generate(with = |source| *source.pick(BRACKETS))] [&'static str; 2], Depth),
}

const BRACKETS: &[[&str; 2]] = &[
    ["[", "]"],
    ["[", ""],
    ["<</A", ">>"],
    ["<</A", ""],
    ["<<", ""],
    ["(", ""],
    ["{", "}"],
    ["{", ""],
];

const ENORMOUS: &[[&str; 2]] =
    &[["[", "]"], ["<</A ", ">>"], ["(", ")"], ["{", "}"], ["9", ""], ["0 ", ""], ["[", ""]];

words! {
    pub(crate) OtherType = [
        "null", "true", "-1", "0.5", "-0.00001", "340282350000000000000000000000000000000.0", "/",
        "/Unknown", "/DeviceRGB", "/Pattern", "/Identity", "/Default", "()", "(text)", "<feff00>",
        "[]", "[0]", "[0 0 0 0]", "[0 0 0 0 0 0]", "[null null]", "[[1] /A (b)]", "[1 -1 1 -1]",
        "<<>>", "<</Type/Page>>", "[-2147483648 -2147483648 2147483647 2147483647]", "9999 0 R",
        "1 65535 R", "0 0 R",
    ];
    pub(crate) Malformed = [
        "--1", "1.2.3", "1e400", "+", ".", "1-2", "99999999999999999999999", "16#FFFFFFFFF", "37#1",
        "/A#", "/#00", "/A#zz", "(", ")", "(\\", "(\\777\\8)", "<", "<4g>", ">", ">>", "<<",
        "<</A>>", "<<1 2>>", "[", "]", "{", "}", "<~!~>", "R", "-1 0 R", "obj", "endobj", "stream",
        "endstream", "%", "\u{80}\u{ff}",
    ];
}

impl Flaws {
    pub const NONE: Self = Self(None);

    pub fn on(self, object: impl Into<Object>) -> Object {
        let mut object = object.into();
        if let Some(flaw) = self.0 {
            flaw.change.apply(&mut object, flaw.entry.into(), flaw.inner);
        }
        object
    }

    /// For the operands of one of many operators.
    pub fn on_one_of(self, lists: &mut [&mut Vec<Object>]) {
        if let (Some(flaw), 1..) = (self.0, lists.len()) {
            let list = &mut *lists[usize::from(flaw.entry) % lists.len()];
            let mut operands = Object::Array(std::mem::take(list));
            flaw.change.apply(&mut operands, flaw.inner.unwrap_or(0).into(), None);
            *list = operands.into_items();
        }
    }
}

impl Change {
    /// Whether `holder` has any entry to change.
    fn apply(self, holder: &mut Object, entry: usize, inner: Option<u8>) -> bool {
        if let Self::BecomesVast(size) = self
            && size.replace_dimensions(holder, entry)
        {
            return true;
        }
        match holder {
            Object::Array(items) => self.among(items, entry, inner, |item| item),
            Object::Dict(dict) => self.among(&mut dict.0, entry, inner, |it| &mut it.1),
            Object::Stream(stream) => self.among(&mut stream.dict.0, entry, inner, |it| &mut it.1),
            Object::Indirect(object) => self.apply(object, entry, inner),
            _ => false,
        }
    }

    fn among<T: Clone>(
        self,
        entries: &mut Vec<T>,
        entry: usize,
        inner: Option<u8>,
        value: fn(&mut T) -> &mut Object,
    ) -> bool {
        let Some(at) = entry.checked_rem(entries.len()) else { return false };
        let value = value(&mut entries[at]);
        if inner.is_some_and(|inner| self.apply(value, inner.into(), None)) {
            return true;
        }
        match (self, value) {
            (Self::Missing, _) => drop(entries.remove(at)),
            (Self::Repeated, _) => entries.push(entries[at].clone()),
            (Self::OffBy(by), Object::Integer(number)) => *number = number.wrapping_add(by.into()),
            (Self::OffBy(by), value) => *value = Object::Integer(by.into()),
            (Self::BecomesVast(size), value) => *value = size.0.into(),
            (Self::Replaced(wrong), value) => *value = wrong.into(),
        }
        true
    }
}

impl Vastness {
    /// Whether `holder` has any.
    fn replace_dimensions(self, holder: &mut Object, entry: usize) -> bool {
        let mut dimensions: Vec<_> = match holder {
            Object::Dict(dict) => dimensions(dict),
            Object::Stream(stream) => dimensions(&mut stream.dict),
            Object::Array(items) => {
                let at = entry.checked_rem(items.len()).unwrap_or(0);
                items[at..]
                    .iter_mut()
                    .take(2)
                    .filter(|it| matches!(it, Object::Integer(_)))
                    .collect()
            }
            _ => Vec::new(),
        };
        for dimension in &mut dimensions {
            match dimension {
                // The last two numbers of a box are its far corner.
                Object::Array(items) => {
                    items.iter_mut().rev().take(2).for_each(|it| *it = self.0.into())
                }
                _ => **dimension = self.0.into(),
            }
        }
        !dimensions.is_empty()
    }
}

fn dimensions(dict: &mut Dict) -> Vec<&mut Object> {
    dict.0.iter_mut().filter(|(key, _)| DIMENSIONS.contains(&&**key)).map(|it| &mut it.1).collect()
}

impl From<Wrong> for Object {
    fn from(wrong: Wrong) -> Self {
        match wrong {
            Wrong::Integer(boundary) => (boundary.value(32) as i32).into(),
            Wrong::LongInteger(boundary) => boundary.value(64).into(),
            Wrong::OtherType(OtherType(text)) | Wrong::Malformed(Malformed(text)) => {
                Self::token(text)
            }
            Wrong::Bottomless(brackets, depth) => Self::Repeated(brackets, depth.times()),
            Wrong::Cycle => Self::Itself,
            Wrong::OtherObject(position) => Self::Stray(position),
            Wrong::Enormous(texts, times) => Self::Repeated(texts, times),
        }
    }
}
