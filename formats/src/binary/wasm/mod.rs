//! WebAssembly modules. Section numbers are those of the core specification, release 2.0.
//!
//! Imports come from a made-up module, so no runtime gives them a meaning.

mod code;
mod context;
mod custom;
mod encode;
mod fields;
mod instruction;
mod opcodes;
pub(super) mod tree;
mod types;

use quickfuzz_generate::Generate;

use self::custom::Custom;
use self::fields::{Flaw, Name};
use self::instruction::{Block, Initializer};
use self::types::{GlobalType, Memory, RefType, Signature, Table, Type, ValType};
use crate::Format;
use crate::parts::{Blob, Boundary, Ending, Index, Number, Order};

pub(super) const FORMAT: Format = Format::new::<Module>("wasm", "WebAssembly module")
    .with_family("binary")
    .with_aliases(&["webassembly"])
    .with_density(24)
    .with_sandbox();

/// §5.5.16.
#[derive(Generate)]
struct Module {
    /// A bit of the magic number is wrong.
    #[generate(lie, weight = 0.5, range = 0..32)]
    magic: Option<u32>,
    version: Number<1, 1>,
    release: Release,
    /// Besides those that functions and blocks need.
    #[generate(mean = 0.7)]
    types: Vec<Type>,
    /// Most modules have none, so that a runtime can instantiate them.
    #[generate(chance = 0.4)]
    imports: Option<Imports>,
    #[generate(len = 1..)]
    functions: Vec<Function>,
    #[generate(len = 0..=2)]
    tables: Vec<Table>,
    #[generate(len = 0..=3)]
    memories: Vec<Memory>,
    #[generate(len = 0..=2)]
    tags: Vec<Tag>,
    #[generate(len = 0..=3)]
    globals: Vec<Global>,
    #[generate(mean = 1)]
    exports: Vec<Export>,
    #[generate(chance = 0.3)]
    start: Option<Start>,
    #[generate(len = 0..=3)]
    elements: Vec<Element>,
    #[generate(len = 0..=3)]
    data: Vec<Data>,
    #[generate(mean = 2.5)]
    customs: Vec<Custom>,
    fuel: Fuel,
    /// Each section's size takes five bytes, as in a compiler's output.
    #[generate(chance = 0.2)]
    pads_sizes: bool,
    /// In the section at this position, modulo their number.
    #[generate(lie, weight = 60)]
    flaw: Option<(u8, Flaw)>,
    #[generate(lie)]
    unknown_section: Option<(u8, Blob)>,
    order: Order,
    ending: Ending,
}

/// What a module may use. Anything newer is left out of it, so that older readers get files too.
#[derive(Clone, Copy, Generate, PartialEq, PartialOrd)]
enum Release {
    One,
    /// With vectors, references, bulk memory and several results.
    #[generate(weight = 2)]
    Two,
    /// With threads, exceptions, tail calls, several and 64-bit memories, extended constants,
    /// relaxed vectors, and the types of structures and arrays.
    #[generate(weight = 4)]
    Proposals,
}

/// What makes every function end.
#[derive(Clone, Copy, Generate)]
enum Fuel {
    /// After so many calls and turns of a loop, the next one traps.
    Limited(#[generate(range = 10..=2000)] i64),
    #[generate(extreme)]
    Unlimited,
}

/// §5.5.5.
#[derive(Generate)]
struct Imports(#[generate(len = 1..=4)] Vec<Import>);

#[derive(Generate)]
struct Import {
    name: Name,
    description: Description,
}

#[derive(Generate)]
enum Description {
    #[generate(weight = 2)]
    Function(Signature),
    Table(Table),
    Memory(Memory),
    #[generate(weight = 2)]
    Global(GlobalType),
    Tag(Tag),
}

/// §5.5.6 and §5.5.13.
#[derive(Generate)]
struct Function {
    signature: Signature,
    #[generate(chance = 0.7)]
    is_exported: bool,
    /// How many there are of each type.
    #[generate(len = 0..=4)]
    locals: Vec<Locals>,
    #[generate(extreme)]
    vast_locals: Option<[(Boundary, ValType); 2]>,
    body: Block,
    #[generate(lie, weight = 40)]
    flaw: Option<Flaw>,
}

#[derive(Generate)]
struct Locals(#[generate(range = 0..=3)] usize, ValType);

/// The values that an exception carries.
#[derive(Generate)]
struct Tag {
    #[generate(len = 0..=2)]
    values: Vec<ValType>,
    #[generate(lie, weight = 0.5)]
    result: Option<ValType>,
}

/// §5.5.9.
#[derive(Generate)]
struct Global(GlobalType, Initializer);

/// §5.5.10.
#[derive(Generate)]
struct Export {
    name: Name,
    space: Space,
    index: Index,
    #[generate(lie)]
    is_doubled: bool,
}

/// An index space, by its number in imports and exports.
#[derive(Clone, Copy, Generate)]
enum Space {
    Functions,
    Tables,
    Memories,
    Globals,
    Tags,
}

/// §5.5.11.
#[derive(Generate)]
enum Start {
    /// One of the functions without parameters and results.
    Nullary(Index),
    #[generate(lie, weight = 2)]
    Any(Index),
}

/// §5.5.12.
#[derive(Generate)]
struct Element {
    mode: Mode,
    /// It only declares functions, unless it is active.
    #[generate(chance = 0.3)]
    is_declarative: bool,
    /// Its entries are expressions, of this type unless a table says which.
    expressions: Option<RefType>,
    /// Functions, or nulls.
    #[generate(mean = 2)]
    entries: Vec<Option<Index>>,
    /// One more entry, if they are expressions. WABT takes no global's value for one.
    #[generate(exotic)]
    last_entry: Option<Initializer>,
}

/// §5.5.14.
#[derive(Generate)]
struct Data(Mode, Blob);

#[derive(Generate)]
enum Mode {
    #[generate(weight = 2)]
    Active {
        /// A table or a memory.
        target: Index,
        /// The target is named even if it is the first.
        is_explicit: bool,
        offset: Initializer,
    },
    Passive,
}
