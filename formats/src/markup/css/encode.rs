//! Writes a [`Stylesheet`].

use std::fmt::{self, Display};

use super::{
    Block, Condition, Declaration, Encoding, Feature, FontSource, Import, ImportSource, MediaQuery,
    Rule, RuleKind, StyleRule, Stylesheet,
};
use crate::markup::syntax::{Joined, Maybe, Pair};
use crate::parts::Charset;
use crate::{Encode, Output};

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "\"", "'", "/*", "url(", "@", "#"];

impl Encode for Stylesheet {
    fn encode(&self, out: &mut Output) {
        let (charset, marked, label) = match self.encoding {
            Encoding::Unstated => (Charset::Utf8, false, None),
            Encoding::Utf8 { marked, declared } => {
                (Charset::Utf8, marked, declared.then_some("UTF-8"))
            }
            Encoding::Utf16 { big_endian } => (Charset::Utf16 { big_endian }, true, None),
            Encoding::Latin1(label) => (Charset::Latin1, false, Some(label.0)),
            Encoding::Utf32 { big_endian, marked } => {
                (Charset::Utf32 { big_endian }, marked, Some("UTF-32"))
            }
            Encoding::Mislabelled(label) => (Charset::Utf8, false, Some(label.0)),
        };
        charset.write(out, marked, |out| {
            let mut parts = vec![
                out.nested(|out| label.iter().for_each(|it| write!(out, "@charset \"{it}\";"))),
                out.nested(|out| self.imports.iter().for_each(|import| import.write(out))),
                out.nested(|out| {
                    for (prefix, name) in &self.namespaces {
                        writeln!(out, "@namespace{} {name};", Maybe(" ", prefix));
                    }
                }),
                out.nested(|out| {
                    let rules = |out: &mut Output| Rule::write_all(&self.rules, out);
                    self.nesting.write(out, ["@media{", "}"], rules);
                }),
            ];
            self.order.apply(&mut parts);
            self.slip.write(out, |out| out.put(parts.concat()));
            self.cutoff.inspect(|it| it.apply(out, OPENERS));
        });
    }
}

impl Import {
    fn write(&self, out: &mut Output) {
        self.slip.write(out, |out| {
            match &self.source {
                ImportSource::Link(link) => write!(out, "@import {link}"),
                ImportSource::Quoted(url) => write!(out, "@import \"{url}\""),
            }
            writeln!(out, "{} {};", self.condition, Joined(&self.media, ", "));
        });
    }
}

impl Rule {
    fn write_all(rules: &[Self], out: &mut Output) {
        for rule in rules {
            out.put(rule.gap.0);
            rule.run.write(out, |out| rule.slip.write(out, |out| rule.kind.write(out)));
        }
    }

    /// The text of a `style` element.
    pub fn sheet(rules: &[Self], out: &Output) -> String {
        out.nested_text(|out| Self::write_all(rules, out))
    }
}

impl RuleKind {
    fn write(&self, out: &mut Output) {
        match self {
            Self::Style(rule) => rule.write(out),
            Self::Media(queries, rules) => {
                write_group(out, format_args!("@media {}", Joined(queries, ", ")), rules);
            }
            Self::Supports(condition, rules) => {
                let test = |it: &Declaration| out.nested_text(|out| it.write(out));
                write_group(out, format!("@supports {}", condition.text(&test)), rules);
            }
            Self::Container(name, condition, rules) => {
                let condition = condition.text(&Feature::to_string);
                write_group(out, format_args!("@container{} {condition}", Maybe(" ", name)), rules);
            }
            Self::Group(prelude, rules) => write_group(out, prelude, rules),
            Self::Layers(names) => write!(out, "@layer {};", Joined(names, ", ")),
            Self::FontFace(family, sources, descriptors) => {
                write!(out, "@font-face{{font-family:{family};src:{};", Joined(sources, ", "));
                end_with_descriptors(out, descriptors.iter().map(|it| it.0));
            }
            Self::Keyframes(name, frames) => {
                write!(out, "@keyframes {name}{{");
                frames.iter().for_each(|(selector, block)| block.write(out, selector, |_| {}));
                out.put("}");
            }
            Self::Page(selector, block, margin) => {
                block.write(out, format_args!("@page{selector}"), |out| {
                    if let Some((side, block)) = margin {
                        block.write(out, format_args!(";@{side}"), |_| {});
                    }
                });
            }
            Self::CounterStyle(name, descriptors) => {
                write!(out, "@counter-style {name}{{");
                end_with_descriptors(out, descriptors.iter().map(|it| it.0));
            }
            Self::Property(name, syntax, inherits) => {
                write!(out, "@property --{name}{{syntax:'{syntax}';inherits:{inherits}}}");
            }
            Self::Comment(text) => write!(out, "/*{}*/", text.to_string().replace('/', "")),
            Self::Unknown(name, prelude, block) => {
                // A brace would end the prelude early.
                let prelude = Joined(prelude, " ").to_string().replace('{', "(").replace('}', ")");
                match block {
                    Some(block) => block.write(out, format_args!("@{name} {prelude}"), |_| {}),
                    None => write!(out, "@{name} {prelude};"),
                }
            }
            Self::Misplaced(rule) => out.put(rule.0),
        }
    }
}

fn write_group(out: &mut Output, prelude: impl Display, rules: &[Rule]) {
    write!(out, "{prelude} {{");
    Rule::write_all(rules, out);
    out.put("}");
}

fn end_with_descriptors(out: &mut Output, descriptors: impl Iterator<Item = Pair>) {
    descriptors.for_each(|it| write!(out, "{}: {};", it.name, it.value));
    out.put("}");
}

impl StyleRule {
    fn write(&self, out: &mut Output) {
        self.nesting.write(out, [":not(", ")"], |out| {
            self.slip.write(out, |out| write!(out, "{}", self.selectors));
        });
        self.block.write(out, "", |out| {
            for (prefix, rule) in &self.nested {
                write!(out, ";{prefix}");
                rule.write(out);
            }
        });
    }
}

impl Block {
    /// `rules` writes what follows the declarations inside the braces.
    fn write(&self, out: &mut Output, prelude: impl Display, rules: impl FnOnce(&mut Output)) {
        write!(out, "{prelude}{{");
        for (position, declaration) in self.declarations.iter().enumerate() {
            declaration.write(out);
            if self.terminated || position + 1 < self.declarations.len() {
                out.put(self.separator.0);
            }
        }
        rules(out);
        out.put("}");
    }
}

impl<T> Condition<T> {
    fn text(&self, test: &dyn Fn(&T) -> String) -> String {
        let operand = |operand: &Self| match operand {
            Self::Test(_) => operand.text(test),
            _ => format!("({})", operand.text(test)),
        };
        match self {
            Self::Test(tested) => format!("({})", test(tested)),
            Self::Not(negated) => format!("not {}", operand(negated)),
            Self::Joined(junction, both) => {
                format!("{} {junction} {}", operand(&both[0]), operand(&both[1]))
            }
        }
    }
}

impl Display for MediaQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(modifier, medium, features) => {
                write!(f, "{modifier}{medium}")?;
                features.iter().try_for_each(|feature| write!(f, " and ({feature})"))
            }
            Self::Condition(condition) => f.write_str(&condition.text(&Feature::to_string)),
        }
    }
}

impl Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(name) => name.fmt(f),
            Self::Plain(feature) => write!(f, "{}: {}", feature.0.name, feature.0.value),
            Self::Range(name, relation, bound, unit) => {
                write!(f, "{name} {relation} {bound}{unit}")
            }
            Self::Between(low, name, high) => write!(f, "{low}px < {name} <= {high}em"),
        }
    }
}

impl Display for FontSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(link, format) => write!(f, "{link}{format}"),
            Self::Local(name) => write!(f, "local({name})"),
        }
    }
}
