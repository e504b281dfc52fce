//! Faults of syntax: a token of a construct is lost, doubled, moved or joined by a stray one.

use std::fmt;
use std::ops::Range;

use quickfuzz_generate::{Generate, Source};

use crate::Output;
use crate::parts::{Edit, Tokens};

/// What goes wrong with the tokens of a construct. Positions are taken modulo their number.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Slip {
    None,
    #[generate(lie, weight = 0.8)]
    Dropped(Position),
    #[generate(lie, weight = 0.15)]
    Doubled(Position),
    #[generate(lie, weight = 0.15)]
    Swapped(Position),
    #[generate(lie, weight = 0.6)]
    Inserted(Position, Stray),
    #[generate(lie, weight = 0.4)]
    Replaced(Position, Stray),
    /// It stops before this token.
    #[generate(lie, weight = 0.4)]
    Cut(Position),
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Position(source.int(0..=LAST_POSITION)))]
pub(crate) struct Position(usize);

const LAST_POSITION: usize = 9999;

/// Punctuation, a control character, or bytes that are no character in UTF-8.
#[derive(Clone, Copy, Generate)]
#[generate(with = stray)]
pub(crate) struct Stray(pub &'static [u8]);

const PUNCTUATION: &[u8] = b" <>&\"'%;:,=/\\()[]{}|*+?!#@-0x\n";
const UNPRINTABLE: &[&[u8]] = &[
    b"\0",
    b"\x01",
    b"\x0c",
    b"\x7f",
    b"\x80",
    b"\xff",
    b"\xc3",
    b"\xe2\x82",
    b"\xf0\x9f\x98",
    b"\xc0\x80",
    b"\xe0\x80\x80",
    b"\xed\xa0\x80",
    b"\xef\xbf\xbe",
    b"\xef\xbb\xbf",
    b"\xc3\x97",
    b"\xc2\x85",
    b"\xf4\x90\x80\x80",
    b"\xf8\x88\x80\x80\x80",
];

fn stray(source: &mut Source<'_>) -> Stray {
    if source.flag(0.4) {
        Stray(source.pick::<&[u8]>(UNPRINTABLE))
    } else {
        Stray(std::slice::from_ref(source.pick(PUNCTUATION)))
    }
}

impl fmt::Debug for Stray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

impl Slip {
    /// Appends what `encode` writes, with this fault.
    pub fn write(self, out: &mut Output, encode: impl FnOnce(&mut Output)) {
        let start = out.len();
        encode(out);
        self.apply(out, start);
    }

    /// Edits the end of `out`, from `start` on.
    pub fn apply(self, out: &mut Output, start: usize) {
        if !matches!(self, Self::None) && out.len() > start {
            self.edit(out, start);
        }
    }

    fn edit(self, out: &mut Output, start: usize) {
        let reachable = tokens(&out[start..]).take(LAST_POSITION + 2);
        let ranges: Vec<_> = reachable.map(|it| start + it.start..start + it.end).collect();
        let count = ranges.len();
        let (position, edit) = match self {
            Self::None => return,
            Self::Dropped(at) => (at.0 % count, Edit::Dropped),
            Self::Doubled(at) => (at.0 % count, Edit::Doubled),
            Self::Swapped(at) => (at.0 % count, Edit::Swapped((at.0 + 1) % count)),
            Self::Inserted(at, stray) => (at.0 % (count + 1), Edit::Inserted(stray.0)),
            Self::Replaced(at, stray) => (at.0 % count, Edit::Replaced(stray.0)),
            Self::Cut(at) => (at.0 % count, Edit::Cut),
        };
        Tokens { ranges, end: out.len(), gap: b"" }.edit(out, position, edit);
    }
}

/// Where the words, the runs of white space and the single other bytes are. A host's name is one
/// token, and so is an address up to the slash after its host, so that no slip can name another.
fn tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let run = |from: usize, belongs: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| belongs(byte)).count()
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = Some(end).filter(|&start| start < text.len())?;
        end = match run(start, |byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
            word if word == start => run(start, u8::is_ascii_whitespace).max(start + 1),
            word if text[word..].starts_with(b"://") => {
                text.len().min(run(word + 3, |&byte| byte != b'/') + 1)
            }
            word => host_len(&text[start..]).map_or(word, |len| start + len),
        };
        Some(start..end)
    })
}

/// The length of the name under `.invalid` that `text` starts with, if it does.
fn host_len(text: &[u8]) -> Option<usize> {
    const DOMAIN: &[u8] = b".invalid";
    // RFC 1035, §2.3.4.
    const LONGEST_NAME: usize = 255;

    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b".-".contains(byte);
    let name = &text[..text.iter().take(LONGEST_NAME).take_while(in_name).count()];
    name.windows(DOMAIN.len()).position(|it| it == DOMAIN).map(|at| at + DOMAIN.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_never_split_from_its_scheme() {
        let text = b"<a  b='http://u@c.invalid:80/d'>";
        let tokens: Vec<_> = tokens(text).map(|token| &text[token]).collect();
        assert_eq!(tokens.join(&b'|'), b"<|a|  |b|=|'|http://u@c.invalid:80/|d|'|>");
    }

    #[test]
    fn a_host_is_never_split_from_its_domain() {
        let text = b"<a.b@c-d.org.invalid> www.e.invalid/f";
        let tokens: Vec<_> = tokens(text).map(|token| &text[token]).collect();
        assert_eq!(tokens.join(&b'|'), b"<|a|.|b|@|c-d.org.invalid|>| |www.e.invalid|/|f");
    }

    #[test]
    fn each_slip_changes_the_token_that_it_names() {
        let stray = Stray(b"&");
        for (slip, expected) in [
            (Slip::Dropped(Position(1)), "ab12"),
            (Slip::Doubled(Position(3)), "abab=12"),
            (Slip::Swapped(Position(0)), "=ab12"),
            (Slip::Swapped(Position(2)), "12=ab"),
            (Slip::Inserted(Position(3), stray), "ab=12&"),
            (Slip::Replaced(Position(2), stray), "ab=&"),
            (Slip::Cut(Position(1)), "ab"),
        ] {
            let mut out = Output::new(100);
            out.put("kept");
            slip.write(&mut out, |out| out.put("ab=12"));
            assert_eq!(String::from_utf8_lossy(&out), format!("kept{expected}"));
        }
    }
}
