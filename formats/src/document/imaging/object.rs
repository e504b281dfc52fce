//! The objects (§7.3) that the models' types are lowered to before they are written.

use std::borrow::Cow;

use super::{Filters, Stage};
use crate::parts::{Keyword, Phrase, Times, Unicode, Word};

#[derive(Clone, Default)]
pub(crate) enum Object {
    #[default]
    Null,
    Bool(bool),
    Integer(i64),
    /// A real number.
    Thousandths(i64),
    Name(Cow<'static, str>),
    String(Vec<u8>),
    Array(Vec<Self>),
    Dict(Dict),
    Stream(Box<Stream>),
    /// To be given a number of its own, in PDF.
    Indirect(Box<Self>),
    Reference(usize),
    /// A reference to the indirect object that holds it.
    Itself,
    /// A reference to any object, taken modulo their number.
    Stray(u8),
    /// Bytes that are written as they are.
    Token(Vec<u8>),
    /// The first text so many times, and then the second as often.
    Repeated([&'static str; 2], Times),
}

#[derive(Clone, Default)]
pub(crate) struct Dict(pub Vec<(Cow<'static, str>, Object)>);

#[derive(Clone)]
pub(crate) struct Stream {
    pub dict: Dict,
    pub data: Vec<u8>,
    /// The image coding that `data` is already in.
    pub codec: Option<Stage>,
    pub filters: Filters,
}

impl Object {
    pub fn name(name: impl ToString) -> Self {
        Self::Name(name.to_string().into())
    }

    pub fn string(bytes: impl AsRef<[u8]>) -> Self {
        Self::String(bytes.as_ref().to_vec())
    }

    pub fn token(bytes: impl AsRef<[u8]>) -> Self {
        Self::Token(bytes.as_ref().to_vec())
    }

    pub fn list(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }

    /// `[0 1 0 1 ...]`, the usual domain or range of so many components.
    pub fn unit_ranges(count: usize) -> Self {
        Self::list([0, 1].repeat(count))
    }

    pub fn indirect(self) -> Self {
        match self {
            Self::Stream(_) | Self::Indirect(_) | Self::Reference(_) => self,
            _ => Self::Indirect(Box::new(self)),
        }
    }

    /// Its entries, if it is a dictionary.
    pub fn into_dict(self) -> Dict {
        if let Self::Dict(dict) = self { dict } else { Dict::default() }
    }

    /// The elements of an array, or else the object alone.
    pub fn into_items(self) -> Vec<Self> {
        if let Self::Array(items) = self { items } else { vec![self] }
    }
}

impl Dict {
    /// Adds an entry, unless its value is null, which means the same as none (§7.3.7).
    pub fn set(&mut self, key: impl Into<Cow<'static, str>>, value: impl Into<Object>) {
        match value.into() {
            Object::Null => {}
            value => self.0.push((key.into(), value)),
        }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn stream(self, data: Vec<u8>, filters: Filters) -> Stream {
        Stream { dict: self, data, codec: None, filters }
    }
}

macro_rules! conversions {
    ($($from:ty: $value:ident => $object:expr,)*) => {$(
        impl From<$from> for Object {
            fn from($value: $from) -> Self {
                $object
            }
        }
    )*};
}

conversions! {
    bool: value => Self::Bool(value),
    u8: value => Self::Integer(value.into()),
    i16: value => Self::Integer(value.into()),
    u16: value => Self::Integer(value.into()),
    i32: value => Self::Integer(value.into()),
    u32: value => Self::Integer(value.into()),
    u64: value => Self::Integer(value as i64),
    usize: value => Self::Integer(value as i64),
    &'static str: name => Self::Name(name.into()),
    &Word: word => Self::string(word),
    &Phrase: phrase => Self::string(phrase),
    // A text string in UTF-16 (§7.9.2.2).
    &Unicode: text => Self::String(
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_be_bytes).collect(),
    ),
    Dict: dict => Self::Dict(dict),
    Stream: stream => Self::Stream(Box::new(stream)),
}

impl<T: Keyword> From<T> for Object {
    fn from(keyword: T) -> Self {
        keyword.word().into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Object {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Object {
    fn from(items: [T; N]) -> Self {
        Self::list(items)
    }
}

/// A dictionary. A `&'static str` is a name, and `None` leaves its entry out.
macro_rules! dict {
    ($($key:ident: $value:expr),* $(,)?) => {{
        let mut dict = $crate::document::imaging::Dict::default();
        $(dict.set(stringify!($key), $value);)*
        dict
    }};
}

/// An array of values of any types.
macro_rules! array {
    ($($item:expr),* $(,)?) => {
        $crate::document::imaging::Object::Array(vec![$($item.into()),*])
    };
}

pub(crate) use {array, dict};
