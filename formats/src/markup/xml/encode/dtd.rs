//! Writes the document type declaration.

use std::fmt::{self, Display};

use super::Write;
use crate::Output;
use crate::markup::syntax::Url;
use crate::markup::xml::content::{Element, Name};
use crate::markup::xml::dtd::{
    AttributeType, Chain, Conditional, ContentSpec, CrowdKind, DeclaredName, DefaultValue,
    Definition, Doctype, Entity, ExternalId, Group, Markup, NotationId, Parameter, Particle,
    PublicId, Redeclaration, Use,
};
use crate::markup::xml::scope::{Reach, Scope};

impl Doctype {
    pub(super) fn write(&self, out: &mut Output, scope: &mut Scope, root: &Element) {
        let name = match &self.other_name {
            Some(name) => name.text(out),
            None => root.enter(out, &mut Scope::default()),
        };
        self.slip.write(out, |out| {
            write!(out, "<!DOCTYPE {name}");
            self.external.iter().for_each(|id| write!(out, " {id}"));
            out.put(if self.subset.is_empty() { ">" } else { " [" });
        });
        if !self.subset.is_empty() {
            self.subset.write(out, scope);
            self.end.write(out, |out| out.put("]>"));
        }
    }
}

impl Display for ExternalId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::System(url) => write!(f, "SYSTEM \"{url}\""),
            Self::Public(id, url) => write!(f, "{id} '{url}'"),
        }
    }
}

impl Display for PublicId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = if self.repeats > 2 || self.marks.0.contains('\'') { '"' } else { '\'' };
        let title = self.marks.0.repeat(self.repeats);
        write!(f, "PUBLIC {quote}-//{}.invalid//DTD {title}//EN{quote}", self.owner)
    }
}

impl Write for Markup {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Element(name, content, slip) => slip.write(out, |out| {
                name.write(out, "<!ELEMENT ");
                content.write(out);
                out.put(">");
            }),
            Self::Attributes(name, definitions, slip) => slip.write(out, |out| {
                name.write(out, "<!ATTLIST ");
                definitions.write(out, scope);
                out.put(">");
            }),
            Self::Entity(entity, part, slip) => {
                part.write(out, |out| slip.write(out, |out| entity.write(out, scope)));
            }
            Self::Parameter(parameter, slip) => slip.write(out, |out| parameter.write(out, scope)),
            Self::ParameterReference(reference, slip) => {
                if let Some(number) = scope.parameters.resolve(*reference, |()| true) {
                    // libxml2 takes the same reference twice in a row for an endless loop.
                    let text = format!("%p{number};");
                    if !out.trim_ascii_end().ends_with(text.as_bytes()) {
                        slip.write(out, |out| out.put(text));
                    }
                }
            }
            Self::Notation(id, part, slip) => part.write(out, |out| {
                slip.write(out, |out| match id {
                    NotationId::External(name, id) => write!(out, "<!NOTATION {name} {id}>"),
                    NotationId::Public(name, id) => write!(out, "<!NOTATION {name} {id}>"),
                });
            }),
            Self::Predefined(Redeclaration::Faithful(entity)) => write!(out, "<!ENTITY {entity}>"),
            Self::Predefined(Redeclaration::Different(entity)) => write!(out, "<!ENTITY {entity}>"),
            Self::Space(space) => out.put(space.0),
            Self::Conditional(section) => section.write(out, scope),
            Self::Amplifying(chain, fan_out) => chain.write(out, scope, *fan_out, false),
            Self::Cycle(chain) => chain.write(out, scope, 1, true),
            Self::Crowd(times, kind) => {
                (0..times.fitting(out, 64)).for_each(|number| kind.write(out, number));
            }
        }
    }
}

impl DeclaredName {
    fn write(&self, out: &mut Output, before: &str) {
        out.put(before);
        let name = match self {
            Self::Plain(name) => name.text(out),
            Self::Prefixed(prefix, local) => format!("{prefix}:{local}"),
        };
        out.put(name);
    }
}

impl ContentSpec {
    fn write(&self, out: &mut Output) {
        out.put(" ");
        match self {
            Self::Empty => out.put("EMPTY"),
            Self::Any => out.put("ANY"),
            Self::Mixed(names, starred) => {
                out.put("(#PCDATA");
                names.iter().for_each(|name| name.write(out, " | "));
                out.put(if *starred || !names.is_empty() { ")*" } else { ")" });
            }
            Self::Children(group, nesting) => {
                nesting.write(out, ["(", ")"], |out| group.write(out))
            }
        }
    }
}

impl Group {
    fn write(&self, out: &mut Output) {
        for (position, particle) in self.particles.iter().enumerate() {
            out.put(if position == 0 { "(" } else { self.connector.0 });
            match particle {
                Particle::Name(name, occurrence) => {
                    name.write(out, "");
                    out.put(occurrence.0);
                }
                Particle::Group(group) => group.write(out),
                Particle::Misplaced(particle) => out.put(particle.0),
            }
        }
        write!(out, "){}", self.occurrence);
    }
}

impl Write for Definition {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let (kind, default) = match self {
            Self::Attribute(name, kind, default) => {
                // A default would bring its prefix to elements where it is not bound.
                if let DeclaredName::Prefixed(prefix, _) = name {
                    let mark = prefix.0.as_bytes()[0];
                    write!(out, " xmlns:{prefix} CDATA 'urn:q.invalid:{mark}'");
                }
                name.write(out, " ");
                (kind, default)
            }
            Self::Reserved(name, kind, default) => {
                write!(out, " {name}");
                (kind, default)
            }
            Self::Binding(None, url) => return write_binding(out, "", url),
            Self::Binding(Some(prefix), url) => {
                return write_binding(out, &format!(":{prefix}"), url);
            }
        };
        kind.write(out);
        default.write(out, scope);
    }
}

fn write_binding(out: &mut Output, suffix: &str, url: &Url) {
    write!(out, " xmlns{suffix} CDATA #FIXED \"{}\"", url.to_string().replace('&', "&amp;"));
}

impl AttributeType {
    fn write(&self, out: &mut Output) {
        let list = |names: &[Name]| names.iter().map(|it| it.text(out)).collect::<Vec<_>>();
        let text = match self {
            Self::Keyword(keyword) => keyword.to_string(),
            Self::Enumeration(tokens) => format!("({})", list(tokens).join("|")),
            Self::Notation(names) => format!("NOTATION ({})", list(names).join(" | ")),
        };
        write!(out, " {text}");
    }
}

impl Write for DefaultValue {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Required => out.put(" #REQUIRED"),
            Self::Implied => out.put(" #IMPLIED"),
            Self::Token { fixed, token } => {
                let token = token.text(out);
                write!(out, "{} '{token}'", if *fixed { " #FIXED" } else { "" });
            }
            Self::Text(value) => {
                out.put(" \"");
                value.iter().for_each(|text| text.write(out, scope, Reach::Anywhere));
                out.put("\"");
            }
        }
    }
}

impl Write for Entity {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let begun = scope.general.begin();
        write!(out, "<!ENTITY e{} ", begun.number);
        match self {
            Self::Text(value) => write_literal(out, |out| {
                value.iter().for_each(|text| text.write(out, scope, Reach::Anywhere));
            }),
            Self::Markup(content) => {
                // Its elements are not the root, which is to use the chains.
                let chains = std::mem::take(&mut scope.chains);
                let text = out.nested(|out| content.write(out, scope));
                write_literal(out, |out| write_without_ampersands(out, &text));
                scope.chains = chains;
            }
            Self::External(id) => write!(out, "{id}"),
            Self::Unparsed(id, notation) => write!(out, "{id} NDATA {notation}"),
            Self::Unescaped(value, parameter) => {
                out.put("'");
                value.iter().for_each(|text| text.write(out, scope, Reach::Nowhere));
                let number = parameter.and_then(|it| scope.parameters.resolve(it, |()| true));
                number.inspect(|number| write!(out, "%p{number};"));
                out.put("'");
            }
        }
        out.put(">");
        let reach = match self {
            Self::Text(_) | Self::Unescaped(..) => Reach::Anywhere,
            Self::Markup(_) | Self::External(_) => Reach::Content,
            Self::Unparsed(..) => Reach::Nowhere,
        };
        scope.general.finish(begun, reach);
    }
}

/// Writes the literal whose replacement text (§4.5) is what `encode` writes.
fn write_literal(out: &mut Output, encode: impl FnOnce(&mut Output)) {
    let text = out.nested(encode);
    out.put("\"");
    for (at, &byte) in text.iter().enumerate() {
        // A reference to a general entity is left as it is (§4.4.7).
        match byte {
            b'&' if is_entity_reference(&text[at + 1..]) => out.push(byte),
            b'"' | b'%' | b'&' => write!(out, "&#{byte};"),
            _ => out.push(byte),
        }
    }
    out.put("\"");
}

/// Whether a name and a semicolon are next.
fn is_entity_reference(text: &[u8]) -> bool {
    let name = text.iter().take_while(|it| it.is_ascii_alphanumeric()).count();
    name > 0 && text[0].is_ascii_alphabetic() && text.get(name) == Some(&b';')
}

/// Leaves out each ampersand that starts no reference, as those in comments and addresses do:
/// libxml2 looks for references in all of an entity's text.
fn write_without_ampersands(out: &mut Output, text: &[u8]) {
    for (at, &byte) in text.iter().enumerate() {
        let rest = &text[at + 1..];
        if byte != b'&' || rest.starts_with(b"#") || is_entity_reference(rest) {
            out.push(byte);
        }
    }
}

/// Declares a parameter entity with the text that `encode` writes.
fn write_parameter(out: &mut Output, number: usize, encode: impl FnOnce(&mut Output)) {
    write!(out, "<!ENTITY % p{number} ");
    write_literal(out, encode);
    out.put(">");
}

impl Write for Parameter {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let begun = scope.parameters.begin();
        let number = begun.number;
        match self {
            Self::Declarations(declarations, is_used) => {
                let (general, parameters) = (scope.general.count(), scope.parameters.count());
                let chains = scope.chains.len();
                // libxml2 resolves each reference in the text before it reads any declaration there.
                let horizon = scope.general.horizon;
                scope.general.horizon = horizon.or(Some(general));
                let text = out.nested(|out| declarations.write(out, scope));
                scope.general.horizon = horizon;
                write_parameter(out, number, |out| write_without_ampersands(out, &text));
                if *is_used {
                    write!(out, "%p{number};");
                }
                // §2.9, §4.1: a standalone document cannot refer to what a parameter entity declares.
                if !*is_used || scope.is_standalone {
                    scope.general.forget(general);
                    scope.parameters.forget(parameters);
                    scope.chains.truncate(chains);
                }
                // It takes a second reference to a blank entity for an endless loop.
                if !text.contains(&b'<') {
                    return;
                }
            }
            Self::External(id) => write!(out, "<!ENTITY % p{number} {id}>"),
            Self::Fragment { declaration, start, words } => {
                let text = out.nested(|out| declaration.write(out, scope));
                let all: Vec<_> = text.split_inclusive(|byte| b" (|,\"".contains(byte)).collect();
                let (head, rest) = all.split_at(usize::from(*start) % all.len().max(1));
                let (middle, tail) = rest.split_at(rest.len().min(*words));
                let inner = scope.parameters.reserve(1);
                write_parameter(out, inner, |out| out.put(middle.concat()));
                write_parameter(out, number, |out| {
                    out.put(head.concat());
                    write!(out, "%p{inner};");
                    out.put(tail.concat());
                });
                write!(out, "%p{number};");
            }
        }
        scope.parameters.finish(begun, ());
    }
}

impl Write for Conditional {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let number = scope.parameters.reserve(1);
        let mut section = |out: &mut Output| {
            self.levels.iter().for_each(|keyword| write!(out, "<![{keyword}["));
            self.content.write(out, scope);
            out.put("]]>".repeat(self.levels.len()));
        };
        if self.in_entity {
            write_parameter(out, number, section);
            write!(out, "%p{number};");
        } else {
            section(out);
        }
    }
}

impl Chain {
    fn write(&self, out: &mut Output, scope: &mut Scope, fan_out: usize, is_cycle: bool) {
        let length = 1 << self.log_length;
        let (first, name, reference) = match self.used {
            Use::AsParameter => (scope.parameters.reserve(length), "% p", "&#37;p"),
            _ => (scope.general.reserve(length), "e", "&e"),
        };
        let last = first + length - 1;
        for number in first..=last {
            let value = match number > first {
                true => format!("{reference}{};", number - 1).repeat(fan_out),
                false if is_cycle => format!("{reference}{last};"),
                false => " ".repeat(fan_out.pow(4)),
            };
            write!(out, "<!ENTITY {name}{number} '{value}'>");
        }
        match self.used {
            Use::AsParameter => write!(out, "%p{last};"),
            used => scope.chains.push((last, used)),
        }
    }
}

impl CrowdKind {
    fn write(&self, out: &mut Output, number: usize) {
        match self {
            Self::Entities => write!(out, "<!ENTITY c{number} ''>"),
            Self::Elements => write!(out, "<!ELEMENT c{number} ANY>"),
            Self::Attributes => write!(out, "<!ATTLIST c{number} p:a NMTOKEN 'a'>"),
            Self::Notations => write!(out, "<!NOTATION c{number} SYSTEM 'q.invalid'>"),
        }
    }
}
