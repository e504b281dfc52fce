//! Writes links, their labels and their definitions.

use super::Encoder;
use crate::markup::markdown::link::{
    Autolink, Casing, Destination, DomainLabel, Label, LabelPart, Link, LinkKind, Target, Title,
};

/// The labels of one kind so far, each with whether it has been defined.
#[derive(Default)]
pub(super) struct Labels(Vec<(String, bool)>);

impl Labels {
    fn undefined(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, is_defined)| !is_defined).map(|(label, _)| label.as_str())
    }
}

impl Encoder<'_> {
    pub(super) fn link(&mut self, link: &Link) {
        self.out.put(if link.is_image { "![" } else { "[" });
        match &link.kind {
            LinkKind::Inline(content, target, end) => {
                self.inlines(content);
                self.out.put("](");
                self.target(target);
                self.put_lines(end.0);
                return self.out.put(")");
            }
            LinkKind::Full(content, label) => {
                self.inlines(content);
                self.out.put("][");
                self.label(label, |it| &mut it.links, false);
            }
            LinkKind::Collapsed(label) => {
                self.label(label, |it| &mut it.links, false);
                self.out.put("][");
            }
            LinkKind::Shortcut(label) => self.label(label, |it| &mut it.links, false),
        }
        self.out.put("]");
    }

    pub(super) fn definition(&mut self, label: &Label, target: &Target) {
        self.out.put("[");
        self.label(label, |it| &mut it.links, true);
        self.out.put("]:");
        self.target(target);
    }

    pub(super) fn footnote_label(&mut self, label: &Label, defines: bool) {
        self.out.put("[^");
        self.label(label, |it| &mut it.footnotes, defines);
        self.out.put("]");
    }

    pub(super) fn missing_definitions(&mut self) {
        for (number, label) in self.links.undefined().enumerate() {
            write!(self.out, "\n\n[{label}]: #{number}");
        }
        for (number, label) in self.footnotes.undefined().enumerate() {
            write!(self.out, "\n\n[^{label}]: {number}");
        }
    }

    fn label(&mut self, label: &Label, labels: fn(&mut Self) -> &mut Labels, defines: bool) {
        let start = self.out.len();
        match label {
            Label::New(parts) => parts.iter().for_each(|part| self.label_part(part)),
            Label::Again(position, is_upper_case) => {
                let known = &mut labels(self).0;
                let position = usize::from(*position) % known.len().max(1);
                if let Some((text, is_defined)) = known.get_mut(position) {
                    *is_defined |= defines;
                    let text = if *is_upper_case { text.to_uppercase() } else { text.clone() };
                    return self.out.put(text);
                }
                self.out.put("a");
            }
            Label::Undefined(word) => return self.out.put(word),
            Label::Blank(space) => self.put_lines(space.0),
            Label::Long(len) => self.out.put("a".repeat(*len)),
        }
        // Labels match whatever white space they have, so this one is kept on one line.
        let text = String::from_utf8_lossy(&self.out[start..]);
        let text = text.replace(&format!("\n{}", self.margin), " ");
        labels(self).0.push((text, defines));
    }

    pub(super) fn label_part(&mut self, LabelPart(text, space): &LabelPart) {
        self.text(text);
        self.put_lines(space.0);
    }

    fn target(&mut self, target: &Target) {
        self.put_lines(target.before.0);
        match &target.destination {
            Destination::Bare(url) => write!(self.out, "{url}"),
            Destination::Bracketed(url, rest) => {
                write!(self.out, "<{url}");
                rest.iter().for_each(|text| self.text(text));
                self.out.put(">");
            }
            Destination::Fragment(text) => {
                self.out.put("#");
                self.text(text);
            }
            Destination::Parenthesised(levels, nesting, word) => {
                self.out.put("#");
                nesting.write(self.out, ["(", ")"], |out| {
                    write!(out, "{}{word}{}", "(".repeat(*levels), ")".repeat(*levels));
                });
            }
            Destination::Filtered(scheme, casing) => write!(self.out, "{}0", casing.of(scheme.0)),
            Destination::Empty(is_bracketed) => self.out.put(if *is_bracketed { "<>" } else { "" }),
        }
        if let Some(Title { before, quotes, content }) = &target.title {
            let (open, close) = quotes.0.split_at(1);
            self.put_lines(if before.0.is_empty() { " " } else { before.0 });
            self.out.put(open);
            content.iter().for_each(|part| self.label_part(part));
            self.out.put(close);
        }
    }

    pub(super) fn autolink(&mut self, link: &Autolink) {
        let cycled = |motif: &str, len| motif.chars().cycle().take(len).collect::<String>();
        match link {
            Autolink::Url(url) => write!(self.out, "<{url}"),
            Autolink::Scheme(len, motif, rest) => {
                write!(self.out, "<{}:", cycled(motif.0, *len));
                self.text(rest);
            }
            Autolink::Email(name, end, labels) => {
                write!(self.out, "<{name}{end}@");
                for label in labels {
                    match label {
                        DomainLabel::Word(word) => write!(self.out, "{word}."),
                        DomainLabel::Long(len, motif) => {
                            write!(self.out, "{}.", cycled(motif.0, *len))
                        }
                    }
                }
                self.out.put("invalid");
            }
            Autolink::Extended(start, name, end) => {
                return write!(self.out, " {start}{name}.invalid{end} ");
            }
        }
        self.out.put(">");
    }
}

impl Casing {
    pub(super) fn of(self, word: &str) -> String {
        let capitals = match self {
            Self::Lower => 0,
            Self::Upper => u16::MAX,
            Self::Mixed(bits) => bits,
        };
        let cased = |(at, char): (usize, char)| {
            if capitals >> (at % 16) & 1 == 1 { char.to_ascii_uppercase() } else { char }
        };
        word.chars().enumerate().map(cased).collect()
    }
}
