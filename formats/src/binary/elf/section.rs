//! The sections that a file can have any number of.

use quickfuzz_generate::Generate;

use super::abi::{pf, shf, sht};
use super::dwarf::Frames;
use super::layout::{File, SectionHeader};
use super::machine::{ARM, Processor, RISCV};
use super::note::{Note, ObjectNote};
use super::symbol::{Relocations, Table};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Boundary, Checksum, Word};

#[derive(Generate)]
pub(super) struct Section {
    contents: Contents,
    /// After its usual name.
    #[generate(chance = 0.4)]
    suffix: Option<Word>,
    /// Its logarithm.
    #[generate(range = 0..=4)]
    alignment: u32,
    /// These two are for code and data in a relocatable file.
    #[generate(chance = 0.6)]
    relocations: Option<Relocations>,
    #[generate(chance = 0.4, range = 0..=1)]
    pub group: Option<usize>,
    flaw: Flaw,
}

#[derive(Generate)]
enum Contents {
    /// So many instructions.
    #[generate(weight = 6)]
    Code(#[generate(range = 1..=24)] usize),
    ReadOnly(Blob),
    /// They may be merged.
    Strings(#[generate(len = 1..=4)] Vec<Word>),
    #[generate(weight = 3)]
    Data(Blob),
    ThreadData(Blob),
    Zeros(u16),
    #[generate(extreme)]
    VastZeros(Boundary),
    /// The addresses of so many functions.
    Array(Array, #[generate(range = 1..=3)] usize),
    Notes(#[generate(len = 1..=3)] Vec<Note<ObjectNote>>),
    Frames(Frames),
    Comment(Word),
    Attributes(#[generate(len = 1..=5)] Vec<Attribute>),
    /// The name and the checksum of a file with the debugging information.
    #[generate(weight = 0.3)]
    DebugLink(Word, Checksum),
    /// With a type of the application's, and flags of the system's and the processor's.
    Private(u8, #[generate(range = 0..0x1000)] u64, Blob),
    /// With a type of the processor's, whose rules it does not follow.
    #[generate(lie)]
    Specific(#[generate(range = 0..=42)] u32, Blob),
}

#[derive(Clone, Copy, Generate)]
enum Array {
    Preinit,
    Init,
    Fini,
}

/// What a file was built for.
#[derive(Generate)]
enum Attribute {
    #[generate(weight = 5)]
    Number(#[generate(range = 4..32)] u8, #[generate(range = 0..=9)] u8),
    /// The processor or the architecture.
    Name(Word),
    Compatibility(u8, Word),
}

impl Section {
    pub fn holds_notes(&self) -> bool {
        matches!(self.contents, Contents::Notes(_))
    }

    /// Those of the segment that it is loaded in.
    pub fn permissions(&self) -> u32 {
        let (_, _, flags) = self.contents.kind();
        let permission = |flag, permission| if flags & flag == 0 { 0 } else { permission };
        permission(shf::ALLOC, pf::R)
            | permission(shf::WRITE, pf::W)
            | permission(shf::EXECINSTR, pf::X)
    }

    /// In a segment, thread-local data stands together, and zeros come last.
    pub fn rank(&self) -> (bool, bool) {
        let (_, kind, flags) = self.contents.kind();
        (kind == sht::NOBITS, flags & shf::TLS == 0)
    }

    fn name(&self, processor: &Processor) -> String {
        match (&self.contents, processor.number, &self.suffix) {
            (Contents::Attributes(_), ARM, _) => ".ARM.attributes".into(),
            (Contents::Attributes(_), RISCV, _) => ".riscv.attributes".into(),
            (Contents::Attributes(_) | Contents::Frames(_) | Contents::DebugLink(..), ..)
            | (.., None) => self.contents.kind().0.into(),
            (.., Some(suffix)) => [self.contents.kind().0, suffix].join("."),
        }
    }

    pub fn add(&self, file: &mut File) -> usize {
        let ((_, kind, flags), processor) = (self.contents.kind(), file.processor.clone());
        let mut header =
            SectionHeader { alignment: 1 << self.alignment, ..SectionHeader::new(kind, flags) };
        match self.contents {
            Contents::Code(_) => header.alignment = header.alignment.max(4),
            Contents::Strings(_) | Contents::Comment(_) => header.entry_size = 1,
            Contents::Zeros(size) => header.size = size.into(),
            Contents::VastZeros(size) => header.size = size.value(31) as usize,
            Contents::Array(..) => [header.alignment, header.entry_size] = [file.out.word; 2],
            Contents::Notes(_) | Contents::DebugLink(..) => header.alignment = 4,
            Contents::Attributes(_) if matches!(processor.number, ARM | RISCV) => {
                header.kind = sht::PROCESSOR_ATTRIBUTES;
            }
            _ => {}
        }
        let entry = file.entry;
        let index = file.add(&self.name(&processor), header, self.flaw, &mut |out| {
            self.contents.encode(out, &processor, entry);
        });
        if entry == 0 && flags & shf::EXECINSTR != 0 {
            file.entry = file.sections[index].address;
        }
        index
    }

    /// Adds its relocations, if it has any. `index` is its own.
    pub fn relocate(&self, file: &mut File, index: usize, symbols: Table) -> Option<usize> {
        let is_apt =
            matches!(self.contents, Contents::Code(_) | Contents::Data(_) | Contents::ReadOnly(_));
        let relocations = self.relocations.as_ref().filter(|_| is_apt)?;
        let name = self.name(&file.processor);
        Some(relocations.add(file, &name, shf::INFO_LINK, index, symbols))
    }
}

impl Contents {
    /// Its usual name, its type and its flags.
    fn kind(&self) -> (&'static str, u32, u64) {
        const DATA: u64 = shf::ALLOC | shf::WRITE;
        const TEXT: u64 = shf::MERGE | shf::STRINGS;
        match self {
            Self::Code(_) => (".text", sht::PROGBITS, shf::ALLOC | shf::EXECINSTR),
            Self::ReadOnly(_) => (".rodata", sht::PROGBITS, shf::ALLOC),
            Self::Strings(_) => (".rodata.str1", sht::PROGBITS, shf::ALLOC | TEXT),
            Self::Data(_) => (".data", sht::PROGBITS, DATA),
            Self::ThreadData(_) => (".tdata", sht::PROGBITS, DATA | shf::TLS),
            Self::Zeros(_) | Self::VastZeros(_) => (".bss", sht::NOBITS, DATA),
            Self::Array(Array::Preinit, _) => (".preinit_array", sht::PREINIT_ARRAY, DATA),
            Self::Array(Array::Init, _) => (".init_array", sht::INIT_ARRAY, DATA),
            Self::Array(Array::Fini, _) => (".fini_array", sht::FINI_ARRAY, DATA),
            Self::Notes(_) => (".note", sht::NOTE, shf::ALLOC),
            Self::Frames(_) => (".eh_frame", sht::PROGBITS, shf::ALLOC),
            Self::Comment(_) => (".comment", sht::PROGBITS, TEXT),
            Self::Attributes(_) => (".gnu.attributes", sht::GNU_ATTRIBUTES, 0),
            Self::DebugLink(..) => (".gnu_debuglink", sht::PROGBITS, 0),
            Self::Private(kind, flags, _) => {
                (".private", sht::LOUSER + u32::from(*kind), flags << 20)
            }
            Self::Specific(kind, _) => (".specific", sht::LOPROC + kind, 0),
        }
    }

    fn encode(&self, out: &mut Record, processor: &Processor, entry: u64) {
        match self {
            Self::Code(count) => {
                // As bytes, so that no flaw makes another instruction of one.
                let mut trap = [0; 4];
                out.order.write(processor.trap.into(), &mut trap);
                out.put(trap.repeat(*count));
            }
            Self::ReadOnly(data) | Self::Data(data) | Self::ThreadData(data) => {
                out.put(data.bytes())
            }
            Self::Private(.., data) | Self::Specific(_, data) => out.put(data.bytes()),
            Self::Strings(strings) => {
                for string in strings {
                    out.text(string);
                }
            }
            Self::Zeros(_) | Self::VastZeros(_) => {}
            Self::Array(_, count) => {
                for _ in 0..*count {
                    out.word(entry);
                }
            }
            Self::Notes(notes) => notes.iter().for_each(|note| note.encode(out)),
            Self::Frames(frames) => frames.encode(out, true),
            Self::Comment(comment) => _ = out.text(comment),
            Self::Attributes(attributes) => Attribute::encode_all(attributes, out, processor),
            Self::DebugLink(name, checksum) => {
                write!(out, "made-up-{name}.debug\0");
                out.pad(0, 4).u32(checksum.of(crc32fast::hash(name.as_bytes())));
            }
        }
    }
}

impl Attribute {
    fn encode_all(attributes: &[Self], out: &mut Record, processor: &Processor) {
        const OF_FILE: u8 = 1;
        let vendor = match processor.number {
            ARM => "aeabi",
            RISCV => "riscv",
            _ => "gnu",
        };
        let outer = out.u8(b'A').len();
        let inner = out.u32(0).text(vendor).len();
        out.u8(OF_FILE).u32(0);
        for attribute in attributes {
            match attribute {
                // Arm has numbers from 6 on, and the others under even tags.
                Self::Number(tag, value) if processor.number == ARM => {
                    out.u8(*tag.max(&6)).u8(*value)
                }
                Self::Number(tag, value) => out.u8(tag & !1).u8(*value),
                Self::Name(name) => out.u8(5).text(name),
                // RISC-V has no such tag, and allows unaligned access in its place.
                Self::Compatibility(..) if processor.number == RISCV => out.u8(6).u8(1),
                Self::Compatibility(flag, vendor) => out.u8(32).unsigned(*flag).text(vendor),
            };
        }
        out.patch(outer, 4, out.len() - outer);
        out.patch(inner + 1, 4, out.len() - inner);
    }
}
