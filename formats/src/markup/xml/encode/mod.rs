//! Writes a [`Document`]. Tags and declarations are written here rather than by the shared writer,
//! which has one style of quotes and spaces and knows no DTD.

mod content;
mod dtd;

use std::fmt::Display;

use super::scope::Scope;
use super::{
    Comment, Document, Encoding, Instruction, Label, Node, Standalone, Style, Version,
    XmlDeclaration,
};
use crate::markup::syntax::{Slip, Space};
use crate::markup::writer;
use crate::parts::{Charset, Cutoff};
use crate::{Encode, Output};

/// What references, values and markup start with.
const OPENERS: &[&str] = &["&", "&#", "&#x", "\"", "'", "<", "</", "<![CDATA[", "<?", "%"];

/// A part of a document.
trait Write {
    fn write(&self, out: &mut Output, scope: &mut Scope);
}

impl<T: Write> Write for [T] {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        self.iter().for_each(|item| item.write(out, scope));
    }
}

impl Write for Space {
    fn write(&self, out: &mut Output, _: &mut Scope) {
        out.put(self.0);
    }
}

impl Encode for Document {
    fn encode(&self, out: &mut Output) {
        let (charset, marked) = self.encoding.charset();
        charset.write(out, marked, |out| {
            self.slip.write(out, |out| self.write_parts(out));
            self.cutoff.inspect(|it| cut(out, *it));
        });
        self.trailing.inspect(|garbage| out.put(garbage.bytes()));
        let len = out.len().saturating_sub(self.short_by.unwrap_or(0));
        out.truncate(len);
    }
}

/// A cutoff may write an opener that the text lacks, but every comment must come from a [`Node`].
fn cut(out: &mut Output, cutoff: Cutoff) {
    let comment = memchr::memmem::find(out, b"<!--").map(|_| "<!--");
    cutoff.apply(out, &[OPENERS, comment.as_slice()].concat());
}

impl Document {
    fn write_parts(&self, out: &mut Output) {
        let is_standalone =
            self.declaration.is_some_and(|it| matches!(it.standalone, Standalone::Yes));
        let scope = &mut Scope { is_standalone, ..Scope::default() };
        let required = self.encoding.needs_label().then_some(XmlDeclaration::PLAIN);
        let mut ends = vec![out.len()];
        self.declaration.or(required).inspect(|it| it.write(out, &self.encoding));
        ends.push(out.len());
        self.prolog.write(out, scope);
        if let Some(doctype) = &self.doctype {
            doctype.write(out, scope, &self.root);
        }
        ends.push(out.len());
        self.nesting.write(out, ["<a>", "</a>"], |out| self.root.write(out, scope));
        ends.push(out.len());
        self.epilog.write(out, scope);
        ends.push(out.len());

        let mut parts: Vec<_> = ends.windows(2).map(|ends| &out[ends[0]..ends[1]]).collect();
        self.order.apply(&mut parts);
        let ordered = parts.concat();
        out.truncate(ends[0]);
        out.put(ordered);
    }
}

impl Encoding {
    /// The character set, and whether it has a byte order mark.
    fn charset(&self) -> (Charset, bool) {
        match *self {
            Self::Utf8 { marked } => (Charset::Utf8, marked),
            Self::Utf16 { big_endian, marked } => (Charset::Utf16 { big_endian }, marked),
            Self::Latin1 => (Charset::Latin1, false),
            Self::Ascii(_) => (Charset::Ascii, false),
            Self::Ucs4 { big_endian, marked } => (Charset::Utf32 { big_endian }, marked),
            Self::Ebcdic => (Charset::Ebcdic, false),
        }
    }

    fn needs_label(&self) -> bool {
        !matches!(self, Self::Utf8 { .. } | Self::Utf16 { marked: true, .. })
    }

    fn label(&self) -> &'static str {
        match self {
            Self::Utf8 { .. } => "UTF-8",
            Self::Utf16 { marked: true, .. } => "UTF-16",
            Self::Utf16 { big_endian: true, .. } => "UTF-16BE",
            Self::Utf16 { big_endian: false, .. } => "UTF-16LE",
            Self::Latin1 => "ISO-8859-1",
            Self::Ascii(name) => name.0,
            Self::Ucs4 { .. } => "ISO-10646-UCS-4",
            Self::Ebcdic => "IBM037",
        }
    }
}

impl XmlDeclaration {
    const PLAIN: Self = Self {
        version: Version::First,
        label: Label::True,
        standalone: Standalone::Unstated,
        style: Style::PLAIN,
        slip: Slip::None,
    };

    fn write(&self, out: &mut Output, encoding: &Encoding) {
        let style = self.style;
        self.slip.write(out, |out| {
            out.put("<?xml");
            match self.version {
                Version::First => style.write(out, "version", "1.0"),
                Version::Later(minor) => style.write(out, "version", format_args!("1.{minor}")),
                Version::Unknown(version) => style.write(out, "version", version),
            }
            match self.label {
                Label::IfNeeded if !encoding.needs_label() => {}
                Label::True | Label::IfNeeded => style.write(out, "encoding", encoding.label()),
                Label::Other(label) => style.write(out, "encoding", label),
            }
            match self.standalone {
                Standalone::Unstated => {}
                Standalone::Yes => style.write(out, "standalone", "yes"),
                Standalone::No => style.write(out, "standalone", "no"),
            }
            out.put("?>");
        });
    }
}

impl Style {
    const PLAIN: Self = Self { before: Space(" "), spaced: false, apostrophes: false };

    /// Writes an attribute whose value has no quotes or `<`.
    fn write(self, out: &mut Output, name: impl Display, value: impl Display) {
        self.around(out, name, |out| out.put(value.to_string().replace('&', "&amp;")));
    }

    fn around(self, out: &mut Output, name: impl Display, value: impl FnOnce(&mut Output)) {
        let quote = if self.apostrophes { '\'' } else { '"' };
        write!(out, "{}{name}{}{quote}", self.before, if self.spaced { " = " } else { "=" });
        value(out);
        write!(out, "{quote}");
    }
}

impl<T: Write> Write for Node<T> {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Comment(comment) => comment.slip.write(out, |out| comment.write(out)),
            Self::Instruction(instruction, slip) => slip.write(out, |out| instruction.write(out)),
            Self::Other(other) => other.write(out, scope),
        }
    }
}

impl Comment {
    fn write(&self, out: &mut Output) {
        let text = out.nested_text(|out| self.run.write(out, |out| write!(out, "{}", self.text)));
        match &self.double_hyphen {
            Some(rest) => write!(out, "<!--{text}--{rest}-->"),
            None => writer::comment(out, &text),
        }
    }
}

impl Instruction {
    fn write(&self, out: &mut Output) {
        match self {
            Self::Private(target, data) => {
                let data = data.as_ref().map(ToString::to_string).unwrap_or_default();
                writer::instruction(out, &target.text(out), &data);
            }
            Self::Link(target, url) => write!(out, "<?{target}=\"{url}\"?>"),
            Self::Reserved(target, data) => writer::instruction(out, target.0, &data.to_string()),
        }
    }
}
