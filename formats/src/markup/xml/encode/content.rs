//! Writes elements and text.

use quick_xml::escape::escape;

use super::Write;
use crate::Output;
use crate::markup::syntax::Nesting;
use crate::markup::writer;
use crate::markup::xml::Style;
use crate::markup::xml::content::{
    Attribute, AttributeKind, Binding, Character, Code, Content, Element, EndTag, Name,
    QualifiedName, Radix, Text,
};
use crate::markup::xml::dtd::Use;
use crate::markup::xml::scope::{Reach, Scope};
use crate::parts::Part;

/// Readers compare each attribute with each other, so more would only look like a hang.
const MAX_ATTRIBUTES: usize = 2049;

/// The names that a start tag has used, since none may occur twice (§3.1).
#[derive(Default)]
struct Used(Vec<String>);

impl Used {
    fn admits(&mut self, name: &str) -> bool {
        let is_new = !self.0.iter().any(|used| used == name);
        self.0.push(name.to_owned());
        is_new
    }
}

impl Name {
    pub(super) fn text(&self, out: &Output) -> String {
        match self {
            Self::Common(name) => name.0.to_owned(),
            Self::Composed(start, word, part, repeats) => {
                format!("{start}{}", format!("{word}{part}").repeat(repeats * repeats / 32 + 1))
            }
            // A name is written up to four times.
            Self::Endless(start, times) => start.0.repeat(times.fitting(out, 4 * start.0.len())),
            Self::Malformed(name) => name.0.to_owned(),
        }
    }
}

impl QualifiedName {
    fn text(&self, out: &Output, scope: &Scope) -> String {
        let local = self.local.text(out);
        match scope.prefix(&self.qualifier) {
            Some(prefix) => format!("{prefix}:{local}"),
            None => local,
        }
    }
}

impl Write for Element {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let outer = scope.prefixes.len();
        let name = self.enter(out, scope);
        let chains = std::mem::take(&mut scope.chains);
        let is_one_tag =
            matches!(self.end, EndTag::IfNeeded) && self.children.is_empty() && chains.is_empty();
        let used = |wanted| chains.iter().filter(move |it| it.1 == wanted).map(|it| it.0);
        self.slip.write(out, |out| {
            write!(out, "<{name}");
            let names = &mut Used::default();
            self.bindings.iter().for_each(|binding| binding.write(out, names));
            self.attributes.iter().for_each(|attribute| attribute.write(out, scope, names));
            used(Use::InAttribute).for_each(|entity| write!(out, " e{entity}='&e{entity};'"));
            self.padding.inspect(|space| out.put(space.0));
            out.put(if is_one_tag { "/>" } else { ">" });
        });
        used(Use::InContent).for_each(|entity| write!(out, "&e{entity};"));
        self.children.write(out, scope);
        match &self.end {
            EndTag::IfNeeded if !is_one_tag => write!(out, "</{name}>"),
            EndTag::IfNeeded | EndTag::Missing => {}
            EndTag::Always(space, slip) => {
                slip.write(out, |out| write!(out, "</{name}{}>", space.map_or("", |it| it.0)));
            }
            EndTag::Mismatched(other) => {
                let other = other.text(out, scope);
                write!(out, "</{other}>");
            }
        }
        scope.prefixes.truncate(outer);
    }
}

impl Element {
    /// Brings its prefixes into scope, and returns its name.
    pub(super) fn enter(&self, out: &Output, scope: &mut Scope) -> String {
        for binding in &self.bindings {
            if let Binding::Prefixed(prefix, _) = binding {
                scope.prefixes.push(prefix.0);
            }
        }
        self.name.text(out, scope)
    }
}

impl Binding {
    fn write(&self, out: &mut Output, used: &mut Used) {
        let (name, value) = match self {
            Self::Default(url) => ("xmlns".to_owned(), url.to_string()),
            Self::NoDefault => ("xmlns".to_owned(), String::new()),
            Self::Prefixed(prefix, url) => (format!("xmlns:{prefix}"), url.to_string()),
            Self::Xml => ("xmlns:xml".into(), "http://www.w3.org/XML/1998/namespace".into()),
            Self::Forbidden(name, value) => (name.to_string(), value.to_string()),
            Self::Twice(name, url) => {
                return Part::Twice.write(out, |out| Style::PLAIN.write(out, name, url));
            }
        };
        if used.admits(&name) {
            Style::PLAIN.write(out, name, value);
        }
    }
}

impl Attribute {
    fn write(&self, out: &mut Output, scope: &mut Scope, used: &mut Used) {
        // Two prefixes can mean one namespace, so local names are kept apart.
        let key = match &self.kind {
            AttributeKind::Text(name, _) | AttributeKind::Tokens(name, ..) => &name.local.text(out),
            AttributeKind::Language(_) => "xml:lang",
            AttributeKind::Space(_) => "xml:space",
            AttributeKind::Id => "xml:id",
            AttributeKind::Base(_) => "xml:base",
            AttributeKind::Series(_, name) | AttributeKind::Crowd(_, name) => name.0,
            AttributeKind::Reserved(name, _) => name.0,
            AttributeKind::Aliased(name) => &name.text(out),
        };
        if used.admits(key) {
            self.part.write(out, |out| self.kind.write(out, scope, key, self.style));
        }
    }
}

impl AttributeKind {
    fn write(&self, out: &mut Output, scope: &mut Scope, key: &str, style: Style) {
        let series = |out: &mut Output, count| {
            (0..count).for_each(|it| write!(out, " {key}{it}='urn:q.invalid:{it}'"));
        };
        match self {
            Self::Text(name, value) => style.around(out, name.text(out, scope), |out| {
                value.iter().for_each(|text| text.write(out, scope, Reach::Anywhere));
            }),
            Self::Tokens(name, space, tokens) => {
                let tokens: Vec<_> = tokens.iter().map(|token| token.text(out)).collect();
                let padding = if style.spaced { space.0 } else { "" };
                let value = format!("{padding}{}{padding}", tokens.join(space.0));
                style.write(out, name.text(out, scope), value);
            }
            Self::Language(language) => style.write(out, key, language),
            Self::Space(handling) => style.write(out, key, handling),
            Self::Id => {
                scope.ids += 1;
                style.write(out, key, format_args!("i{}", scope.ids));
            }
            Self::Base(url) => style.write(out, key, url),
            Self::Series(count, _) => series(out, *count),
            Self::Crowd(times, _) => series(out, times.fitting(out, 40).min(MAX_ATTRIBUTES)),
            Self::Reserved(_, value) => style.write(out, key, value.text(out)),
            Self::Aliased(_) => {
                for prefix in ["x", "y"] {
                    write!(out, " xmlns:{prefix}='urn:q.invalid' {prefix}:{key}=''");
                }
            }
        }
    }
}

impl Write for Content {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Text(text) => text.write(out, scope, Reach::Content),
            Self::Space(space) => out.put(space.0),
            Self::Element(element) => element.write(out, scope),
            Self::Cdata(text, slip) => slip.write(out, |out| writer::cdata(out, &text.to_string())),
            Self::Nested(times, element) => {
                Nesting::Deep(times.unlimited())
                    .write(out, ["<b>", "</b>"], |out| element.write(out, scope));
            }
            Self::Siblings(times, element) => {
                Part::Many(*times).write(out, |out| element.write(out, scope));
            }
            Self::Misplaced(markup) => out.put(markup.0),
        }
    }
}

impl Text {
    /// Writes it for an attribute value (`Reach::Anywhere`) or for content.
    pub(super) fn write(&self, out: &mut Output, scope: &mut Scope, place: Reach) {
        match self {
            Self::Characters(text, run) => run.write(out, |out| match place {
                Reach::Anywhere => out.put(&*escape(text.to_string())),
                _ => writer::text(out, &text.to_string()),
            }),
            Self::Character(character) => character.write(out),
            Self::Predefined(name) => write!(out, "&{name};"),
            Self::Entity(reference) => {
                scope
                    .general
                    .resolve(*reference, |reach| reach <= place)
                    .inspect(|it| write!(out, "&e{it};"));
            }
            Self::Malformed(reference) => out.put(reference.0),
            Self::Slipped(text, slip) => slip.write(out, |out| write!(out, "{text}")),
        }
    }
}

impl Character {
    fn write(&self, out: &mut Output) {
        let code = match self.code {
            Code::Legal(char) => char.into(),
            Code::Surrogate(code) => code.into(),
            Code::Boundary(boundary) => boundary.value(40),
        };
        let width = self.greater_width.or(self.width).unwrap_or(0);
        match self.radix {
            Radix::Decimal => write!(out, "&#{code:0width$};"),
            Radix::Hexadecimal { capitals: true } => write!(out, "&#x{code:0width$X};"),
            Radix::Hexadecimal { capitals: false } => write!(out, "&#x{code:0width$x};"),
        }
    }
}
