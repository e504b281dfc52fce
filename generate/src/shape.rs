//! What the macros say about a type: its constructions and their fields, as constant data.

use std::any::{Any, TypeId, type_name};
use std::fmt::Debug;

use crate::bounds::Bounds;
use crate::source::{Chosen, Hole, Source, insist};
use crate::{FromLiteral, Generate, Literal, Role};

/// Shapes refer to each other through functions, so that recursive types are finite data.
pub type ShapeFn = fn() -> Shape;

/// The family of a set of constructions; `None` if they are a type's own.
pub type FamilyFn = fn() -> Option<Family>;

/// Draws a hand-written leaf and prints it.
pub type Print = fn(&mut Source<'_>) -> String;

/// Generates a function's arguments, calls it, and ends the construction.
pub type Build<T> = fn(&mut Source<'_>, Chosen, Hole) -> T;

/// Generates the arguments of a function that can refuse them, and calls it.
pub type Offer<T> = fn(&mut Source<'_>, Chosen) -> Option<T>;

/// How values of one type are put together.
pub enum Shape {
    /// A struct or an enum.
    Type(Definition),
    /// `bool`.
    Bool,
    /// `Option<T>`.
    Option(ShapeFn),
    /// A collection.
    List(ShapeFn),
    /// `String`.
    Text,
    /// A tuple.
    Tuple(&'static [ShapeFn]),
    /// `[T; N]`.
    Array(ShapeFn, usize),
    /// An integer or a `char`.
    Int(Bounds),
    /// A value that a hand-written function draws.
    Leaf(Print),
    /// A type that can also be made from a literal.
    WithLiterals(Box<Shape>, Literals),
    /// Another crate's type, as its `Deserialize` shows it.
    #[cfg(feature = "serde")]
    Traced(crate::foreign::serde::Schema),
}

/// A named type.
pub struct Definition {
    pub(crate) id: TypeId,
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) variants: &'static [Variant],
    pub(crate) families: &'static [FamilyFn],
}

impl Shape {
    /// The shape of `T`, which is built from its own `variants` and from `families`.
    pub fn of<T: 'static>(
        aliases: &'static [&'static str],
        variants: &'static [Variant],
        families: &'static [FamilyFn],
    ) -> Self {
        let (id, name) = (TypeId::of::<T>(), type_name::<T>());
        Self::Type(Definition { id, name, aliases, variants, families })
    }

    /// The same for `T`, which can also be made from a literal.
    pub fn with_literals<T: FromLiteral>(self) -> Self {
        let role = |literal: &Literal| T::from_literal(literal).map(|(_, role)| role);
        let read = |source: &mut Source<'_>, hole| T::generate(source, hole).to_literal();
        Self::WithLiterals(self.into(), Literals { role, read })
    }
}

/// A [`FromLiteral`], with its type erased.
#[derive(Clone, Copy)]
pub struct Literals {
    /// `None` for a literal that the type does not take.
    pub(crate) role: fn(&Literal) -> Option<Role>,
    /// Generates a value, and tells which literal it stands for.
    pub(crate) read: fn(&mut Source<'_>, Hole) -> Option<Literal>,
}

/// Constructions that are declared apart from their type: functions or patterns.
#[derive(Clone, Copy)]
pub struct Family {
    pub(crate) id: TypeId,
    pub(crate) name: &'static str,
    pub(crate) output: ShapeFn,
    pub(crate) variants: &'static [Variant],
}

impl Family {
    /// The family that the type `Marker` stands for.
    pub fn of<Marker: 'static, Output: Generate>(variants: &'static [Variant]) -> Self {
        let (id, name) = (TypeId::of::<Marker>(), type_name::<Marker>());
        Self { id, name, output: Output::shape, variants }
    }
}

/// One way to build a type.
#[derive(Clone, Copy)]
pub struct Variant {
    /// The name of the variant, function or arm; a struct's is empty.
    pub name: &'static str,
    /// Earlier full names.
    pub aliases: &'static [&'static str],
    /// Whether it is plain.
    pub role: Role,
    /// Its weight among its siblings.
    pub weight: f64,
    /// Its fields or arguments.
    pub fields: &'static [Field],
    /// What builds it.
    pub body: Body,
}

impl Variant {
    /// What a variant is when no attribute says otherwise.
    pub const PLAIN: Self = Self {
        name: "",
        aliases: &[],
        role: Role::Plain,
        weight: 1.0,
        fields: &[],
        body: Body::Arm,
    };
}

/// What builds a [`Variant`].
#[derive(Clone, Copy)]
pub enum Body {
    /// The arm of the type's own generator that has the variant's position.
    Arm,
    /// An interface function.
    Call(Call),
    /// Another variant, with some of its fields fixed.
    Pattern(Pattern),
}

impl Body {
    /// The body of an interface function that gives a `T`.
    pub const fn call<T: 'static>(build: &'static Build<T>) -> Self {
        Self::Call(Call { build: Erased(build), fallible: None })
    }

    /// The body of an interface function that gives a `T` or refuses its arguments.
    pub const fn fallible<T: Generate>(offer: &'static Offer<T>) -> Self {
        let build = const { &(insist::<T> as Build<T>) };
        let probe = |source: &mut Source<'_>, chosen: Chosen| chosen.offer::<T>(source).is_some();
        let fallible = Fallible { offer: Erased(offer), probe };
        Self::Call(Call { build: Erased(build), fallible: Some(fallible) })
    }
}

/// An interface function, with its return type erased.
#[derive(Clone, Copy)]
pub struct Call {
    /// A [`Build`].
    pub(crate) build: Erased,
    pub(crate) fallible: Option<Fallible>,
}

#[derive(Clone, Copy)]
pub(crate) struct Fallible {
    /// An [`Offer`].
    pub offer: Erased,
    /// Makes one offer, and says whether it gave a value.
    pub probe: fn(&mut Source<'_>, Chosen) -> bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Erased(&'static (dyn Any + Send + Sync));

impl Erased {
    #[inline]
    pub fn get<F: Copy + 'static>(self) -> F {
        *self.0.downcast_ref().expect("a family is attached to the type that it builds")
    }
}

/// A `match` pattern without alternatives.
#[derive(Clone, Copy)]
pub enum Pattern {
    /// A binding or a wildcard.
    Any,
    /// A variant or a struct, by the last segment of its path, with patterns for named fields.
    Struct(&'static str, &'static [(&'static str, Pattern)]),
    /// A variant or a tuple (the name is empty), with the patterns before and after `..`.
    Tuple(&'static str, &'static [Pattern], &'static [Pattern]),
    /// A slice: the patterns before `..`, and those after it if there is one.
    Slice(&'static [Pattern], Option<&'static [Pattern]>),
    /// Integers or characters, both ends included.
    Range(i128, i128),
    /// A string literal.
    Text(&'static str),
}

/// A field or an argument, with what its attributes ask.
#[derive(Clone, Copy)]
pub struct Field {
    /// Its name or position.
    pub name: &'static str,
    /// Earlier full names.
    pub aliases: &'static [&'static str],
    /// The shape of its type.
    pub shape: ShapeFn,
    /// The range of the integers in it, both ends included.
    pub range: Option<(i128, i128)>,
    /// The least and the greatest length of a collection.
    pub len: Option<(u32, u32)>,
    /// The mean length of a collection, where it is not to be tuned.
    pub mean: Option<f64>,
    /// The chance of `Some` or `true`, where it is not to be tuned.
    pub chance: Option<f64>,
    /// The role of `Some` or `true`.
    pub role: Role,
    /// The weight of `Some`, of `true` or of a collection's items.
    pub weight: f64,
}

impl Field {
    /// A field without attributes.
    pub const fn new(name: &'static str, shape: ShapeFn) -> Self {
        Self {
            name,
            aliases: &[],
            shape,
            range: None,
            len: None,
            mean: None,
            chance: None,
            role: Role::Plain,
            weight: 1.0,
        }
    }
}

/// Types that `#[generate(range = ..)]` applies to. An empty range does not compile:
///
/// ```compile_fail,E0080
/// #[derive(quickfuzz_generate::Generate)]
/// struct Backwards(#[generate(range = 9..=1)] u8);
///
/// quickfuzz_generate::Generator::<Backwards>::new();
/// ```
#[diagnostic::on_unimplemented(
    message = "`range` does not apply to `{Self}`",
    label = "not an integer or a `char`, nor an option, array or collection of them",
    note = "for any other type, write `#[generate(with = function)]`"
)]
pub trait Ranged {
    /// The type of the range's ends.
    type End;
}

/// Types that `#[generate(len = ..)]` and `#[generate(mean = ..)]` apply to.
#[diagnostic::on_unimplemented(
    message = "`len` and `mean` do not apply to `{Self}`",
    label = "not a collection or a `String`"
)]
pub trait Listed {}

/// Types that `#[generate(chance = ..)]` and the roles apply to.
#[diagnostic::on_unimplemented(
    message = "`chance`, `lie`, `exotic` and `extreme` do not apply to a field of type `{Self}`",
    label = "not an `Option` or a `bool`",
    note = "wrap the type in `Option`, or mark a variant of an enum"
)]
pub trait Optional {}

/// Types that `#[generate(weight = ..)]` applies to.
#[diagnostic::on_unimplemented(
    message = "`weight` does not apply to a field of type `{Self}`",
    label = "not an `Option`, a `bool` or a `Vec`",
    note = "put the weight on the variant"
)]
pub trait Weighted {}

impl Weighted for bool {}
impl<T> Weighted for Option<T> {}
impl<T> Weighted for Vec<T> {}

/// Compiles if `T` is [`Weighted`].
pub const fn weighted<T: Weighted>() {}

/// Compiles if `T` is [`Listed`].
pub const fn listed<T: Listed>() {}

/// Compiles if `T` is [`Optional`].
pub const fn optional<T: Optional>() {}

/// The family of `C`, which compiles only if it builds `T`.
pub const fn family_of<T, C: crate::Constructions<Output = T>>() -> FamilyFn {
    C::family
}

/// Draws a leaf and prints it.
// Inlined, it would bring a second copy of `draw` with it.
#[inline(never)]
pub fn print<T: Debug>(source: &mut Source<'_>, draw: fn(&mut Source<'_>) -> T) -> String {
    format!("{:?}", draw(source))
}
