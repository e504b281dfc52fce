//! The bodies of the text types.

use super::entity::{TextBody, TextLine, TextType};
use crate::Output;
use crate::markup::writer;

impl TextBody {
    pub fn content_type(&self) -> String {
        let subtype = match self.subtype {
            TextType::Plain => "plain",
            TextType::Flowed { deletes_spaces: false } => "plain; format=flowed",
            TextType::Flowed { deletes_spaces: true } => "plain; format=flowed; delsp=yes",
            TextType::Html => "html",
            TextType::Enriched => "enriched",
        };
        format!("text/{subtype}; charset={}", self.charset.name())
    }

    /// The text in its character set, before any transfer encoding.
    pub fn bytes(&self, out: &Output, line_end: &str) -> Vec<u8> {
        // A character set and a transfer encoding may each make it longer.
        let text = Output::new(out.room() / 4).nested_text(|out| {
            for line in &self.lines {
                self.subtype.line(out, line);
                out.put(line_end);
            }
        });
        self.charset.bytes(&text)
    }
}

impl TextType {
    fn line(self, out: &mut Output, line: &TextLine) {
        match line {
            TextLine::Prose(text) => self.text(out, text),
            TextLine::Quotation(levels, text) => self.marked(out, self.quotation(), *levels, text),
            TextLine::Emphasis(text) => self.marked(out, self.emphasis(), 1, text),
            TextLine::Link(host) if self == Self::Html => {
                write!(out, "<a href=\"http://{host}.invalid/\">{host}</a>");
            }
            TextLine::Link(host) => write!(out, "http://{host}.invalid/"),
            TextLine::Special(line) => out.put(line.0),
            TextLine::DeepQuotation(times) => {
                let levels = times.fitting(out, self.quotation().concat().len());
                self.marked(out, self.quotation(), levels, "");
            }
        }
    }

    fn quotation(self) -> [&'static str; 2] {
        match self {
            Self::Plain | Self::Flowed { .. } => [">", ""],
            Self::Html => ["<blockquote>", "</blockquote>"],
            Self::Enriched => ["<excerpt>", "</excerpt>"],
        }
    }

    fn emphasis(self) -> [&'static str; 2] {
        match self {
            Self::Plain | Self::Flowed { .. } => ["*", "*"],
            Self::Html => ["<em>", "</em>"],
            Self::Enriched => ["<color><param>red</param>", "</color>"],
        }
    }

    fn marked(self, out: &mut Output, [open, close]: [&str; 2], levels: usize, text: &str) {
        out.put(open.repeat(levels));
        self.text(out, text);
        out.put(close.repeat(levels));
    }

    fn text(self, out: &mut Output, text: &str) {
        match self {
            Self::Plain => out.put(text),
            // The first space is stuffing, and the last joins the next line to this one.
            Self::Flowed { .. } => write!(out, " {text} "),
            Self::Html => writer::text(out, text),
            Self::Enriched => out.put(text.replace('<', "<<")),
        }
    }
}
