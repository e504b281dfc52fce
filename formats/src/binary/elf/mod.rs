//! ELF files, by the System V ABI, with GNU's extensions.
//!
//! Code consists of instructions that trap. Interpreters, libraries and paths are made up.

mod abi;
mod dwarf;
mod dynamic;
mod encode;
mod layout;
mod machine;
mod note;
mod section;
mod symbol;
pub(super) mod tree;
mod version;

use quickfuzz_generate::Generate;

use self::dwarf::Dwarf;
use self::dynamic::Dynamic;
use self::machine::Machine;
use self::note::{CoreNote, Note};
use self::section::Section;
use self::symbol::Symbols;
use super::record::{Endian, Flaw};
use crate::Format;
use crate::parts::{Blob, Ending, Order, Times, Word, Wrong};

pub(super) const FORMAT: Format = Format::new::<Elf>("elf", "ELF object, program, library or core")
    .with_family("binary")
    .with_aliases(&["so"])
    .with_density(20)
    .with_sandbox();

#[derive(Generate)]
struct Elf {
    #[generate(chance = 0.6)]
    is_64: bool,
    endian: Endian,
    machine: Machine,
    #[generate(chance = 0.4)]
    os_abi: Option<OsAbi>,
    /// The processor's.
    #[generate(chance = 0.6, range = 0..=u32::MAX)]
    flags: Option<u32>,
    kind: Kind,
    #[generate(weight = 2)]
    sections: Vec<Section>,
    #[generate(chance = 0.8)]
    symbols: Option<Symbols>,
    #[generate(chance = 0.5)]
    dwarf: Option<Dwarf>,
    /// The counts, and the index of the names, are in the first section's header, and those of the
    /// symbols' sections are in a table. That is meant for numbers too large for their fields.
    #[generate(exotic)]
    extended_numbering: bool,
    /// So many more headers of one section.
    #[generate(extreme)]
    many_sections: Option<Times>,
    #[generate(lie, weight = 6)]
    header_lie: Option<(HeaderField, Wrong)>,
    /// About the section at this position, modulo their number.
    #[generate(lie, weight = 16)]
    section_lie: Option<(u8, SectionLie)>,
    ending: Ending,
}

/// GNU, one of the other systems from HP-UX to OpenVOS, or one that a processor defines.
#[derive(Clone, Copy, Generate)]
struct OsAbi(#[generate(with = |source| *source.pick(abi::SYSTEMS))] u8);

#[derive(Generate)]
enum Kind {
    Relocatable(#[generate(len = 0..=2)] Vec<Group>),
    Executable(Image),
    Shared(Image),
    #[generate(weight = 0.4)]
    Core {
        #[generate(len = 1..=5)]
        notes: Vec<Note<CoreNote>>,
        memory: Blob,
        segments: Segments,
    },
}

#[derive(Generate)]
struct Group {
    is_comdat: bool,
    /// A symbol.
    signature: u8,
    flaw: Flaw,
}

/// What a file has that can be loaded.
#[derive(Generate)]
struct Image {
    interpreter: Option<Word>,
    #[generate(chance = 0.8)]
    dynamic: Option<Dynamic>,
    #[generate(chance = 0.1)]
    lacks_section_headers: bool,
    segments: Segments,
}

#[derive(Generate)]
struct Segments {
    /// Besides those that the sections call for.
    #[generate(len = 0..=3)]
    further: Vec<Segment>,
    /// About the segment at this position, modulo their number.
    #[generate(lie, weight = 8)]
    lie: Option<(u8, SegmentField, Wrong)>,
    order: Order,
}

#[derive(Clone, Copy, Generate)]
enum Segment {
    Null,
    /// With its size.
    Stack(u32),
    /// Read-only after relocation, from this section on.
    Relro(u8),
    /// Of a type that belongs to a system or a processor, and over this section.
    Specific(#[generate(with = |source| *source.pick(abi::pt::SPECIFIC))] u32, u8),
}

/// In the order of the file.
#[derive(Clone, Copy, Generate)]
enum HeaderField {
    Class,
    Data,
    IdentVersion,
    OsAbi,
    AbiVersion,
    Type,
    Machine,
    Version,
    Entry,
    SegmentsOffset,
    SectionsOffset,
    Flags,
    HeaderSize,
    SegmentSize,
    SegmentCount,
    SectionSize,
    SectionCount,
    NamesIndex,
}

#[derive(Clone, Copy, Generate)]
enum SectionLie {
    #[generate(weight = 6)]
    Field(SectionField, Wrong),
    /// Its link and its info are these sections, which can be itself.
    Linked(u8, u8),
    Retyped(#[generate(with = |source| *source.pick(abi::sht::ALL))] u32),
    /// It has the contents of that section.
    Overlapping(u8),
}

/// In the order of the file.
#[derive(Clone, Copy, Generate)]
enum SectionField {
    Name,
    Type,
    Flags,
    Address,
    #[generate(weight = 2)]
    Offset,
    #[generate(weight = 3)]
    Size,
    Link,
    Info,
    Alignment,
    EntrySize,
}

/// In the order of a 32-bit file.
#[derive(Clone, Copy, Generate)]
enum SegmentField {
    Type,
    Offset,
    Address,
    PhysicalAddress,
    FileSize,
    MemorySize,
    Flags,
    Alignment,
}
