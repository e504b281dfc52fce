//! The pieces of a language that has a Rust type for each of its own types.

use std::marker::PhantomData;

use quickfuzz_generate::Generate;

use super::{Emit, Language, Use, Writer};

/// An expression whose values are all of one of a language's types, which `T` lists.
pub(crate) trait Typed<T> {
    const TYPE: T;
}

/// Declares an expression of any type, whose variants are named like those of the enum of types,
/// and makes the expression in each [`Typed`].
macro_rules! any_expression {
    (enum $name:ident in $language:ty as $type:ident {
        $($variant:ident($expression:ty) = $weight:literal,)*
    }) => {
        /// An expression of any type, which the encoder can ask for.
        #[derive(quickfuzz_generate::Generate)]
        pub(crate) enum $name {
            $(#[generate(weight = $weight)] $variant($expression),)*
        }

        impl $name {
            pub fn of(&self) -> $type {
                match self {
                    $(Self::$variant(_) => $type::$variant,)*
                }
            }
        }

        impl $crate::code::shared::Emit<$language> for $name {
            fn emit(&self, w: &mut $crate::code::shared::Writer<'_, $language>) {
                match self {
                    $(Self::$variant(it) => $crate::code::shared::Emit::emit(it, w),)*
                }
            }
        }

        $(impl $crate::code::shared::Typed<$type> for $expression {
            const TYPE: $type = $type::$variant;
        })*
    };
}

pub(crate) use any_expression;

/// The value of a variable that has the type of the expression `T`.
#[derive(Generate)]
pub(crate) struct Variable<T>(pub Use, #[generate(default)] PhantomData<T>);

/// Such a variable, where it is assigned to.
#[derive(Generate)]
pub(crate) struct Target<T>(pub Use, #[generate(default)] PhantomData<T>);

/// A few items, with commas between them.
#[derive(Generate)]
pub(crate) struct Items<T>(#[generate(len = 1..=4)] Vec<T>);

impl<L: Language, T: Emit<L>> Emit<L> for Items<T> {
    fn emit(&self, w: &mut Writer<'_, L>) {
        w.join(&self.0, ", ");
    }
}

/// A decimal literal that is small enough to be a count or an exponent.
#[derive(Debug, Generate)]
#[generate(with = |source| Small(source.count(6.0, 130)))]
pub(crate) struct Small(usize);

impl<L: Language> Emit<L> for Small {
    fn emit(&self, w: &mut Writer<'_, L>) {
        self.0.emit(w);
    }
}

/// Text with a backslash before each quote and backslash, for the inside of a string literal.
#[derive(Generate)]
pub(crate) struct Escaped<T>(T);

impl<L: Language, T: std::ops::Deref<Target = str>> Emit<L> for Escaped<T> {
    fn emit(&self, w: &mut Writer<'_, L>) {
        w.put(&self.0.replace('\\', r"\\").replace('\'', r"\'").replace('"', "\\\""));
    }
}
