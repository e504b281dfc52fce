//! The parameters of a content type or a disposition (RFC 2045 §5.1, RFC 2231).

use quickfuzz_generate::Generate;

use super::charset::Charset;
use super::text::{EncodedWord, LanguageTag, OptionalComment, escaped, quoted};
use crate::parts::{Claim, Order, Part, Phrase, Times, Unicode, Word, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) struct Parameter {
    value: ParameterValue,
    comment: OptionalComment,
    presence: Part,
}

#[derive(Generate)]
enum ParameterValue {
    Token(Word),
    Quoted(Word, Phrase),
    /// RFC 2231 §4.
    Extended(ExtendedValue),
    /// RFC 2231 §3 and §4.1.
    #[generate(weight = 2)]
    Continued(Continuation),
    /// RFC 2047 §5 forbids it, but many mailers write it.
    #[generate(lie)]
    EncodedWord(EncodedWord),
    #[generate(lie)]
    Malformed(MalformedParameter),
    /// A file's name that leads out of its folder, to a made-up place.
    #[generate(exotic)]
    Path(OddPath),
    #[generate(extreme)]
    EndlessSections {
        count: Times,
        are_reversed: bool,
    },
}

#[derive(Generate)]
struct ExtendedValue {
    charset: Charset,
    language: Option<LanguageTag>,
    text: Unicode,
}

#[derive(Generate)]
struct Continuation {
    /// Without it, the first section has no character set, and the others may have no escapes.
    start: Option<ExtendedValue>,
    #[generate(len = 1..=3)]
    sections: Vec<Section>,
    order: Order,
}

#[derive(Generate)]
struct Section {
    number: Claim,
    is_encoded: bool,
    text: Phrase,
}

words! {
    /// What follows the name.
    MalformedParameter = [
        "", "=", "==", "=a b", "=\"", "=\"\\", "=a\"b", "=\u{e9}", "*", "*=", "*='", "*=''%",
        "*=utf-8'a", "*=utf-8''%zz", "*=\"utf-8''a\"", "**=a", "*0", "*00=a", "*a=b", "*1*=%", ";;",
    ];
    OddPath = [
        "../missing.invalid", "/missing.invalid/a", "..\\missing.invalid", ".", "..", "a/", " ",
    ];
}

impl Parameter {
    pub fn write(&self, out: &mut Output, name: &str) {
        self.presence.write(out, |out| {
            write!(out, "; {name}");
            self.value.write(out, name);
            self.comment.encode(out);
        });
    }
}

impl ParameterValue {
    /// Writes what follows the first `name`.
    fn write(&self, out: &mut Output, name: &str) {
        match self {
            Self::Token(word) => write!(out, "={word}"),
            Self::Quoted(first, rest) => {
                out.push(b'=');
                quoted(out, format!("{first}{rest}"));
            }
            Self::Extended(value) => value.encode(out),
            Self::Continued(continuation) => continuation.write(out, name),
            Self::EncodedWord(word) => {
                out.push(b'=');
                word.encode_quoted(out);
            }
            Self::Malformed(text) => out.put(text.0),
            Self::Path(path) => {
                out.push(b'=');
                quoted(out, path.0);
            }
            Self::EndlessSections { count, are_reversed } => {
                let count = count.fitting(out, name.len() + "; *99999=a".len());
                out.put("*0=a");
                for at in 1..count {
                    write!(out, "; {name}*{}=a", if *are_reversed { count - at } else { at });
                }
            }
        }
    }
}

impl Encode for ExtendedValue {
    fn encode(&self, out: &mut Output) {
        write!(out, "*={}'{}'", self.charset.name(), self.language.map_or("", |it| it.0));
        escaped(out, '%', &self.charset.bytes(&format!("a{}", self.text)));
    }
}

impl Continuation {
    fn write(&self, out: &mut Output, name: &str) {
        let start = self.start.iter().map(|start| {
            out.nested(|out| {
                out.put("*0");
                start.encode(out);
            })
        });
        let rest = (start.len()..).zip(&self.sections).map(|(number, section)| {
            out.nested(|out| {
                write!(out, "*{}", section.number.u32(number));
                // ASCII is itself in the other character sets.
                let charset = self.start.as_ref().map(|start| start.charset);
                if let Some(charset) = charset.filter(|it| {
                    section.is_encoded || matches!(it, Charset::Utf16 { .. } | Charset::Utf7)
                }) {
                    out.put("*=");
                    escaped(out, '%', &charset.bytes(&format!("a{}", section.text)));
                } else {
                    out.push(b'=');
                    quoted(out, &section.text);
                }
            })
        });
        let mut sections: Vec<_> = start.chain(rest).collect();
        self.order.apply(&mut sections);
        out.put(sections.join(format!("; {name}").as_bytes()));
    }
}
