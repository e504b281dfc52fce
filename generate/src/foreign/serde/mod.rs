//! A generator for any type that is `serde::Deserialize`.
//!
//! The type's `Deserialize` is run against a [`Walker`] that makes up the input. When a generator
//! is built, a tracing walker explores it, and what that finds becomes ordinary rules. So the
//! type is ended, tuned, printed and shrunk like a derived one.

mod any;
mod deserializer;
mod draw;
mod fault;
mod infer;
pub(crate) mod recipe;
mod replay;
pub(crate) mod trace;

use serde::de::DeserializeOwned;

use self::any::Any;
use self::deserializer::Input;
use self::draw::Drawer;
use self::fault::Fault;
pub use self::trace::Schema;
use crate::shape::{Body, Field, Offer, Shape, Variant};
use crate::source::{Chosen, Hole};
use crate::{Generate, Source};

/// A `T` that its implementation of `Deserialize` has made, with no mirror of its definition.
///
/// Nested and recursive types are found by running it, and their constructions can be named,
/// predicted and tuned. A value that it refuses is drawn again. Enums may be tagged in
/// any of serde's three ways. Untagged enums and flattened fields get only the values that happen
/// to fit, and so does a type inside an internally or adjacently tagged enum that is parsed from a
/// string, such as an address. If none does, what needs them is predicted at zero and never
/// generated, and a generator that cannot do without them is an error.
///
/// ```
/// use std::collections::BTreeMap;
/// use std::ops::Bound;
///
/// use quickfuzz_generate::{Deserialized, Generator};
///
/// let generator = Generator::<Deserialized<BTreeMap<u8, Bound<char>>>>::builder()
///     .without("Bound::Unbounded")
///     .build()?;
/// let Deserialized(map) = generator.generate(1);
/// assert!(map.values().all(|bound| *bound != Bound::Unbounded));
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deserialized<T>(pub T);

impl<T: DeserializeOwned + 'static> Generate for Deserialized<T> {
    fn shape() -> Shape {
        let variants = const {
            &[Variant {
                fields: const { &[Field::new("0", || Shape::Traced(Schema::of::<T>()))] },
                body: Body::fallible(const { &(Self::offer as Offer<Self>) }),
                ..Variant::PLAIN
            }]
        };
        Shape::of::<Self>(&[], variants, &[])
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        hole.open(source).call(source, hole)
    }
}

impl<T: DeserializeOwned> Deserialized<T> {
    fn offer(source: &mut Source<'_>, mut chosen: Chosen) -> Option<Self> {
        let hole = chosen.hole(source);
        T::deserialize(Input(&mut Drawer::new(source, hole))).ok().map(Self)
    }
}

/// Answers the questions that a `Deserialize` asks.
trait Walker {
    /// A value with no parts that serde could ask about.
    fn leaf<T: Generate>(&mut self) -> Result<T, Fault>;

    /// Starts a composite value. Returns the position of its variant, or a list's length.
    fn enter(&mut self, site: Site) -> Result<usize, Fault>;

    /// The whole input of an internally or adjacently tagged enum, whose visitor has this `key`.
    fn tagged(&mut self, key: &'static str) -> Result<Any, Fault>;

    /// Tells the names of the present variant's fields.
    fn name_fields(&mut self, names: &'static [&'static str]);

    fn leave(&mut self);
}

/// A composite value that a `Deserialize` asks for.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    /// The name of the visitor's type, which tells one site from another.
    pub key: &'static str,
    pub type_name: &'static str,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Enum(&'static [&'static str]),
    Struct(&'static str),
    /// A struct inside a tagged enum, whose name is only known at run time.
    Record,
    Tuple,
    /// Variant 0 is `None`.
    Option,
    /// It is traced as two variants: with no item, and with one.
    List,
}
