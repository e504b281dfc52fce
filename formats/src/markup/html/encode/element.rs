//! Writes an [`Element`] of the standard.

use super::{Scope, Write};
use crate::Output;
use crate::markup::css::Declaration;
use crate::markup::html::attribute::{Global, Misapplied, Quoting, WrongAttribute};
use crate::markup::html::element::{Element, Fault, Markup};
use crate::markup::syntax::{Nesting, Slip};
use crate::parts::Part;

/// Elements that have no end tag (§13.1.2, §16.2).
const VOID: &[&str] = &[
    "area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img", "input",
    "keygen", "link", "meta", "param", "source", "track", "wbr",
];

/// Elements whose end tag is implied by whatever may follow them (§13.1.2.4).
const SELF_ENDING: &[&str] =
    &["colgroup", "dd", "dt", "li", "option", "rt", "tbody", "td", "tfoot", "th", "thead", "tr"];

/// Elements that may not be inside another of their name. There, only their children are written.
const EXCLUSIVE: &[&str] = &["a", "button", "form", "nobr"];

/// Readers compare each attribute with each other, so more would only look like a hang.
const MAX_ATTRIBUTES: usize = 2049;

const PLAIN: &Markup = &Markup {
    globals: Vec::new(),
    quoting: Quoting::Double,
    capitals: false,
    terse: false,
    followed_by: None,
    misapplied: None,
    fault: Fault::None,
    start_slip: Slip::None,
    end_slip: Slip::None,
};

impl Write for Element {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let name = self.name;
        if name.is_empty() || EXCLUSIVE.contains(&name) && scope.open.contains(&name) {
            return self.children.iter().for_each(|child| child.write(out, scope));
        }
        match self.markup().fault {
            Fault::Wrapped(outer) => {
                write!(out, "<{outer}>");
                self.write_whole(out, scope);
                write!(out, "</{outer}>");
            }
            Fault::Nested(times) => {
                let tags = [format!("<{name}>"), format!("</{name}>")];
                Nesting::Deep(times.unlimited())
                    .write(out, [&tags[0], &tags[1]], |out| self.write_whole(out, scope));
            }
            Fault::Repeated(times) => {
                Part::Many(times).write(out, |out| self.write_whole(out, scope))
            }
            _ => self.write_whole(out, scope),
        }
        self.markup().followed_by.inspect(|space| out.put(space.0));
    }
}

impl Element {
    fn markup(&self) -> &Markup {
        self.markup.as_ref().unwrap_or(PLAIN)
    }

    fn spelled(&self, name: &str) -> String {
        if self.markup().capitals { name.to_ascii_uppercase() } else { name.to_owned() }
    }

    fn written_name(&self) -> &'static str {
        if let Fault::Renamed(name) = self.markup().fault { name.0 } else { self.name }
    }

    fn write_whole(&self, out: &mut Output, scope: &mut Scope) {
        let markup = self.markup();
        if let Fault::Overlapped(other, true) = markup.fault {
            write!(out, "<{other}>");
        }
        if !matches!(markup.fault, Fault::Unopened) {
            markup.start_slip.write(out, |out| self.write_start(out, scope));
        }
        scope.open.push(self.written_name());
        for position in 0..=self.children.len() {
            if let Fault::Interrupted(at, soup) = &markup.fault
                && usize::from(*at) % (self.children.len() + 1) == position
            {
                soup.write(out, scope);
            }
            self.children.get(position).inspect(|child| child.write(out, scope));
        }
        scope.open.pop();
        markup.end_slip.write(out, |out| self.write_end(out));
    }

    pub(super) fn write_start(&self, out: &mut Output, scope: &mut Scope) {
        let markup = self.markup();
        write!(out, "<{}", self.spelled(self.written_name()));
        let mut attributes: Vec<_> =
            self.attributes.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        markup.globals.iter().for_each(|global| global.add(&mut attributes, out, scope));
        for (position, (name, value)) in attributes.iter().enumerate() {
            if attributes[..position].iter().all(|earlier| earlier.0 != *name) {
                markup.quoting.write(out, &self.spelled(name), value);
            }
        }
        markup.misapplied.iter().for_each(|attributes| attributes.write(out));
        // html5lib does not take the slash on a frame.
        let may_have_slash = VOID.contains(&self.name) && self.name != "frame";
        let has_slash =
            matches!(markup.fault, Fault::SelfClosed) || may_have_slash && !markup.terse;
        out.put(if has_slash { "/>" } else { ">" });
    }

    fn write_end(&self, out: &mut Output) {
        let (markup, name) = (self.markup(), self.spelled(self.written_name()));
        match markup.fault {
            Fault::Unclosed | Fault::SelfClosed => {}
            Fault::Reopened => write!(out, "<{name}>"),
            Fault::ClosedAs(other) => write!(out, "</{other}>"),
            Fault::Overlapped(other, true) => write!(out, "</{other}>a</{name}>"),
            Fault::Overlapped(other, false) => write!(out, "<{other}>a</{name}>b</{other}>"),
            Fault::None if VOID.contains(&self.name) => {}
            Fault::None if markup.terse && SELF_ENDING.contains(&self.name) => {}
            _ => write!(out, "</{name}>"),
        }
    }
}

impl Global {
    fn add(&self, attributes: &mut Vec<(String, String)>, out: &mut Output, scope: &mut Scope) {
        attributes.push(match self {
            Self::Id => {
                scope.ids += 1;
                ("id".into(), format!("i{}", scope.ids - 1))
            }
            Self::Listed(setting) => (setting.0.name.into(), setting.0.value.into()),
            Self::Title(text) => ("title".into(), text.to_string()),
            Self::Data(name, text) => (format!("data-{name}"), text.to_string()),
            Self::Handler(event, code) => (event.to_string(), code.to_string()),
            Self::SimpleStyle(style) => ("style".into(), style.to_string()),
            Self::Style(style) => ("style".into(), Declaration::inline(&**style, out)),
            Self::Crowd(times) => {
                let count = times.fitting(out, 12).min(MAX_ATTRIBUTES);
                return (0..count).for_each(|number| write!(out, " data-{number}"));
            }
        });
    }
}

impl Misapplied {
    pub(super) fn write(&self, out: &mut Output) {
        for attribute in &self.0 {
            match attribute {
                WrongAttribute::Value(name, value) => write!(out, " {name}=\"{value}\""),
                WrongAttribute::NearMiss(it) => write!(out, " {}=\"{}\"", it.0.name, it.0.value),
                WrongAttribute::Valueless(name) => write!(out, " {name}"),
                WrongAttribute::Twice(name, first, second) => {
                    write!(out, " {name}=\"{first}\" {name}='{second}'");
                }
                WrongAttribute::Number(name, number) => write!(out, " {name}={}", number.value(33)),
                WrongAttribute::Address(name, url, tail) => write!(out, " {name}=\"{url}{tail}\""),
                WrongAttribute::Unescaped(name, text) => write!(out, " {name}={text}"),
                WrongAttribute::Malformed(attribute) => write!(out, " {attribute}"),
            }
        }
    }
}
