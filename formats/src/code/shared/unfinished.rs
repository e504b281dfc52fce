//! Programs that end inside a token, or deep inside brackets.

use quickfuzz_generate::Generate;

use super::Form;
use crate::Output;
use crate::parts::{Cutoff, Keyword, Times};

/// The end of a program, with `T` as the language's vocabulary of whole tokens and `W` as that of
/// forms which nest. Nothing follows it, not even the end of a line.
///
/// It belongs inside a construction that is marked as a lie.
#[derive(Generate)]
pub(crate) enum Unfinished<T, W> {
    /// One more token, of which at least the first byte is there and at least the last is not.
    #[generate(weight = 4)]
    Token(T, #[generate(range = 0..840)] usize),
    /// Among the program's own tokens.
    #[generate(weight = 2)]
    Cut(Cutoff),
    /// Levels that are opened and never closed.
    Unclosed(W, Times),
}

impl<T: Keyword + Copy, W: Keyword + Copy> Unfinished<T, W> {
    /// Ends the program in `out`, whose tokens and escapes start with `openers`.
    pub fn apply(&self, out: &mut Output, openers: &[&str]) {
        match *self {
            Self::Token(token, kept) => {
                let token = token.word().as_bytes();
                start_line(out);
                out.put(&token[..=kept % (token.len() - 1)]);
            }
            Self::Cut(cutoff) => cutoff.apply(out, openers),
            Self::Unclosed(wrapper, times) => {
                let (open, _) = Form(wrapper.word()).halves();
                start_line(out);
                times.nest(out, [open.as_bytes(), b"", b""]);
            }
        }
    }
}

/// The last line may be a comment.
fn start_line(out: &mut Output) {
    if out.last().is_some_and(|&last| last != b'\n') {
        out.push(b'\n');
    }
}
