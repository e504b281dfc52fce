//! Nodes in the block styles (§8) and in the flow styles (§7).

use quickfuzz_generate::Generate;

use super::properties::{Alias, Properties};
use super::scalar::{BlockScalar, FlowScalar};
use super::{Comment, Space};
use crate::markup::Slip;
use crate::parts::{Times, Word};

#[derive(Generate)]
pub(super) enum Block {
    /// The number says how much further in it stands, if it has a line of its own.
    #[generate(weight = 6)]
    Flow(Flow, #[generate(chance = 0.1)] Option<Step>, #[generate(chance = 0.1)] Option<Comment>),
    #[generate(weight = 2)]
    Scalar(Properties, BlockScalar),
    Empty(Properties),
    #[generate(weight = 4)]
    Sequence(Collection, #[generate(len = 1.., weight = 2)] Vec<BlockEntry>),
    #[generate(weight = 4)]
    Mapping(Collection, #[generate(len = 1.., weight = 2)] Vec<BlockPair>),
    /// Compact collections inside each other, all on one line.
    #[generate(extreme)]
    Nested(Times, BlockLevel),
    /// Mappings inside each other, each a column further in.
    #[generate(extreme, weight = 0.3)]
    Staircase(Times),
    /// A mapping with so many different keys.
    #[generate(extreme, weight = 0.2)]
    WideMapping(Times),
    /// Nodes that each refer twice to the one before them, by aliases or by a merge.
    #[generate(extreme, weight = 0.7)]
    Doubling(#[generate(range = 16..=200)] u8, Link),
    /// Nodes that each refer once to the one before them.
    #[generate(extreme, weight = 0.3)]
    Chain(Times, Link),
}

/// How a block collection begins.
#[derive(Generate)]
pub(super) struct Collection {
    pub properties: Properties,
    /// On the line of its parent's indicator, or as a mapping's value, in that mapping's column.
    #[generate(chance = 0.5)]
    pub is_compact: bool,
    pub step: Step,
    #[generate(chance = 0.1)]
    pub comment: Option<Comment>,
}

/// How much further in than its parent a node stands (§6.1).
#[derive(Clone, Copy, Generate)]
pub(super) struct Step(#[generate(range = 1..=4)] pub usize);

#[derive(Generate)]
pub(super) struct BlockEntry {
    pub line: Line,
    pub node: Block,
}

/// A pair whose key the mapping already has is left out.
#[derive(Generate)]
pub(super) struct BlockPair {
    pub line: Line,
    pub kind: BlockPairKind,
}

#[derive(Generate)]
pub(super) enum BlockPairKind {
    #[generate(weight = 6)]
    Implicit(Key, Block),
    Explicit(Block, #[generate(weight = 2)] Option<Block>),
    Merge(Merge),
}

/// How an entry of a block collection stands in its lines.
#[derive(Generate)]
pub(super) struct Line {
    pub margin: Margin,
    pub repetition: Repetition,
    pub slip: Slip,
}

#[derive(Generate)]
pub(super) enum Margin {
    #[generate(weight = 10)]
    Aligned,
    #[generate(weight = 0.5)]
    AfterBlankLine,
    AfterComment(Comment),
    #[generate(lie)]
    Shifted(#[generate(range = -2..=2)] isize),
    #[generate(lie, weight = 0.5)]
    Tab,
    /// After a line that would start or end a document.
    #[generate(lie, weight = 0.2)]
    AfterMarker(#[generate(chance = 0.5)] bool),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Repetition {
    Once,
    /// With its key and its anchors.
    #[generate(lie, weight = 0.5)]
    Twice,
    /// Without anchors, but a pair still repeats its key.
    #[generate(extreme)]
    Endless(Times),
}

/// An implicit key, which has one line and 1,024 characters at most (§7.4.2).
#[derive(Generate)]
pub(super) enum Key {
    #[generate(weight = 3)]
    Word(Word),
    /// It is made explicit if it is too long.
    #[generate(weight = 2)]
    Flow(Flow),
    #[generate(exotic)]
    Empty,
    #[generate(lie, weight = 0.3)]
    TooLong(#[generate(range = 1020..=1100)] usize),
    #[generate(lie, weight = 0.5)]
    SeveralLines(Flow),
}

/// The key `<<` of version 1.1, with the mappings whose pairs it brings in.
#[derive(Generate)]
pub(super) enum Merge {
    One(Alias),
    Several(#[generate(mean = 2)] Vec<Alias>),
    #[generate(lie)]
    Anything(Box<Flow>),
}

#[derive(Generate)]
pub(super) enum Flow {
    #[generate(weight = 8)]
    Scalar(Properties, FlowScalar),
    /// It is `~` if it has no properties.
    #[generate(weight = 0.5)]
    Empty(Properties),
    #[generate(weight = 2)]
    Alias(Alias),
    #[generate(weight = 3)]
    Sequence(Properties, FlowEntries),
    #[generate(weight = 3)]
    Mapping(Properties, FlowEntries),
    /// The collections of version 1.1: `!!set`, and `!!omap` or `!!pairs`.
    #[generate(weight = 0.2)]
    Set(#[generate(mean = 2)] Vec<Word>),
    #[generate(weight = 0.3)]
    Ordered(#[generate(chance = 0.5)] bool, Vec<(Word, Flow)>),
    /// A collection that holds, or merges, itself.
    #[generate(extreme)]
    Cycle(Link),
    #[generate(extreme)]
    Nested(Times, FlowLevel),
    #[generate(lie, weight = 0.2)]
    Unclosed(Times, FlowLevel),
    /// An alias may have none.
    #[generate(lie, weight = 0.3)]
    AliasWithProperties(Properties, Alias),
}

#[derive(Generate)]
pub(super) struct FlowEntries {
    #[generate(weight = 3)]
    pub entries: Vec<FlowEntry>,
    #[generate(chance = 0.2)]
    pub has_last_comma: bool,
    pub slip: Slip,
}

#[derive(Generate)]
pub(super) struct FlowEntry {
    pub before: Gap,
    pub kind: FlowEntryKind,
    pub after: Gap,
    pub repetition: Repetition,
}

/// In a sequence, a pair is a mapping of its own (§7.4.1).
#[derive(Generate)]
pub(super) enum FlowEntryKind {
    /// In a mapping, a key without a value.
    #[generate(weight = 3)]
    Node(Flow),
    #[generate(weight = 3)]
    Implicit(Key, #[generate(weight = 3)] Option<Flow>),
    /// As in JSON, with no space after the colon.
    Adjacent(Word, Flow),
    Explicit(Option<Flow>, Option<Flow>),
    #[generate(weight = 0.5)]
    Merge(Merge),
}

/// What separates tokens in a flow collection (§6.7).
#[derive(Generate)]
pub(super) enum Gap {
    #[generate(weight = 3)]
    None,
    #[generate(weight = 2)]
    Space(Space),
    Break(Step, #[generate(chance = 0.3)] Option<Comment>),
    /// The next line is not indented.
    #[generate(lie, weight = 0.5)]
    Outdented,
}

/// How a node refers to another.
#[derive(Clone, Copy, Generate)]
pub(super) enum Link {
    Entry,
    Key,
    Value,
    Merge,
}

/// One level of an enormous depth.
#[derive(Clone, Copy, Generate)]
pub(super) enum BlockLevel {
    Entry,
    Key,
    Both,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum FlowLevel {
    Entry,
    Key,
    Value,
    SinglePair,
    Tagged,
}
