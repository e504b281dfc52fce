//! Writes a [`Page`].

mod element;

use super::attribute::{Quoting, Script};
use super::content::{Body, Character, Comment, Custom, Flow, Metadata, Phrasing};
use super::element::Element;
use super::soup::{Soup, Token};
use super::{Doctype, Encoding, Page};
use crate::markup::css::Rule;
use crate::markup::syntax::{Joined, Prose};
use crate::markup::{svg, writer};
use crate::parts::{Charset, Word};
use crate::{Encode, Output};

#[derive(Default)]
pub(super) struct Scope {
    /// The names of the open elements, from the outermost.
    open: Vec<&'static str>,
    ids: usize,
}

/// A part of a page.
pub(super) trait Write {
    fn write(&self, out: &mut Output, scope: &mut Scope);
}

impl<T: Write> Write for [T] {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        self.iter().for_each(|item| item.write(out, scope));
    }
}

/// What references, values and markup start with.
const OPENERS: &[&str] = &["&", "&#", "&#x", "\"", "'", "<", "</", "<!", "<!--", "<![CDATA[", "="];

impl Encode for Page {
    fn encode(&self, out: &mut Output) {
        let (charset, marked) = match self.encoding {
            Encoding::Marked => (Charset::Utf8, true),
            Encoding::Utf16 { big_endian } => (Charset::Utf16 { big_endian }, true),
            Encoding::Latin1 | Encoding::Mislabelled(_, true) => (Charset::Latin1, false),
            Encoding::Unstated => (Charset::Ascii, false),
            _ => (Charset::Utf8, false),
        };
        charset.write(out, marked, |out| {
            let mut parts = self.parts(out);
            if let Some(intruder) = &self.intruder {
                let part = out.nested(|out| {
                    let scope = &mut Scope::default();
                    intruder.content.write(out, scope);
                    intruder.body.iter().for_each(|body| body.write(out, scope));
                });
                parts.insert(intruder.position, part);
            }
            self.order.apply(&mut parts);
            self.slip.write(out, |out| out.put(parts.join(self.gap.0.as_bytes())));
            self.cutoff.inspect(|it| it.apply(out, OPENERS));
        });
    }
}

impl Page {
    /// The doctype, each tag of the skeleton, and the content of the head and of the body.
    fn parts(&self, out: &Output) -> Vec<Vec<u8>> {
        let is_xml = matches!(self.doctype, Doctype::Xml(..));
        let root = Element::plain("html").settings(self.root_settings.iter().copied());
        let root = root.opt("xmlns", is_xml.then_some("http://www.w3.org/1999/xhtml"));
        let body = Element::plain("body").settings(self.body_settings.iter().copied());
        let has_body = matches!(self.body, Body::Content(..));
        let [root, body] =
            [root, body].map(|it| out.nested(|out| it.write_start(out, &mut Scope::default())));
        let tag = |tag: &[u8], is_there: bool| if is_there { tag.to_vec() } else { Vec::new() };
        let scope = &mut Scope { open: vec!["html", "head"], ids: 0 };
        let head = out.nested(|out| self.write_head(out, scope));
        scope.open[1] = "body";
        vec![
            out.nested(|out| self.write_prolog(out)),
            tag(&root, self.explicit || is_xml),
            tag(b"<head>", self.explicit),
            head,
            tag(b"</head>", self.explicit),
            // Without this tag, a first child that may stand in the head would.
            tag(&body, has_body && (self.explicit || self.body.starts_ambiguously())),
            out.nested(|out| self.body.write(out, scope)),
            tag(b"</body>", has_body && self.explicit),
            tag(b"</html>", self.explicit),
        ]
    }

    fn write_prolog(&self, out: &mut Output) {
        match &self.doctype {
            Doctype::Standard(doctype) => out.put(doctype.0),
            Doctype::Legacy(owner, system, slip) => slip.write(out, |out| {
                write!(out, "<!DOCTYPE HTML PUBLIC \"-//{owner}.invalid//DTD Page//EN\"");
                system.iter().for_each(|system| write!(out, "\n  \"{system}\""));
                out.put(">");
            }),
            Doctype::Xml(declaration, slip) => {
                slip.write(out, |out| write!(out, "{declaration}<!DOCTYPE html>"));
            }
            Doctype::Missing => {}
            Doctype::Malformed(doctype) => out.put(doctype.0),
        }
        self.comment.iter().for_each(|text| write_comment(out, text));
    }

    fn write_head(&self, out: &mut Output, scope: &mut Scope) {
        let pragma =
            |label| format!("http-equiv=Content-Type content=\"text/html; charset={label}\"");
        match self.encoding {
            Encoding::Declared => out.put("<meta charset=\"utf-8\">"),
            Encoding::Latin1 => out.put("<meta charset=windows-1252>"),
            Encoding::Pragma => write!(out, "<meta {}>", pragma("utf-8")),
            Encoding::Mislabelled(label, true) => write!(out, "<meta charset='{label}'>"),
            Encoding::Mislabelled(label, false) => write!(out, "<meta {}>", pragma(label.0)),
            _ => {}
        }
        let title = writer::Tag::new("title");
        self.title_part.write(out, |out| title.text(out, &self.title.to_string()));
        self.head.write(out, scope);
    }
}

impl Body {
    fn starts_ambiguously(&self) -> bool {
        let Self::Content(_, content) = self else { return false };
        !matches!(content.first(), Some(Flow::Known(Element { name: "p" | "div" | "table", .. })))
    }
}

impl Write for Body {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Content(nesting, content) => {
                nesting.write(out, ["<div>", "</div>"], |out| content.write(out, scope));
            }
            Self::Frames(frames) => frames.write(out, scope),
        }
    }
}

impl Write for Metadata {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Comment(comment) => comment.write(out),
            Self::Known(element) => element.write(out, scope),
        }
    }
}

impl Write for Flow {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Phrasing(phrasing) => phrasing.write(out, scope),
            Self::Element(element) => element.write(out, scope),
            Self::Known(element) => element.write(out, scope),
        }
    }
}

impl Write for Phrasing {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Text(text, run) => run.write(out, |out| text.write(out, scope)),
            Self::Space(space) => out.put(space.0),
            Self::Character(Character::Named(name)) => write!(out, "&{name};"),
            Self::Character(Character::Numeric(code)) => write!(out, "&#{code};"),
            Self::Character(Character::Malformed(all)) => write!(out, "{}", Joined(all, " ")),
            Self::Character(Character::Boundary(code)) => write!(out, "&#{};", code.value(33)),
            Self::Comment(comment) => comment.write(out),
            Self::Element(element) => element.write(out, scope),
            Self::Known(element) => element.write(out, scope),
        }
    }
}

impl<T: Write> Write for Custom<T> {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        self.slip.write(out, |out| {
            write!(out, "<x-{}", self.name);
            for (position, (name, value, quoting)) in self.attributes.iter().enumerate() {
                quoting.write(out, &format!("{name}{position}"), &value.to_string());
            }
            out.put(">");
        });
        self.children.write(out, scope);
        write!(out, "</x-{}>", self.name);
    }
}

impl Quoting {
    fn write(self, out: &mut Output, name: &str, value: &str) {
        let value = value.replace('&', "&amp;");
        let is_plain = |char: char| !char.is_ascii_whitespace() && !"\"'=<>`".contains(char);
        match self {
            Self::Bare if value.is_empty() => write!(out, " {name}"),
            // The space keeps a slash that ends the tag out of the value.
            Self::Bare if value.chars().all(is_plain) => write!(out, " {name}={value} "),
            Self::Single => write!(out, " {name}='{}'", value.replace('\'', "&#39;")),
            Self::Spaced => write!(out, "\n{name} = \"{}\"", value.replace('"', "&quot;")),
            _ => write!(out, " {name}=\"{}\"", value.replace('"', "&quot;")),
        }
    }
}

impl Comment {
    fn write(&self, out: &mut Output) {
        self.1.write(out, |out| write_comment(out, &self.0.to_string()));
    }
}

/// Unlike XML's, it may not start with `>` or `->`.
fn write_comment(out: &mut Output, text: &str) {
    writer::comment(out, text.trim_start_matches(['-', '>']));
}

impl Write for Soup {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let outer = scope.open.len();
        self.0.write(out, scope);
        scope.open.truncate(outer);
    }
}

impl Write for Token {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let open = |index: &u8| {
            let from_innermost = usize::from(*index) % scope.open.len().max(1);
            scope.open.iter().rev().nth(from_innermost).copied().unwrap_or("html")
        };
        match self {
            Self::Start(name, attributes) => {
                write!(out, "<{name}");
                attributes.iter().for_each(|attributes| attributes.write(out));
                out.put(">");
                scope.open.push(name.0);
            }
            Self::End(name) => write!(out, "</{name}>"),
            Self::Structural(tag) => write!(out, "<{tag}>"),
            Self::SelfClosed(name) => write!(out, "<{name}/>"),
            Self::StartAgain(index) => write!(out, "<{}>", open(index)),
            Self::EndOpen(index) => write!(out, "</{}>", open(index)),
            Self::Text(text) => out.put(text),
            Self::Space(space) => out.put(space.0),
            Self::Content(content) => content.write(out, scope),
            Self::Bogus(markup) => out.put(markup.0),
        }
    }
}

impl Write for Prose {
    fn write(&self, out: &mut Output, _: &mut Scope) {
        writer::text(out, &self.to_string());
    }
}

impl Write for Word {
    fn write(&self, out: &mut Output, _: &mut Scope) {
        out.put(self);
    }
}

impl Write for Script {
    fn write(&self, out: &mut Output, _: &mut Scope) {
        out.put(self.0);
    }
}

impl Write for &'static str {
    fn write(&self, out: &mut Output, _: &mut Scope) {
        writer::text(out, self);
    }
}

impl Write for Vec<Rule> {
    fn write(&self, out: &mut Output, _: &mut Scope) {
        let sheet = Rule::sheet(self, out);
        out.put(sheet);
    }
}

impl Write for svg::Inline {
    fn write(&self, out: &mut Output, _: &mut Scope) {
        self.encode(out);
    }
}
