//! Writes block nodes. Each begins where its parent's indicator ends, and ends with its last line.

use super::{Context, Encoder};
use crate::data::shared::Keys;
use crate::data::yaml::node::{
    Block, BlockEntry, BlockLevel, BlockPair, BlockPairKind, Collection, Line, Link, Margin,
};

/// What a block node follows. The number is the column of the collection that it is in.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Root,
    /// A `-`, or the `?` or `:` of an explicit pair.
    Indicator(usize),
    ImplicitKey(usize),
}

impl Place {
    /// The column of what stands a step further in than the parent.
    pub fn column(self, step: usize) -> usize {
        match self {
            Self::Root => step,
            Self::Indicator(column) | Self::ImplicitKey(column) => column + step,
        }
    }

    fn context(self) -> Context {
        Context { indent: self.column(1), is_in_flow: false, is_one_line: false }
    }
}

impl Encoder<'_> {
    pub(super) fn block(&mut self, block: &Block, place: Place) {
        match block {
            Block::Flow(flow, step, comment) => {
                match step {
                    Some(step) => self.new_line(place.column(step.0)),
                    None => self.separate(),
                }
                self.flow(flow, place.context());
                self.end_line(comment.as_ref());
            }
            Block::Scalar(properties, scalar) => {
                self.separate();
                self.node(properties, "str", &mut |encoder| encoder.block_scalar(scalar, place));
            }
            Block::Empty(properties) => {
                if !properties.is_empty() {
                    self.separate();
                }
                self.node(properties, "null", &mut |encoder| encoder.end_line(None));
            }
            Block::Sequence(collection, entries) => self.block_sequence(collection, entries, place),
            Block::Mapping(collection, pairs) => self.block_mapping(collection, pairs, place),
            Block::Nested(depth, level) => {
                let open = match level {
                    BlockLevel::Entry => "- ",
                    BlockLevel::Key => "? ",
                    BlockLevel::Both => "- ? ",
                };
                self.new_line(place.column(1));
                depth.nest(self.out, [open.as_bytes(), b"a\n", b""]);
            }
            Block::Staircase(times) => {
                // The mean line has half as many spaces as there are lines.
                let levels = times.fitting(self.out, place.column(4) + self.out.room().isqrt());
                self.lines(levels, |level| (place.column(1 + level), "a:".into()));
            }
            Block::WideMapping(times) => {
                let count = times.fitting(self.out, place.column(10));
                self.lines(count, |key| (place.column(1), format!("k{key}:")));
            }
            Block::Doubling(levels, link) => self.chain((*levels).into(), *link, 2, place),
            Block::Chain(times, link) => {
                self.chain(times.fitting(self.out, place.column(40)), *link, 1, place);
            }
        }
    }

    fn new_line(&mut self, column: usize) {
        self.end_line(None);
        self.indent(column);
    }

    /// `line` gives the column and the text of each.
    fn lines(&mut self, count: usize, line: impl Fn(usize) -> (usize, String)) {
        for (column, text) in (0..count).map(line) {
            self.new_line(column);
            self.out.put(text);
        }
        self.end_line(None);
    }

    /// A sequence of nodes, each of which refers so often to the one before it.
    fn chain(&mut self, levels: usize, link: Link, references: usize, place: Place) {
        let stem = self.anchors.fresh_name("C");
        self.lines(levels, |level| {
            let node = match level.checked_sub(1) {
                Some(before) => link.collection(&format!("{stem}-{before}"), references),
                None => "{a: b}".into(),
            };
            (place.column(1), format!("- &{stem}-{level} {node}"))
        });
    }

    pub(super) fn block_sequence(
        &mut self,
        start: &Collection,
        entries: &[BlockEntry],
        place: Place,
    ) {
        self.collection(start, "seq", place, &mut |encoder, column| {
            for entry in entries {
                encoder.entry(&entry.line, column, &mut |encoder| {
                    encoder.out.put("-");
                    encoder.block(&entry.node, Place::Indicator(column));
                });
            }
        });
    }

    pub(super) fn block_mapping(&mut self, start: &Collection, pairs: &[BlockPair], place: Place) {
        self.collection(start, "map", place, &mut |encoder, column| {
            let mut keys = Keys::default();
            for pair in pairs {
                encoder.entry(&pair.line, column, &mut |it| it.pair(&pair.kind, column, &mut keys));
            }
        });
    }

    /// `entries` is given their column. It begins either there or at the start of a line.
    fn collection(
        &mut self,
        collection: &Collection,
        tag: &str,
        place: Place,
        entries: &mut dyn FnMut(&mut Self, usize),
    ) {
        let Collection { properties, is_compact, step, comment } = collection;
        if !properties.is_empty() {
            self.separate();
        }
        self.node(properties, tag, &mut |encoder| {
            let column = match place {
                Place::Indicator(_) if *is_compact && properties.is_empty() => {
                    encoder.indent(step.0);
                    return entries(encoder, place.column(1 + step.0));
                }
                Place::ImplicitKey(column) if *is_compact && tag == "seq" => column,
                Place::Root => step.0 / 4,
                _ => place.column(step.0),
            };
            encoder.end_line(comment.as_ref());
            entries(encoder, column);
        });
    }

    /// It is left out, with its margin, if `encode` writes nothing.
    fn entry(&mut self, line: &Line, column: usize, encode: &mut dyn FnMut(&mut Self)) {
        let before = self.out.len();
        if self.is_at_line_start() {
            self.margin(&line.margin, column);
        }
        let start = self.out.len();
        let margin = " ".repeat(column);
        self.repeated(line.repetition, &margin, encode);
        if self.out.len() == start {
            return self.out.truncate(before);
        }
        line.slip.apply(self.out, start);
    }

    fn margin(&mut self, margin: &Margin, mut column: usize) {
        match margin {
            Margin::Aligned => {}
            Margin::AfterBlankLine => self.out.put("\n"),
            Margin::AfterComment(comment) => {
                self.indent(column);
                self.end_line(Some(comment));
            }
            Margin::Shifted(by) => column = column.saturating_add_signed(*by),
            Margin::Tab => {
                self.out.put("\t");
                column = column.saturating_sub(1);
            }
            Margin::AfterMarker(is_end) => self.out.put(if *is_end { "...\n" } else { "---\n" }),
        }
        self.indent(column);
    }

    fn pair(&mut self, pair: &BlockPairKind, column: usize, keys: &mut Keys) {
        let (start, context) = (self.out.len(), Place::ImplicitKey(column).context());
        match pair {
            BlockPairKind::Implicit(key, value) => {
                if !self.distinct(keys, &mut |encoder| encoder.implicit_key(key, context)) {
                    return;
                }
                if self.make_explicit_if_long(key, start) {
                    self.new_line(column);
                }
                self.out.put(":");
                let is_explicit = self.out[start..].starts_with(b"? ");
                let place = if is_explicit { Place::Indicator } else { Place::ImplicitKey };
                self.block(value, place(column));
            }
            BlockPairKind::Explicit(key, value) => {
                let is_new = self.distinct(keys, &mut |encoder| {
                    encoder.out.put("?");
                    encoder.block(key, Place::Indicator(column));
                });
                if let (true, Some(value)) = (is_new, value) {
                    self.indent(column);
                    self.out.put(":");
                    self.block(value, Place::Indicator(column));
                }
            }
            BlockPairKind::Merge(merge) => {
                self.merge(merge, context, keys);
                if self.out.len() > start {
                    self.end_line(None);
                }
            }
        }
    }
}
