//! Random generators that are derived from types, and that predict and tune their own
//! distributions.
//!
//! ```
//! use quickfuzz_generate::{Generate, Generator};
//!
//! #[derive(Generate)]
//! enum Expr {
//!     Number(#[generate(range = 0..=9)] u8),
//!     Sum(Vec<Expr>),
//!     Product(Box<Expr>, Box<Expr>),
//! }
//!
//! let generator = Generator::<Expr>::builder().size(100).build()?;
//! let expr: Expr = generator.generate(7);
//!
//! // The counts are known without generating anything, and samples agree.
//! let predicted = generator.predict().get("Expr::Product").unwrap();
//! let observed = generator.sample(0..20_000).get("Expr::Product").unwrap();
//! assert!((observed / predicted - 1.0).abs() < 0.1);
//! # Ok::<(), quickfuzz_generate::Error>(())
//! ```
//!
//! - [`Generate`](macro@Generate) derives a generator, and lists the attributes.
//! - [`Generator`] makes, prints and shrinks values; its [`Builder`] sets size, depth and [`Goal`].
//! - [`interface`] and [`patterns`] turn functions and `match` arms into constructions, and
//!   [`spec!`] composes generators from them.
//! - [`Source`] is what a hand-written leaf draws from.
//! - [`Generator::put`] gives a part of a value a chosen number or string, a [`Literal`].
//! - [`check`] tests a property.
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | `Deserialized<T>`: a generator for any `T: Deserialize` |
//! | `arbitrary` | `FromArbitrary<T>`: one for any `T: Arbitrary`; and `Fuzzed<T>`, for `cargo fuzz` |
//! | `proptest` | `Strategy` for [`Generator`] |
//!
//! Generation always ends and never overflows the stack. The value of a seed, the contents of a
//! [`Tape`] and the wording of a printed value may change between releases.

mod bounds;
mod bridge;
mod builder;
mod check;
mod counts;
mod error;
mod foreign;
mod generator;
mod grammar;
mod literal;
mod macros;
mod plan;
mod predict;
mod profile;
mod quiet;
#[doc(hidden)]
pub mod rules;
mod shape;
mod sketch;
mod source;
mod spec;
mod standard;
mod tape;
mod tune;

#[cfg(feature = "arbitrary")]
pub use crate::bridge::fuzz::Fuzzed;
pub use crate::builder::Builder;
pub use crate::check::{Counterexample, check};
pub use crate::counts::{Count, Counts};
pub use crate::error::Error;
#[cfg(feature = "arbitrary")]
pub use crate::foreign::arbitrary::FromArbitrary;
#[cfg(feature = "serde")]
pub use crate::foreign::serde::Deserialized;
pub use crate::generator::Generator;
pub use crate::literal::{FromLiteral, Literal};
pub use crate::macros::{Generate, derive_all, interface, patterns, spec};
pub use crate::profile::{Profile, Role};
pub use crate::source::{Integer, Source};
pub use crate::spec::{Constructions, Spec};
#[doc(hidden)]
pub use crate::tape::{Blame, Fault};
pub use crate::tape::{Place, Tape};
pub use crate::tune::Goal;

/// A type whose values a [`Generator`] can make.
///
/// [Derive it](macro@Generate); its methods are no part of the stable interface. For a
/// hand-written generator, derive it with `#[generate(with = function)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no generator",
    label = "this type does not implement `Generate`",
    note = "add `#[derive(Generate)]` to the type, or `#[generate(with = function)]` to the field"
)]
pub trait Generate: Sized + 'static {
    #[doc(hidden)]
    fn shape() -> __private::Shape;

    #[doc(hidden)]
    fn generate(source: &mut Source<'_>, hole: __private::Hole) -> Self;
}

/// What the macros expand to. No part of the stable interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::quiet::hushed;
    pub use crate::shape::*;
    pub use crate::source::{Chosen, Hole};
}
