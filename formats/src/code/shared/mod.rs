//! What the languages share: coherent names, a writer, vocabularies, nesting and faults of syntax.
//!
//! A language implements [`Language`], and [`Emit`] for each type of its model. Writing a program
//! is also its resolve pass: a declaration enters the writer's [`Scopes`](names::Scopes) once it
//! is written, and a [`Use`] picks from what is there.

mod forms;
mod names;
mod nesting;
mod operations;
mod prelude;
mod slip;
mod steps;
mod typed;
mod unfinished;
mod writer;

pub(super) use forms::{Form, forms};
pub(super) use names::{Declaration, Name, Resolved, Scope, Use};
pub(super) use nesting::{Depth, Listing};
pub(super) use operations::operations;
pub(super) use prelude::Prelude;
pub(super) use slip::Slip;
pub(super) use steps::{Indented, Steps, Suite};
pub(super) use typed::{Escaped, Items, Small, Target, Typed, Variable, any_expression};
pub(super) use unfinished::Unfinished;
pub(super) use writer::{Emit, Language, Piece, Writer, emit, emitln};

/// What `write` writes in a language that has no state.
#[cfg(test)]
fn written(budget: usize, write: impl FnOnce(&mut Writer<'_, ()>)) -> String {
    let bytes = crate::Output::new(budget).nested(|out| write(&mut Writer::new(out, ())));
    String::from_utf8(bytes).unwrap()
}

#[cfg(test)]
impl Language for () {
    type Kind = char;
}
