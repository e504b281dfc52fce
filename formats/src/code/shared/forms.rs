//! Vocabularies: the operators and library functions that share a signature.

use std::fmt;
use std::ops::Deref;

use super::{Emit, Language, Writer};

/// One entry of a vocabulary, in which `<0>` to `<9>` stand for its operands: `max(<0>, <1>)`.
///
/// An operand that can nest stands at most once, or nested forms would grow exponentially.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Form(pub &'static str);

/// Declares [word lists](crate::parts::words!) whose words are [`Form`]s and pieces of a program:
/// `forms! { IntOfStr = ["len(<0>)", "<0>.count('a')"]; }`. Put the simplest first.
macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident = [$($form:expr),+ $(,)?];)+) => {$(
        $crate::parts::words! {
            $(#[$doc])* pub(crate) $name: $crate::code::shared::Form = [$($form),+];
        }

        impl std::ops::Deref for $name {
            type Target = $crate::code::shared::Form;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl<L: $crate::code::shared::Language> $crate::code::shared::Emit<L> for $name {
            fn emit(&self, w: &mut $crate::code::shared::Writer<'_, L>) {
                w.put(self.0.0);
            }
        }
    )+};
}

pub(crate) use forms;

impl Form {
    /// Writes it, with `operands` in their places.
    pub fn apply<L: Language>(self, w: &mut Writer<'_, L>, operands: &[&dyn Emit<L>]) {
        let mut written = 0;
        for (at, _) in self.0.match_indices('<') {
            if let [_, digit @ b'0'..=b'9', b'>', ..] = self.0.as_bytes()[at..] {
                w.put(&self.0[written..at]);
                operands[usize::from(digit - b'0')].emit(w);
                written = at + 3;
            }
        }
        w.put(&self.0[written..]);
    }

    /// Like [`apply`](Self::apply), but each of its lines is indented.
    pub fn apply_indented<L: Language>(self, w: &mut Writer<'_, L>, operands: &[&dyn Emit<L>]) {
        self.0.split_inclusive('\n').for_each(|line| Self(line).apply(w, operands));
    }

    /// Like [`apply_indented`](Self::apply_indented), and ends the line.
    pub fn apply_line<L: Language>(self, w: &mut Writer<'_, L>, operands: &[&dyn Emit<L>]) {
        self.apply_indented(w, operands);
        w.put("\n");
    }

    /// The text before `<0>` and the text after it.
    pub fn halves(self) -> (&'static str, &'static str) {
        self.0.split_once("<0>").unwrap_or((self.0, ""))
    }
}

impl From<&'static str> for Form {
    fn from(text: &'static str) -> Self {
        Self(text)
    }
}

impl From<Form> for &'static str {
    fn from(form: Form) -> Self {
        form.0
    }
}

impl Deref for Form {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
    }
}

impl fmt::Debug for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.0, f)
    }
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::super::written;

    forms! {
        Comparison = ["(<1> <<0>) << 2"];
    }

    #[test]
    fn operands_take_their_places() {
        let form: Comparison = Generator::new().unwrap().generate(0);
        assert_eq!(written(100, |w| form.apply(w, &[&"a", &7u8])), "(7 <a) << 2");
    }
}
