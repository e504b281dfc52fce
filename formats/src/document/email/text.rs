//! The words of a header: comments, quoted strings and phrases (§3.2), and encoded words (RFC 2047).

use base64::prelude::{BASE64_STANDARD, Engine};
use quickfuzz_generate::Generate;

use super::charset::Charset;
use super::header::list;
use crate::document::excess::Depth;
use crate::parts::{Part, Phrase, Times, Unicode, Word, words};
use crate::{Encode, Output};

/// A place where the grammar allows a comment (§3.2.2).
#[derive(Generate)]
pub(super) struct OptionalComment(#[generate(chance = 0.1)] Option<Box<Comment>>);

#[derive(Generate)]
enum Comment {
    #[generate(weight = 3)]
    Text(Phrase),
    Encoded(EncodedWord),
    Nested(Word, Box<Comment>),
    #[generate(extreme, weight = 2)]
    Deep(Depth),
    #[generate(lie, weight = 2)]
    Unclosed(Depth),
    #[generate(lie, weight = 2)]
    Unopened,
}

/// §3.2.5.
#[derive(Generate)]
pub(super) struct DisplayName(#[generate(len = 1..=2)] Vec<NameWord>, OptionalComment);

#[derive(Generate)]
enum NameWord {
    #[generate(weight = 2)]
    Atom(Word),
    Quoted(Phrase),
    Encoded(EncodedWord),
    /// RFC 6532.
    International(Unicode),
    /// With a full stop after it (§4.1).
    Initial(Word),
    /// RFC 2047 §5 forbids it.
    #[generate(lie)]
    QuotedEncoded(EncodedWord),
}

/// §3.2.5.
#[derive(Generate)]
pub(super) struct Unstructured(#[generate(mean = 2)] Vec<TextWord>);

#[derive(Generate)]
enum TextWord {
    Ascii(Phrase),
    Encoded(EncodedWord),
    /// RFC 6532.
    International(Unicode),
    /// With no white space around it.
    #[generate(lie)]
    Embedded(Word, EncodedWord),
    /// In a character set that nothing names.
    #[generate(lie)]
    Unlabelled(Charset, Unicode),
    #[generate(extreme)]
    Repeated(EncodedWord, Times),
    /// Too long for a line, with nowhere to fold it.
    #[generate(lie, weight = 0.5)]
    Endless(Times),
}

/// RFC 2047 §2. A long text takes several words.
#[derive(Generate)]
pub(super) struct EncodedWord {
    charset: Charset,
    /// RFC 2231 §5.
    #[generate(chance = 0.15)]
    language: Option<LanguageTag>,
    is_base64: bool,
    text: Unicode,
    #[generate(lie, weight = 2)]
    fault: Option<WordFault>,
}

#[derive(Clone, Copy, Generate)]
enum WordFault {
    UnknownEncoding,
    Unterminated,
    /// After its text.
    Stray(StrayInWord),
    /// Words end inside characters.
    Split(#[generate(range = 1..=5)] usize),
}

words! {
    pub(super) LanguageTag = "en de en-GB zh-Hant-TW i-default x-own";
    StrayInWord = ["=", "=4", "=zz", "=00", "=0D=0A", "?", " ", "====", "=?", "\u{e9}"];
}

/// Writes `text` between delimiters, with a backslash before any of those in it (§3.2.1).
fn delimited(out: &mut Output, [open, close]: [u8; 2], text: &[u8]) {
    out.push(open);
    for byte in text {
        out.extend([open, close, b'\\'].contains(byte).then_some(b'\\'));
        out.push(*byte);
    }
    out.push(close);
}

/// §3.2.4.
pub(super) fn quoted(out: &mut Output, text: impl AsRef<[u8]>) {
    delimited(out, *b"\"\"", text.as_ref());
}

/// Writes each byte but letters and digits as `escape` and two hexadecimal digits.
pub(super) fn escaped(out: &mut Output, escape: char, bytes: &[u8]) {
    for &byte in bytes {
        match byte {
            b' ' if escape == '=' => out.push(b'_'),
            _ if byte.is_ascii_alphanumeric() => out.push(byte),
            _ => write!(out, "{escape}{byte:02X}"),
        }
    }
}

impl Encode for OptionalComment {
    fn encode(&self, out: &mut Output) {
        if let Some(comment) = &self.0 {
            out.push(b' ');
            comment.encode(out);
        }
    }
}

impl Encode for Comment {
    fn encode(&self, out: &mut Output) {
        let mut around = |before: &str, inner: &dyn Encode| {
            write!(out, "({before}");
            inner.encode(out);
            out.push(b')');
        };
        match self {
            Self::Encoded(word) => around("", word),
            Self::Nested(word, inner) => around(word, &**inner),
            Self::Text(text) => delimited(out, *b"()", text.as_bytes()),
            Self::Deep(depth) => depth.nest(out, "(", ")"),
            Self::Unclosed(depth) => depth.nest(out, "(", ""),
            Self::Unopened => out.push(b')'),
        }
    }
}

impl Encode for DisplayName {
    fn encode(&self, out: &mut Output) {
        list(out, &self.0, " ");
        self.1.encode(out);
    }
}

impl Encode for NameWord {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Atom(word) => out.put(word),
            Self::Quoted(text) => quoted(out, text),
            Self::Encoded(word) => word.encode(out),
            Self::International(text) => quoted(out, text),
            Self::Initial(word) => write!(out, "{word}."),
            Self::QuotedEncoded(word) => word.encode_quoted(out),
        }
    }
}

impl Encode for Unstructured {
    fn encode(&self, out: &mut Output) {
        list(out, &self.0, " ");
    }
}

impl Encode for TextWord {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Ascii(text) => out.put(text),
            Self::Encoded(word) => word.encode(out),
            Self::International(text) => out.put(text),
            Self::Embedded(around, word) => {
                out.put(around);
                word.encode(out);
                out.put(around);
            }
            Self::Unlabelled(charset, text) => out.put(charset.bytes(text)),
            Self::Repeated(word, times) => Part::Many(*times).write(out, |out| {
                word.encode(out);
                out.push(b' ');
            }),
            Self::Endless(times) => out.put("a".repeat(times.fitting(out, 1))),
        }
    }
}

impl EncodedWord {
    pub fn encode_quoted(&self, out: &mut Output) {
        let word = out.nested(|out| self.encode(out));
        quoted(out, word);
    }

    fn word(&self, out: &mut Output, bytes: &[u8]) {
        write!(out, "=?{}", self.charset.name());
        self.language.inspect(|language| write!(out, "*{language}"));
        out.put(match self.fault {
            Some(WordFault::UnknownEncoding) => "?X?",
            _ if self.is_base64 => "?B?",
            _ => "?q?",
        });
        if self.is_base64 {
            out.put(BASE64_STANDARD.encode(bytes))
        } else {
            escaped(out, '=', bytes)
        }
        match self.fault {
            Some(WordFault::Unterminated) => {}
            Some(WordFault::Stray(stray)) => write!(out, "{stray}?="),
            _ => out.put("?="),
        }
    }
}

impl Encode for EncodedWord {
    fn encode(&self, out: &mut Output) {
        /// So that a word nearly always keeps to its limit of 75 bytes.
        const CHARACTERS: usize = 6;

        // A word may not be empty.
        let characters: Vec<_> = self.text.chars().chain(['.']).collect();
        let mut words: Vec<_> = characters
            .chunks(CHARACTERS)
            .map(|it| self.charset.bytes(&String::from_iter(it)))
            .collect();
        if let Some(WordFault::Split(len)) = self.fault {
            words = words.concat().chunks(len).map(<[u8]>::to_vec).collect();
        }
        for (at, word) in words.iter().enumerate() {
            out.extend((at > 0).then_some(b' '));
            self.word(out, word);
        }
    }
}
