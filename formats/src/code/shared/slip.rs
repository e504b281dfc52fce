//! Faults of syntax: one token of a piece of a program is lost, repeated, moved or replaced.

use quickfuzz_generate::Generate;

use super::{Emit, Language, Writer};
use crate::parts::{Edit, Tokens};

/// A fault at one token, with `T` as the language's vocabulary of stray tokens.
///
/// It belongs inside a variant that is marked as a lie.
#[derive(Generate)]
pub(crate) struct Slip<T> {
    /// Taken modulo the number of tokens.
    #[generate(range = 0..1000)]
    token: usize,
    fault: Fault<T>,
}

#[derive(Generate)]
enum Fault<T> {
    Dropped,
    Doubled,
    SwappedWithNext,
    RestDropped,
    #[generate(weight = 2)]
    Inserted(T),
    #[generate(weight = 2)]
    Replaced(T),
}

impl<T> Slip<T> {
    /// Writes `piece` with this fault in it.
    pub fn apply<L: Language>(&self, w: &mut Writer<'_, L>, piece: &dyn Emit<L>)
    where
        T: Emit<L>,
    {
        let start = w.out.len();
        piece.emit(w);
        let tokens = tokens(w.out, start);
        let position = self.token % tokens.ranges.len().max(1);
        // A stray is written where it will stand, since its indentation depends on what precedes it.
        let mut written = |stray: &T| {
            let rest = w.out.split_off(tokens.get(position).start);
            let stray = w.captured(|w| stray.emit(w));
            w.out.put(rest);
            stray
        };
        let edit = match &self.fault {
            Fault::Dropped => Edit::Dropped,
            Fault::Doubled => Edit::Doubled,
            Fault::SwappedWithNext => Edit::Swapped(position + 1),
            Fault::RestDropped => Edit::Cut,
            Fault::Inserted(stray) => Edit::Inserted(&written(stray)),
            Fault::Replaced(stray) => Edit::Replaced(&written(stray)),
        };
        tokens.edit(w.out, position, edit);
    }
}

/// The words of `out` from `start` on, and each other byte that is not white space.
fn tokens(out: &[u8], start: usize) -> Tokens {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut end = start;
    let runs = out[start..].chunk_by(|left, right| in_word(left) && in_word(right)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    let ranges: Vec<_> = runs.filter(|run| !out[run.start].is_ascii_whitespace()).collect();
    Tokens { end: ranges.last().map_or(start, |last| last.end), ranges, gap: b" " }
}

#[cfg(test)]
mod tests {
    use super::super::written;
    use super::*;

    #[test]
    fn each_fault_strikes_its_token() {
        for (fault, expected) in [
            (Fault::Dropped, "if (x)\n"),
            (Fault::Doubled, "if ab ab(x)\n"),
            (Fault::SwappedWithNext, "if (abx)\n"),
            (Fault::RestDropped, "if \n"),
            (Fault::Inserted("?"), "if ? ab(x)\n"),
            (Fault::Replaced("?"), "if ?(x)\n"),
        ] {
            let slip = Slip { token: 6, fault };
            assert_eq!(written(99, |w| slip.apply(w, &"if ab(x)\n")), expected);
            assert!(written(99, |w| slip.apply(w, &"")).len() <= 2);
        }
    }
}
