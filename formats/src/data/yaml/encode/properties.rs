//! Writes tags, anchors and aliases.

use super::Encoder;
use crate::data::shared::repeat;
use crate::data::yaml::properties::{Alias, Anchor, Properties, Suffix, Tag, UriPiece};
use crate::{Encode, Output};

/// A node that expands to more aliases than this is not used again, so that valid files cannot
/// grow exponentially when they are read.
const MOST_EXPANSIONS: usize = 6;

/// The anchored nodes of a document.
#[derive(Default)]
pub(super) struct Anchors {
    nodes: Vec<Anchored>,
    /// The last of the document before.
    stale: Option<String>,
    names: usize,
    /// The aliases so far, and those inside the nodes that they stand for.
    expansions: usize,
    /// In an entry that is repeated, they would be too.
    pub are_left_out: bool,
}

struct Anchored {
    name: String,
    is_mapping: bool,
    /// What an alias of it adds to the expansions, once it is finished.
    expansions: Option<usize>,
}

impl Anchors {
    pub fn begin_document(&mut self) {
        self.stale = std::mem::take(&mut self.nodes).pop().map(|node| node.name);
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// Forgets all but the first `count`.
    pub fn forget(&mut self, count: usize) {
        self.nodes.truncate(count);
    }

    pub fn fresh_name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}_{}", self.names)
    }

    fn name(&mut self, anchor: &Anchor, out: &Output) -> String {
        match anchor {
            Anchor::Numbered => self.fresh_name(""),
            Anchor::New(name) => self.fresh_name(&name.to_string()),
            Anchor::Again(position) => self.any(*position).unwrap_or("A").to_owned(),
            Anchor::Punctuated(word, end) => self.fresh_name(&format!("{word}{end}")),
            Anchor::Endless(times) => self.fresh_name(&"a".repeat(times.fitting(out, 8))),
            Anchor::Nameless => String::new(),
            Anchor::Two(first, second) => format!("{first} &{second}"),
        }
    }

    fn any(&self, position: u8) -> Option<&str> {
        self.nodes.iter().cycle().nth(position.into()).map(|node| node.name.as_str())
    }

    fn resolve(&mut self, alias: Alias, needs_mapping: bool) -> Option<&str> {
        match alias {
            Alias::Earlier(position) => {
                let is_light =
                    |node: &Anchored| node.expansions.is_some_and(|it| it <= MOST_EXPANSIONS);
                let fitting = self
                    .nodes
                    .iter()
                    .filter(|it| is_light(it) && (it.is_mapping || !needs_mapping));
                let node = fitting.cycle().nth(position.into())?;
                self.expansions += node.expansions?;
                Some(&node.name)
            }
            Alias::Any(position) => self.any(position),
            Alias::Stale => self.stale.as_deref().or(Some("A")),
            Alias::Undefined => Some("A"),
        }
    }
}

impl Properties {
    pub(super) fn is_empty(&self) -> bool {
        self.anchor.is_none() && self.tag.is_none()
    }
}

impl Encoder<'_> {
    /// Appends each property and a space, and then the content. `standard` is the name of the tag
    /// that suits that.
    pub(super) fn node(
        &mut self,
        properties: &Properties,
        standard: &str,
        content: &mut dyn FnMut(&mut Self),
    ) {
        let (number, before) = (self.anchors.count(), self.anchors.expansions);
        if properties.is_tag_first {
            self.tag(properties.tag.as_ref(), standard);
        }
        let anchor = properties.anchor.as_ref().filter(|_| !self.anchors.are_left_out);
        if let Some(anchor) = anchor {
            let name = self.anchors.name(anchor, self.out);
            write!(self.out, "&{name} ");
            let is_mapping = standard == "map";
            self.anchors.nodes.push(Anchored { name, is_mapping, expansions: None });
        } else if properties.anchor.is_some() && properties.tag.is_none() {
            // The caller may rely on there being a property.
            self.tag(Some(&Tag::Standard(false)), standard);
        }
        if !properties.is_tag_first {
            self.tag(properties.tag.as_ref(), standard);
        }
        content(self);
        if anchor.is_some() {
            self.anchors.nodes[number].expansions = Some(1 + self.anchors.expansions - before);
        }
    }

    pub(super) fn alias(&mut self, alias: Alias, needs_mapping: bool) {
        match self.anchors.resolve(alias, needs_mapping) {
            Some(name) => write!(self.out, "*{name}"),
            None => {
                let properties =
                    Properties { anchor: Some(Anchor::Numbered), tag: None, is_tag_first: false };
                self.node(&properties, "map", &mut |encoder| encoder.out.put("{}"));
            }
        }
    }

    pub(super) fn tag(&mut self, tag: Option<&Tag>, standard: &str) {
        let out = &mut *self.out;
        match tag {
            None => return,
            Some(Tag::Standard(false)) => write!(out, "!!{standard}"),
            Some(Tag::Standard(true)) => write!(out, "!<tag:yaml.org,2002:{standard}>"),
            Some(Tag::NonSpecific) => out.put("!"),
            Some(Tag::Local(suffix)) => suffix.write(out, "!"),
            Some(Tag::Shorthand(position, suffix)) => {
                let named = self.handles.iter().filter(|handle| handle.len() > "!!".len());
                suffix
                    .write(out, named.cycle().nth((*position).into()).map_or("!", String::as_str));
            }
            Some(Tag::Verbatim(prefix, suffix)) => {
                out.put("!<");
                suffix.write(out, prefix.0);
                out.put(">");
            }
            Some(Tag::Mismatched(name)) => write!(out, "!!{name}"),
            Some(Tag::UndeclaredHandle(name)) => write!(out, "!U{name}!x-"),
            Some(Tag::Malformed(tag)) => out.put(tag.0),
        }
        out.put(" ");
    }
}

impl Suffix {
    fn write(&self, out: &mut Output, prefix: &str) {
        write!(out, "{prefix}x-");
        self.0.iter().for_each(|piece| piece.encode(out));
    }
}

impl Encode for UriPiece {
    fn encode(&self, out: &mut Output) {
        let start = out.len();
        match self {
            Self::Word(word) => out.put(word),
            Self::Mark(mark) => out.put(mark.0),
            Self::Escaped(char) => write!(out, "%{:02x}", u32::from(*char)),
            Self::EscapedWide(char) => char.0.bytes().for_each(|byte| write!(out, "%{byte:02X}")),
            Self::Endless(times, piece) => {
                piece.encode(out);
                repeat(out, start, *times);
            }
            Self::Malformed(escape) => out.put(escape.0),
        }
    }
}
