//! Faults of syntax: one token of a piece of a program is lost, repeated, moved or replaced.

use std::ops::Range;

use quickfuzz_generate::Generate;

use super::{Emit, Language, Writer};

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
        let text = w.captured(|w| piece.emit(w));
        let tokens = tokens(&text);
        let position = self.token % tokens.len().max(1);
        let Range { start, end } = tokens.get(position).cloned().unwrap_or(0..0);
        let token = &text[start..end];
        w.out.put(&text[..start]);
        let resume = match &self.fault {
            Fault::Dropped => end,
            Fault::Doubled => {
                w.out.put([token, b" "].concat());
                start
            }
            Fault::SwappedWithNext => {
                let next = tokens.get(position + 1).cloned().unwrap_or(end..end);
                w.out.put([&text[next.clone()], &text[end..next.start], token].concat());
                next.end
            }
            Fault::RestDropped => tokens.last().map_or(0, |last| last.end),
            Fault::Inserted(stray) => {
                stray.emit(w);
                w.out.push(b' ');
                start
            }
            Fault::Replaced(stray) => {
                stray.emit(w);
                end
            }
        };
        w.out.put(&text[resume..]);
    }
}

/// The words of `text`, and each other byte that is not white space.
fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut end = 0;
    let runs = text.chunk_by(|left, right| in_word(left) && in_word(right)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.filter(|run| !text[run.start].is_ascii_whitespace()).collect()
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
