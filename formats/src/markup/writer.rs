//! Well-formed XML, written through `quick-xml`, for every model whose files are or hold XML.

use std::fmt::Display;

use quick_xml::Writer;
use quick_xml::escape::partial_escape;
use quick_xml::events::{BytesCData, BytesDecl, BytesPI, BytesStart, BytesText, Event};

use crate::Output;

/// An element's name and attributes.
#[must_use]
pub(crate) struct Tag(BytesStart<'static>);

impl Tag {
    pub fn new(name: impl Into<String>) -> Self {
        Self(BytesStart::new(name.into()))
    }

    /// Adds an attribute, whose value is escaped.
    pub fn attr(mut self, name: &str, value: impl Display) -> Self {
        self.0.push_attribute((name, value.to_string().as_str()));
        self
    }

    /// Adds an attribute if it has a value.
    pub fn opt(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |tag, value| tag.attr(name, value))
    }

    /// Writes `<name/>`.
    pub fn empty(&self, out: &mut Output) {
        write(out, Event::Empty(self.0.borrow()));
    }

    /// Writes the start tag alone.
    pub fn open(&self, out: &mut Output) {
        write(out, Event::Start(self.0.borrow()));
    }

    /// Writes the end tag alone.
    pub fn close(&self, out: &mut Output) {
        write(out, Event::End(self.0.to_end()));
    }

    /// Writes the element around what `content` writes.
    pub fn around(&self, out: &mut Output, content: impl FnOnce(&mut Output)) {
        self.open(out);
        content(out);
        self.close(out);
    }

    /// Writes the element around text, which is escaped.
    pub fn text(&self, out: &mut Output, content: &str) {
        self.around(out, |out| text(out, content));
    }
}

/// Writes the declaration of an XML 1.0 file in UTF-8.
pub(crate) fn declaration(out: &mut Output, standalone: Option<&str>) {
    write(out, Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), standalone)));
}

/// Writes character data, which is escaped.
pub(crate) fn text(out: &mut Output, content: &str) {
    write(out, Event::Text(BytesText::from_escaped(partial_escape(content))));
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
