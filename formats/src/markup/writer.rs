//! Well-formed XML, for every model whose files are or hold XML. `quick-xml` escapes it.

use std::fmt::{self, Display, Write};

use quick_xml::Writer;
use quick_xml::escape::{escape, partial_escape};
use quick_xml::events::{BytesCData, BytesDecl, BytesPI, BytesText, Event};

use crate::Output;

const USUAL_TAG_BYTES: usize = 256;

/// An element's name and attributes.
#[must_use]
pub(crate) struct Tag {
    /// What stands between the brackets.
    text: String,
    name_len: usize,
}

impl Tag {
    pub fn new(name: impl AsRef<str>) -> Self {
        let mut text = String::with_capacity(USUAL_TAG_BYTES);
        text.push_str(name.as_ref());
        Self { name_len: text.len(), text }
    }

    pub fn rename(&mut self, name: &str) {
        self.text.drain(..self.name_len);
        self.text.insert_str(0, name);
        self.name_len = name.len();
    }

    /// Adds an attribute, whose value is escaped.
    pub fn set(&mut self, name: &str, value: impl Display) {
        self.push(name, format_args!("{value}"));
    }

    /// As [`Tag::set`].
    pub fn attr(mut self, name: &str, value: impl Display) -> Self {
        self.set(name, value);
        self
    }

    /// Adds an attribute if it has a value.
    pub fn opt(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |tag, value| tag.attr(name, value))
    }

    /// Writes `<name/>`.
    pub fn empty(&self, out: &mut Output) {
        out.push(b'<');
        out.put(&self.text);
        out.push(b'/');
        out.push(b'>');
    }

    /// Writes the start tag alone.
    pub fn open(&self, out: &mut Output) {
        out.push(b'<');
        out.put(&self.text);
        out.push(b'>');
    }

    /// Writes the end tag alone.
    pub fn close(&self, out: &mut Output) {
        out.push(b'<');
        out.push(b'/');
        out.put(&self.text[..self.name_len]);
        out.push(b'>');
    }

    /// Writes the element around what `content` writes.
    pub fn around(&self, out: &mut Output, content: impl FnOnce(&mut Output)) {
        self.open(out);
        content(out);
        self.close(out);
    }

    /// The same, but as one tag if `content` writes nothing.
    pub fn around_any(&self, out: &mut Output, content: impl FnOnce(&mut Output)) {
        self.open(out);
        let opened = out.len();
        content(out);
        if out.len() > opened {
            return self.close(out);
        }
        out.pop();
        out.put("/>");
    }

    /// Writes the element around text, which is escaped.
    pub fn text(&self, out: &mut Output, content: &str) {
        self.around(out, |out| text(out, content));
    }

    /// The value is printed in place, since hardly any has something to escape.
    fn push(&mut self, name: &str, value: fmt::Arguments<'_>) {
        self.text.push(' ');
        self.text.push_str(name);
        self.text.push('=');
        self.text.push('"');
        let start = self.text.len();
        // A `String` takes whatever it is given.
        let _ = self.text.write_fmt(value);
        if has_special(&self.text[start..]) {
            let value = self.text.split_off(start);
            self.text.push_str(&escape(value));
        }
        self.text.push('"');
    }
}

/// Writes the declaration of an XML 1.0 file in UTF-8.
pub(crate) fn declaration(out: &mut Output) {
    write(out, Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
}

/// Writes character data, which is escaped.
pub(crate) fn text(out: &mut Output, content: &str) {
    let content = if has_special(content) { partial_escape(content) } else { content.into() };
    out.put(content.as_bytes());
}

/// Writes a CDATA section, or several if the content has `]]>`.
pub(crate) fn cdata(out: &mut Output, content: &str) {
    BytesCData::escaped(content).for_each(|section| write(out, Event::CData(section)));
}

/// Writes a comment. It has no escapes, so hyphens that would end it are moved apart.
pub(crate) fn comment(out: &mut Output, content: &str) {
    let mut content = content.replace("--", "- -").replace("--", "- -");
    if content.ends_with('-') {
        content.push(' ');
    }
    write(out, Event::Comment(BytesText::from_escaped(content)));
}

/// Writes a processing instruction. It has no escapes, so a `?>` in the data is moved apart.
pub(crate) fn instruction(out: &mut Output, target: &str, data: &str) {
    let gap = if data.is_empty() { "" } else { " " };
    write(out, Event::PI(BytesPI::new(format!("{target}{gap}{}", data.replace("?>", "? >")))));
}

/// Whether anything may need escaping. Without an early exit, this looks at many bytes at once.
fn has_special(text: &str) -> bool {
    text.bytes().fold(false, |any, byte| any | matches!(byte, b'<' | b'>' | b'&' | b'\'' | b'"'))
}

fn write(out: &mut Output, event: Event<'_>) {
    // A `Vec` takes whatever it is given.
    let _ = Writer::new(&mut **out).write_event(event);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_wherever_it_stands() {
        let file = Output::new(1000).nested(|out| {
            Tag::new("a").attr("b", "\"<&").opt("c", None::<u8>).around(out, |out| {
                text(out, "<&]]>");
                cdata(out, "]]>");
                comment(out, "--->-");
                instruction(out, "p", "?>");
            });
        });
        assert_eq!(
            String::from_utf8(file).unwrap(),
            "<a b=\"&quot;&lt;&amp;\">&lt;&amp;]]&gt;<![CDATA[]]]]><![CDATA[>]]>\
             <!--- - ->- --><?p ? >?></a>"
        );
    }
}
