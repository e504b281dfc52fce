//! Symbols and relocations.

use quickfuzz_generate::Generate;

use super::abi::{shn, sht};
use super::layout::{File, SectionHeader, Strings};
use super::machine::MIPS;
use crate::Output;
use crate::binary::record::{Flaw, Record};
use crate::parts::{Index, Order, Times, Unicode, Word};

/// The type of a symbol that stands for its section.
const SECTION: u8 = 3;

#[derive(Generate)]
pub(super) struct Symbols {
    #[generate(weight = 2)]
    pub list: Vec<Symbol>,
    /// The local ones are to come first.
    pub order: Order,
    pub flaw: Flaw,
}

#[derive(Generate)]
pub(super) struct Symbol {
    name: Name,
    pub binding: Binding,
    /// No type, an object, a function, a section, a file, common, thread-local or indirect.
    #[generate(with = |source| *source.pick(&[0, 1, 1, 2, 2, 2, SECTION, 4, 5, 6, 10]))]
    kind: u8,
    #[generate(range = 0..4)]
    visibility: u8,
    /// The bits beside the visibility, which some processors use.
    #[generate(exotic, range = 1..64)]
    other: Option<u8>,
    pub definition: Definition,
    size: u16,
    /// These two are for dynamic symbols.
    pub version: Index,
    #[generate(chance = 0.2)]
    pub is_version_hidden: bool,
}

#[derive(Generate)]
enum Name {
    #[generate(weight = 4)]
    Plain(Word),
    /// A C++ function in these namespaces.
    Mangled(#[generate(len = 1..=3)] Vec<Word>),
    #[generate(weight = 0.5)]
    Unicode(Unicode),
    /// A C++ function of a pointer to a pointer, so many times over.
    #[generate(extreme)]
    Nested(Times),
}

#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum Binding {
    Local = 0,
    #[generate(weight = 3)]
    Global = 1,
    Weak = 2,
    #[generate(weight = 0.3)]
    Unique = 10,
}

#[derive(Generate)]
pub(super) enum Definition {
    #[generate(weight = 2)]
    Undefined,
    /// In a section, at an offset modulo its size.
    #[generate(weight = 4)]
    In(Index, u8),
    Absolute(u32),
    #[generate(weight = 0.5)]
    Common,
    /// One of the indices that processors and systems reserve.
    #[generate(exotic)]
    Reserved(#[generate(range = 0xff00..0xff40)] u64),
}

#[derive(Generate)]
pub(super) struct Relocations {
    pub has_addends: bool,
    #[generate(mean = 3)]
    entries: Vec<Relocation>,
    flaw: Flaw,
}

#[derive(Generate)]
struct Relocation {
    /// Modulo the size of the section.
    offset: u8,
    symbol: Index,
    /// Modulo the number that the processor has.
    #[generate(range = 0..1024)]
    kind: u32,
    addend: i32,
}

/// A symbol table in the file.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub section: usize,
    pub len: usize,
}

/// A symbol whose name is in a string table.
#[derive(Clone)]
pub(super) struct Named<'a> {
    pub symbol: &'a Symbol,
    pub name: Vec<u8>,
    offset: usize,
}

impl Symbols {
    /// They are defined in the first `defining` sections.
    pub fn add(&self, file: &mut File, defining: usize, is_extended: bool) -> Table {
        let mut strings = Strings::new();
        let mut symbols = self.named(&mut strings, &file.out);
        symbols.sort_by_key(|it| it.symbol.binding != Binding::Local);
        self.order.apply(&mut symbols);
        let link = file.add_strings(".strtab", 0, &strings);
        let header = SectionHeader::table(sht::SYMTAB, 0, 0, link);
        let table = self.add_table(file, ".symtab", header, &symbols, defining, is_extended);
        if is_extended {
            let sections = file.sections[..defining].to_vec();
            let header = SectionHeader::table(sht::SYMTAB_SHNDX, 0, 4, table.section);
            file.add(".symtab_shndx", header, Flaw::None, &mut |out| {
                symbols.iter().fold(out.u32(0), |out, it| out.u32(it.symbol.place(&sections).0));
            });
        }
        table
    }

    pub fn named(&self, strings: &mut Strings, out: &Output) -> Vec<Named<'_>> {
        let named = |symbol: &Symbol| {
            let name = symbol.name.bytes(out);
            (strings.add(&name), name)
        };
        let names = self.list.iter().map(named);
        names
            .zip(&self.list)
            .map(|((offset, name), symbol)| Named { symbol, name, offset })
            .collect()
    }

    pub fn add_table(
        &self,
        file: &mut File,
        name: &str,
        mut header: SectionHeader,
        symbols: &[Named<'_>],
        defining: usize,
        is_extended: bool,
    ) -> Table {
        header.entry_size = 8 + 2 * file.out.word;
        header.info = 1 + symbols.iter().filter(|it| it.symbol.binding == Binding::Local).count();
        let sections = file.sections[..defining].to_vec();
        let section = file.add(name, header, self.flaw, &mut |out| {
            out.put(&[0; 24][..header.entry_size]);
            symbols.iter().for_each(|it| it.encode(out, &sections, is_extended));
        });
        Table { section, len: 1 + symbols.len() }
    }
}

impl Name {
    fn bytes(&self, out: &Output) -> Vec<u8> {
        out.nested(|out| match self {
            Self::Plain(word) => out.put(word),
            Self::Mangled(path) => {
                out.put("_ZN");
                path.iter().for_each(|name| write!(out, "{}{name}", name.len()));
                out.put("EPKcRS_");
            }
            Self::Unicode(text) => out.put(text),
            Self::Nested(levels) => {
                let pointers = "P".repeat(levels.fourfold().fitting(out, 1));
                write!(out, "_Z1f{pointers}i");
            }
        })
    }
}

impl Symbol {
    /// The index of its section, and its value.
    fn place(&self, sections: &[SectionHeader]) -> (u64, u64) {
        match self.definition {
            Definition::Undefined => (0, 0),
            Definition::In(..) if sections.len() == 1 => (shn::ABS, 0),
            Definition::In(section, offset) => {
                let index = section.of(sections.len() - 1, 16) + 1;
                let value =
                    |it: &SectionHeader| it.address + (usize::from(offset) % it.size.max(1)) as u64;
                (index, sections.get(index as usize).map_or(0, value))
            }
            Definition::Absolute(value) => (shn::ABS, value.into()),
            Definition::Common => (shn::COMMON, 8),
            Definition::Reserved(index) => (index, 0),
        }
    }
}

impl Named<'_> {
    fn encode(&self, out: &mut Record, sections: &[SectionHeader], is_extended: bool) {
        let it = self.symbol;
        let (section, value) = it.place(sections);
        let is_in_section = (1..sections.len() as u64).contains(&section);
        let kind = if it.kind == SECTION && !is_in_section { 0 } else { it.kind };
        out.u32(self.offset);
        if out.word == 4 {
            out.u32(value).u32(it.size);
        }
        out.u8((it.binding as u8) << 4 | kind).u8(it.other.unwrap_or(0) << 2 | it.visibility);
        out.u16(if is_extended && is_in_section { shn::XINDEX } else { section });
        if out.word == 8 {
            out.u64(value).u64(it.size);
        }
    }
}

impl Relocations {
    /// They apply to the section `target`, and are named after `name`.
    pub fn add(
        &self,
        file: &mut File,
        name: &str,
        flags: u64,
        target: usize,
        symbols: Table,
    ) -> usize {
        let (prefix, kind) =
            if self.has_addends { (".rela", sht::RELA) } else { (".rel", sht::REL) };
        let entry_size = file.out.word * (2 + usize::from(self.has_addends));
        let header = SectionHeader::table(kind, flags, entry_size, symbols.section);
        let header = SectionHeader { info: target, ..header };
        let (target, processor) = (file.sections[target], file.processor.clone());
        let (first, last) = processor.relocations.into_inner();
        file.add(&[prefix, name].concat(), header, self.flaw, &mut |out| {
            for entry in &self.entries {
                let kind = first + entry.kind % (last - first + 1);
                out.word(target.address + (usize::from(entry.offset) % target.size.max(1)) as u64);
                match out.word {
                    4 => out.u32(entry.symbol.of(symbols.len, 24) << 8 | u64::from(kind)),
                    // It has three types, of a byte each.
                    _ if processor.number == MIPS => {
                        out.u32(entry.symbol.of(symbols.len, 32)).u16(0).u8(0).u8(kind)
                    }
                    _ => out.u64(entry.symbol.of(symbols.len, 32) << 32 | u64::from(kind)),
                };
                if self.has_addends {
                    out.word(entry.addend);
                }
            }
        })
    }
}
