//! Faults of syntax: a token of a construct is lost, doubled, moved or joined by a stray one.

use std::fmt;

use quickfuzz_generate::{Generate, Source};

use crate::Output;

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
#[generate(with = |source| Position(source.int(0..=9999)))]
pub(crate) struct Position(usize);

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
        if matches!(self, Self::None) || out.len() == start {
            return;
        }
        let text = out.split_off(start);
        let mut tokens = tokens(&text);
        let len = tokens.len();
        match self {
            Self::None => {}
            Self::Dropped(at) => _ = tokens.remove(at.0 % len),
            Self::Doubled(at) => tokens.insert(at.0 % len, tokens[at.0 % len]),
            Self::Swapped(at) => tokens.swap(at.0 % len, (at.0 + 1) % len),
            Self::Inserted(at, stray) => tokens.insert(at.0 % (len + 1), stray.0),
            Self::Replaced(at, stray) => tokens[at.0 % len] = stray.0,
            Self::Cut(at) => tokens.truncate(at.0 % len),
        }
        tokens.into_iter().for_each(|token| out.put(token));
    }
}

/// Words, runs of white space and single other bytes. An address is one token up to the slash
/// after its host, so that no slip can make it name another host.
fn tokens(mut text: &[u8]) -> Vec<&[u8]> {
    let mut tokens = Vec::new();
    while !text.is_empty() {
        let run = |from: usize, belongs: fn(&u8) -> bool| {
            from + text[from..].iter().take_while(|byte| belongs(byte)).count()
        };
        let len = match run(0, |byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
            0 => run(0, u8::is_ascii_whitespace).max(1),
            word if text[word..].starts_with(b"://") => run(word + 3, |&byte| byte != b'/') + 1,
            word => word,
        };
        tokens.extend(text.split_off(..len.min(text.len())));
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_never_split_from_its_scheme() {
        let tokens = tokens(b"<a  b='http://u@c.invalid:80/d'>");
        assert_eq!(tokens.join(&b'|'), b"<|a|  |b|=|'|http://u@c.invalid:80/|d|'|>");
    }
}
