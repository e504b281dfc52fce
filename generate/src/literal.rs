//! Values that are put into a tape as they are.

use std::fmt;

use crate::{Generate, Role};

/// A number or a string of bytes that is wanted in a value, whatever the weights would draw.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Literal {
    /// An integer.
    Number(i128),
    /// Text or data.
    Bytes(Vec<u8>),
}

/// A type that can be made from a [`Literal`], and so can hold values that are never drawn.
///
/// `#[generate(literal)]` tells the derive of it. That changes no seed's value and no prediction.
///
/// ```
/// use quickfuzz_generate::{FromLiteral, Generate, Generator, Literal, Role};
///
/// #[derive(Debug, PartialEq, Generate)]
/// #[generate(literal)]
/// enum Port {
///     Http,
///     Ssh,
///     #[generate(skip)]
///     Other(u16),
/// }
///
/// impl FromLiteral for Port {
///     fn from_literal(literal: &Literal) -> Option<(Self, Role)> {
///         let &Literal::Number(number) = literal else { return None };
///         Some((Self::Other(number.try_into().ok()?), Role::Plain))
///     }
/// }
///
/// let generator = Generator::<Port>::new()?;
/// let (_, tape) = generator.record(1);
/// let places = generator.places(&tape);
/// let (port, _) = generator.put(&tape, &[(&places[0], Literal::Number(8080))]).unwrap();
/// assert_eq!(port, Port::Other(8080));
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
pub trait FromLiteral: Generate {
    /// The value that stands for `literal`, if there is one, and what it is to a reader. It is
    /// used only under a profile that allows that role.
    ///
    /// A type takes either numbers or bytes. One that takes numbers must take 1.
    fn from_literal(literal: &Literal) -> Option<(Self, Role)>;

    /// The literal that this value stands for, if it can tell.
    fn to_literal(&self) -> Option<Literal> {
        None
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Bytes(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
        }
    }
}
