//! Short runs of statements from one table of operations, such as those on a queue or a proxy.

use quickfuzz_generate::Generate;

use super::{Emit, Language, Writer};

/// A few statements, each on a line of its own. The last line is not ended.
#[derive(Generate)]
pub(crate) struct Steps<T>(#[generate(len = 1..=4)] Vec<T>);

/// What starts on a new line, one level further in.
#[derive(Generate)]
pub(crate) struct Indented<T>(T);

/// The body of a function, a class or a loop.
pub(crate) type Suite<T> = Indented<Steps<T>>;

impl<L: Language, T: Emit<L>> Emit<L> for Steps<T> {
    fn emit(&self, w: &mut Writer<'_, L>) {
        w.join(&self.0, "\n");
    }
}

impl<L: Language, T: Emit<L>> Emit<L> for Indented<T> {
    fn emit(&self, w: &mut Writer<'_, L>) {
        w.put("\n");
        w.indented(|w| self.0.emit(w));
    }
}
