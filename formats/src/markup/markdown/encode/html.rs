//! Writes HTML.

use super::Encoder;
use crate::markup::markdown::html::{
    Attribute, AttributeValue, Content, ContentPart, HtmlBlock, Markup, TagName,
};

impl Encoder<'_> {
    pub(super) fn html_block(&mut self, block: &HtmlBlock) {
        match block {
            HtmlBlock::Verbatim(name, casing, attributes, content, after) => {
                let name = casing.of(name.0);
                write!(self.out, "<{name}");
                attributes.iter().for_each(|attribute| self.attribute(attribute));
                self.enclosed(">", content, &format!("</{name}>"));
                self.text(after);
            }
            HtmlBlock::Markup(markup, after) => {
                self.markup(markup);
                after.iter().for_each(|content| self.enclosed("", content, ""));
            }
        }
    }

    pub(super) fn markup(&mut self, markup: &Markup) {
        match markup {
            Markup::OpenTag { name, attributes, space, is_empty } => {
                write!(self.out, "<{}", name.spelled());
                attributes.iter().for_each(|attribute| self.attribute(attribute));
                self.put_lines(space.0);
                self.out.put(if *is_empty { "/>" } else { ">" });
            }
            Markup::ClosingTag(name, space) => {
                self.put_lines(&format!("</{}{space}>", name.spelled()))
            }
            Markup::Comment(content) => self.enclosed("<!--", content, "-->"),
            Markup::ProcessingInstruction(content) => self.enclosed("<?", content, "?>"),
            Markup::Declaration(name, content) => {
                self.enclosed(&format!("<!{name} "), content, ">")
            }
            Markup::Cdata(content) => self.enclosed("<![CDATA[", content, "]]>"),
            Markup::ShortComment(comment) => self.out.put(comment.0),
            Markup::Unclosed(opener, content) => self.enclosed(opener.0, content, ""),
        }
    }

    fn enclosed(&mut self, open: &str, content: &Content, close: &str) {
        self.out.put(open);
        for part in &content.0 {
            match part {
                ContentPart::Text(part) => self.label_part(part),
                ContentPart::NearEnd(text) => self.put_lines(text.0),
            }
        }
        self.out.put(close);
    }

    fn attribute(&mut self, Attribute { before, name: (name, end), value }: &Attribute) {
        self.put_lines(if before.0.is_empty() { " " } else { before.0 });
        write!(self.out, "{name}{end}");
        if let Some(AttributeValue { space, quote, text }) = value {
            self.put_lines(&format!("{space}={space}{quote}"));
            text.iter().for_each(|text| self.text(text));
            self.out.put(quote.0);
        }
    }
}

impl TagName {
    fn spelled(&self) -> String {
        match self {
            Self::Block(name, casing) => casing.of(name.0),
            Self::Inline(name, casing) => casing.of(name.0),
            Self::Similar(name, len, letter) => format!("{:.len$}{letter}", name.0),
            Self::Custom(word) => format!("x-{word}"),
        }
    }
}
