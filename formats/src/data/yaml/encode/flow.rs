//! Writes flow nodes, and the keys of both styles.

use super::{Context, Encoder};
use crate::data::shared::{Keys, repeat};
use crate::data::yaml::node::{
    Flow, FlowEntries, FlowEntryKind, FlowLevel, Gap, Key, Link, Merge, Repetition,
};

/// In bytes, which are never fewer than the 1,024 characters of §7.4.2.
const LONGEST_KEY: usize = 1000;

impl Encoder<'_> {
    pub(super) fn flow(&mut self, flow: &Flow, context: Context) {
        let inside = Context { is_in_flow: true, ..context };
        match flow {
            Flow::Scalar(properties, scalar) => self.flow_scalar(properties, scalar, context),
            Flow::Empty(properties) if properties.is_empty() => self.out.put("~"),
            Flow::Empty(properties) => self.node(properties, "null", &mut |_| {}),
            Flow::Alias(alias) => self.alias(*alias, false),
            Flow::Sequence(properties, entries) => {
                self.node(properties, "seq", &mut |it| it.flow_collection(entries, false, inside));
            }
            Flow::Mapping(properties, entries) => {
                self.node(properties, "map", &mut |it| it.flow_collection(entries, true, inside));
            }
            Flow::Set(members) => {
                self.out.put("!!set {");
                for (number, member) in members.iter().enumerate() {
                    write!(self.out, "{member}{number}, ");
                }
                self.out.put("}");
            }
            Flow::Ordered(is_map, pairs) => {
                self.out.put(if *is_map { "!!omap [" } else { "!!pairs [" });
                for (number, (key, value)) in pairs.iter().enumerate() {
                    write!(self.out, "{key}{number}: ");
                    self.flow(value, inside);
                    self.out.put(", ");
                }
                self.out.put("]");
            }
            Flow::Cycle(link) => {
                let name = self.anchors.fresh_name("C");
                write!(self.out, "&{name} {}", link.collection(&name, 1));
            }
            Flow::Nested(depth, level) => {
                let [open, close] = level.brackets();
                depth.nest(self.out, [open, b"a", close]);
            }
            Flow::Unclosed(depth, level) => depth.nest(self.out, [level.brackets()[0], b"", b""]),
            Flow::AliasWithProperties(properties, alias) => {
                self.out.put(if properties.is_empty() { "&A " } else { "" });
                self.node(properties, "map", &mut |encoder| encoder.alias(*alias, false));
            }
        }
    }

    fn flow_collection(&mut self, collection: &FlowEntries, is_mapping: bool, context: Context) {
        let (start, mut keys) = (self.out.len(), Keys::default());
        self.out.put(if is_mapping { "{" } else { "[" });
        for entry in &collection.entries {
            if !is_mapping {
                keys = Keys::default();
            }
            self.repeated(entry.repetition, "", &mut |encoder| {
                let before = encoder.out.len();
                encoder.gap(&entry.before, context);
                let start = encoder.out.len();
                encoder.flow_entry(&entry.kind, is_mapping, context, &mut keys);
                if encoder.out.len() == start {
                    return encoder.out.truncate(before);
                }
                encoder.gap(&entry.after, context);
                encoder.out.put(",");
            });
        }
        self.out.pop_if(|last| *last == b',' && !collection.has_last_comma);
        self.out.put(if is_mapping { "}" } else { "]" });
        collection.slip.apply(self.out, start);
    }

    fn flow_entry(
        &mut self,
        entry: &FlowEntryKind,
        is_mapping: bool,
        context: Context,
        keys: &mut Keys,
    ) {
        let start = self.out.len();
        let is_new = match entry {
            FlowEntryKind::Node(node) if !is_mapping => return self.flow(node, context),
            FlowEntryKind::Merge(merge) => return self.merge(merge, context, keys),
            FlowEntryKind::Node(key) => self.distinct(keys, &mut |it| it.flow(key, context)),
            FlowEntryKind::Implicit(key, _) => {
                self.distinct(keys, &mut |it| it.implicit_key(key, context))
            }
            FlowEntryKind::Adjacent(key, _) => {
                self.distinct(keys, &mut |it| write!(it.out, "\"{key}\""))
            }
            FlowEntryKind::Explicit(key, _) => self.distinct(keys, &mut |encoder| {
                encoder.out.put("? ");
                match key {
                    Some(key) => encoder.flow(key, context),
                    // In a sequence, libyaml skips the token that follows an empty key.
                    None => encoder.out.put(if is_mapping { "" } else { "~" }),
                }
            }),
        };
        let (colon, value) = match entry {
            FlowEntryKind::Implicit(key, value) if is_new => {
                self.make_explicit_if_long(key, start);
                (": ", value.as_ref())
            }
            FlowEntryKind::Adjacent(_, value) if is_new => (":", Some(value)),
            FlowEntryKind::Explicit(_, Some(value)) if is_new => (" : ", Some(value)),
            _ => return,
        };
        self.out.put(colon);
        value.into_iter().for_each(|value| self.flow(value, context));
    }

    fn gap(&mut self, gap: &Gap, context: Context) {
        match gap {
            Gap::None => {}
            Gap::Space(space) => self.out.put(space.0),
            Gap::Break(..) if context.is_one_line => self.out.put(" "),
            Gap::Break(step, comment) => {
                self.end_line(comment.as_ref());
                self.indent(context.indent + step.0 - 1);
            }
            Gap::Outdented => self.out.put("\n"),
        }
    }

    /// All of it but the colon.
    pub(super) fn implicit_key(&mut self, key: &Key, context: Context) {
        match key {
            Key::Word(word) => self.out.put(word),
            Key::Flow(flow) => {
                self.flow(flow, Context { is_one_line: true, ..context });
                // A colon could be part of an alias.
                self.out.put(if let Flow::Alias(_) = flow { " " } else { "" });
            }
            Key::Empty => {}
            Key::TooLong(len) => self.out.put("k".repeat(*len)),
            Key::SeveralLines(flow) => {
                self.flow(flow, context);
                self.out.put("\n");
                self.indent(context.indent);
            }
        }
    }

    /// `key` is the end of the file, from `start` on. Says whether it has been given a `?`.
    pub(super) fn make_explicit_if_long(&mut self, key: &Key, start: usize) -> bool {
        let is_long = matches!(key, Key::Flow(_)) && self.out.len() - start > LONGEST_KEY;
        if is_long {
            self.out.splice(start..start, *b"? ");
        }
        is_long
    }

    /// Appends the key that `encode` writes if it is not among the `keys`, and says whether it did.
    pub(super) fn distinct(&mut self, keys: &mut Keys, encode: &mut dyn FnMut(&mut Self)) -> bool {
        let (start, anchors) = (self.out.len(), self.anchors.count());
        encode(self);
        let is_new = keys.admit(self.out, start);
        if !is_new {
            self.anchors.forget(anchors);
        }
        is_new
    }

    pub(super) fn merge(&mut self, merge: &Merge, context: Context, keys: &mut Keys) {
        if !self.distinct(keys, &mut |encoder| encoder.out.put("<<")) {
            return;
        }
        self.out.put(": ");
        match merge {
            Merge::One(alias) => self.alias(*alias, true),
            Merge::Several(aliases) => {
                self.out.put("[");
                for alias in aliases {
                    self.alias(*alias, true);
                    self.out.put(", ");
                }
                self.out.put("]");
            }
            Merge::Anything(flow) => self.flow(flow, context),
        }
    }

    /// Appends the entry that `encode` writes. `margin` comes before each copy of it.
    pub(super) fn repeated(
        &mut self,
        repetition: Repetition,
        margin: &str,
        encode: &mut dyn FnMut(&mut Self),
    ) {
        let (start, outer) = (self.out.len(), self.anchors.are_left_out);
        self.anchors.are_left_out |= matches!(repetition, Repetition::Endless(_));
        encode(self);
        self.anchors.are_left_out = outer;
        let end = self.out.len();
        if end == start || matches!(repetition, Repetition::Once) {
            return;
        }
        self.out.put(margin);
        self.out.extend_from_within(start..end);
        if let Repetition::Endless(times) = repetition {
            repeat(self.out, end, times);
        }
    }
}

impl Link {
    /// A collection that refers so often to an anchor.
    pub(super) fn collection(self, anchor: &str, references: usize) -> String {
        let entry = |number| match self {
            Self::Entry | Self::Merge => format!("*{anchor}"),
            Self::Key => format!("[*{anchor}, {number}]: a"),
            Self::Value => format!("k{number}: *{anchor}"),
        };
        let entries = (0..references).map(entry).collect::<Vec<_>>().join(", ");
        match self {
            Self::Entry => format!("[{entries}]"),
            Self::Key | Self::Value => format!("{{{entries}}}"),
            Self::Merge => format!("{{<<: [{entries}]}}"),
        }
    }
}

impl FlowLevel {
    /// What comes before and after the next level.
    fn brackets(self) -> [&'static [u8]; 2] {
        match self {
            Self::Entry => [b"[", b"]"],
            Self::Key => [b"{", b"}"],
            Self::Value => [b"{a: ", b"}"],
            Self::SinglePair => [b"[a: ", b"]"],
            Self::Tagged => [b"! [", b"]"],
        }
    }
}
