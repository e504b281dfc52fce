//! Writes a program: its text, its indentation and its scopes.

use std::fmt;

use super::names::{Name, Scope, Scopes};
use crate::Output;
use crate::parts::Word;

/// A language, as the state that its encoder keeps while it writes.
pub(crate) trait Language {
    /// What it knows of a declared name.
    type Kind: Clone;
}

/// A piece of a program in the language `L`.
pub(crate) trait Emit<L: Language> {
    fn emit(&self, w: &mut Writer<'_, L>);
}

/// Writes pieces one after another: `emit!(w, "(", left, " + ", right, ")")`.
macro_rules! emit {
    ($w:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::code::shared::Emit::emit(&$piece, $w);)+
    }};
}

/// Like [`emit!`], and ends the line.
macro_rules! emitln {
    ($w:expr, $($piece:expr),+ $(,)?) => {{
        $crate::code::shared::emit!($w, $($piece),+, "\n");
    }};
}

pub(crate) use {emit, emitln};

/// A program so far. Whatever starts a line is indented; bytes put straight in `out` are not.
pub(crate) struct Writer<'a, L: Language> {
    pub out: &'a mut Output,
    pub names: Scopes<L::Kind>,
    pub state: L,
    /// One level of indentation.
    pub indentation: &'static str,
    pub level: usize,
}

impl<'a, L: Language> Writer<'a, L> {
    pub fn new(out: &'a mut Output, state: L) -> Self {
        Self { out, names: Scopes::new(), state, indentation: "  ", level: 0 }
    }

    /// Appends `text`. Lines that start inside it are not indented.
    pub fn put(&mut self, text: &str) {
        if self.out.last() == Some(&b'\n') && !text.is_empty() {
            (0..self.level).for_each(|_| self.out.put(self.indentation));
        }
        self.out.put(text);
    }

    /// Makes `write!` work, with no error to handle.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        if self.out.last() == Some(&b'\n') {
            self.put(&arguments.to_string());
        } else {
            self.out.write_fmt(arguments);
        }
    }

    /// Appends `items` with `separator` between them.
    pub fn join<T: Emit<L>>(&mut self, items: impl IntoIterator<Item = T>, separator: &str) {
        self.join_with(items, separator, |w, item| item.emit(w));
    }

    /// Calls `write` for each of `items`, with `separator` between them.
    pub fn join_with<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.put(separator);
            }
            write(self, item);
        }
    }

    /// What `write` writes, taken back out so that it can be looked at or placed elsewhere.
    pub fn captured(&mut self, write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let start = self.out.len();
        write(self);
        self.out.split_off(start)
    }

    /// Runs `write` one level further in.
    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.level += 1;
        write(self);
        self.level -= 1;
    }

    /// Runs `write` in a scope of its own.
    pub fn scoped(&mut self, scope: Scope, write: impl FnOnce(&mut Self)) {
        self.names.enter(scope);
        write(self);
        self.names.leave();
    }

    /// Runs `write` in a scope of its own, one level further in.
    pub fn block(&mut self, scope: Scope, write: impl FnOnce(&mut Self)) {
        self.scoped(scope, |w| w.indented(write));
    }
}

impl<L: Language> Emit<L> for str {
    fn emit(&self, w: &mut Writer<'_, L>) {
        w.put(self);
    }
}

impl<L: Language, T: Emit<L> + ?Sized> Emit<L> for &T {
    fn emit(&self, w: &mut Writer<'_, L>) {
        T::emit(self, w);
    }
}

impl<L: Language, T: Emit<L>> Emit<L> for Box<T> {
    fn emit(&self, w: &mut Writer<'_, L>) {
        T::emit(self, w);
    }
}

impl<L: Language, T: Emit<L>> Emit<L> for Option<T> {
    fn emit(&self, w: &mut Writer<'_, L>) {
        if let Some(piece) = self {
            piece.emit(w);
        }
    }
}

/// A piece that a closure writes.
pub(crate) struct Piece<F>(pub F);

impl<L: Language, F: Fn(&mut Writer<'_, L>)> Emit<L> for Piece<F> {
    fn emit(&self, w: &mut Writer<'_, L>) {
        self.0(w);
    }
}

macro_rules! displayed {
    ($($type:ty)*) => {$(
        impl<L: Language> Emit<L> for $type {
            fn emit(&self, w: &mut Writer<'_, L>) {
                write!(w, "{self}");
            }
        }
    )*};
}

displayed!(Name Word String char u8 u16 u32 u64 usize i8 i16 i32 i64);

#[cfg(test)]
mod tests {
    use super::super::written;
    use super::*;

    #[test]
    fn a_block_indents_its_lines_and_ends_its_names() {
        let text = written(100, |w| {
            emitln!(w, "do");
            w.block(Scope::Block, |w| {
                let name = w.names.declare_fresh('v', 'i');
                emit!(w, name, " = ");
                w.join([1u8, 2], ", ");
                emitln!(w, None::<u8>, ";");
                w.indented(|w| emitln!(w, "", "'a\nb'"));
            });
            emitln!(w, "end ", w.names.visible().count());
        });
        assert_eq!(text, "do\n  v1 = 1, 2;\n    'a\nb'\nend 0\n");
    }
}
