//! Custom sections: names (§7.4), branch hints, and those of the tool conventions.

mod encode;

use quickfuzz_generate::Generate;

use super::Space;
use super::fields::{Flaw, Name};
use crate::parts::{Blob, Index, Number, Order, Word, words};

words! {
    pub(super) Feature = "simd128 atomics bulk-memory exception-handling memory64 multimemory \
        multivalue mutable-globals nontrapping-fptoint reference-types sign-ext tail-call";
    pub(super) ProducerField = "language processed-by sdk";
}

#[derive(Generate)]
pub(super) struct Custom {
    contents: Contents,
    #[generate(lie, weight = 30)]
    flaw: Option<Flaw>,
}

#[derive(Generate)]
enum Contents {
    /// Only the first subsection of each kind is written.
    #[generate(weight = 3)]
    Names(#[generate(len = 1..=5)] Vec<Subsection<Names>>, Order),
    #[generate(weight = 2)]
    Linking(#[generate(len = 1..=3)] Vec<Subsection<Linking>>),
    Relocations(Index, #[generate(len = 0..=4)] Vec<Relocation>),
    DynamicLinking(#[generate(len = 1..=3)] Vec<Subsection<Dynamic>>),
    /// Its form before it had subsections.
    #[generate(weight = 0.5)]
    OldDynamicLinking(MemoryInfo, #[generate(len = 0..=2)] Vec<Word>),
    #[generate(weight = 0.5)]
    Producers(ProducerField, #[generate(len = 0..=2)] Vec<[Name; 2]>),
    /// Each is used, or else disallowed.
    #[generate(weight = 0.5)]
    Features(#[generate(len = 0..=3)] Vec<(bool, Feature)>),
    #[generate(weight = 2)]
    BranchHints {
        are_likely: bool,
        /// WABT takes a function's index for a count, which the rest of the section must exceed.
        #[generate(exotic)]
        of_every_function: bool,
        /// Of the functions, and of the hints in each.
        order: Order,
    },
    #[generate(weight = 0.3)]
    SourceMap(Word),
    /// Before the section at this position, modulo their number.
    #[generate(weight = 0.5)]
    Other(u8, Name, Blob),
}

#[derive(Generate)]
struct Subsection<T> {
    contents: T,
    #[generate(lie, weight = 30)]
    flaw: Option<Flaw>,
}

#[derive(Generate)]
enum Names {
    Module(Name),
    #[generate(weight = 4)]
    Of(Space, NameMap),
    /// Of the function with this index.
    #[generate(weight = 2)]
    Locals(#[generate(len = 0..=3)] Vec<(Index, NameMap)>),
    Labels(#[generate(len = 0..=2)] Vec<(Index, NameMap)>),
    Types(NameMap),
    Elements(NameMap),
    Data(NameMap),
    /// Under the id that they had before the fields of structures took it.
    OldTags(NameMap),
    #[generate(weight = 0.3)]
    Unknown(Blob),
}

#[derive(Generate)]
struct NameMap {
    /// They are sorted, and have each index once.
    #[generate(len = 0..=4)]
    entries: Vec<(Index, Name)>,
    /// For the index after the last, even of a space that is empty.
    #[generate(lie, weight = 8)]
    surplus: Option<Name>,
    order: Order,
}

#[derive(Generate)]
enum Linking {
    /// With the logarithm of the alignment, and flags.
    Segments(#[generate(len = 0..=2)] Vec<Segment>),
    /// Priorities and symbols.
    Constructors(#[generate(len = 0..=2)] Vec<(u16, u8)>),
    Comdats(#[generate(len = 0..=2)] Vec<Comdat>),
    #[generate(weight = 4)]
    Symbols(#[generate(len = 0..=5)] Vec<Symbol>),
    #[generate(weight = 0.3)]
    Unknown(Blob),
}

#[derive(Generate)]
struct Segment {
    name: Name,
    #[generate(range = 0..=4)]
    alignment: u8,
    /// Strings, thread-local and retained.
    #[generate(range = 0..8)]
    flags: u8,
}

#[derive(Generate)]
struct Comdat(Name, #[generate(len = 0..=2)] Vec<(Space, Index)>);

#[derive(Generate)]
struct Symbol {
    target: Target,
    index: Index,
    /// An import has one only if it is explicit.
    name: Name,
    has_explicit_name: bool,
    /// Global, weak or local.
    #[generate(range = 0..=2)]
    binding: u8,
    is_hidden: bool,
}

#[derive(Generate)]
enum Target {
    #[generate(weight = 2)]
    Function,
    /// With an offset and a size, unless it is undefined.
    Data(Option<[u8; 2]>),
    Global,
    Section,
    Tag,
    Table,
}

#[derive(Generate)]
struct Relocation {
    kind: Number<0, 22>,
    offset: u16,
    symbol: u8,
    addend: i32,
}

#[derive(Generate)]
enum Dynamic {
    MemoryInfo(MemoryInfo),
    Libraries(#[generate(len = 0..=2)] Vec<Word>),
    /// With their flags.
    Exports(#[generate(len = 0..=2)] Vec<(Name, u8)>),
    Imports(#[generate(len = 0..=2)] Vec<([Name; 2], u8)>),
    #[generate(weight = 0.3)]
    Unknown(Blob),
}

/// The size and the alignment of its memory, and those of its table.
#[derive(Generate)]
struct MemoryInfo([u8; 4]);
