//! What a dynamic linker reads: its entries, its symbols and their hash tables.

use quickfuzz_generate::Generate;

use super::abi::{dt, shf, sht};
use super::layout::{File, SectionHeader, Strings};
use super::machine::{ALPHA, S390};
use super::symbol::{Binding, Definition, Named, Relocations, Symbols, Table};
use super::version::Versions;
use crate::binary::record::Flaw;
use crate::parts::{Order, Times, Word};

#[derive(Generate)]
pub(super) struct Dynamic {
    symbols: Symbols,
    hash: Hash,
    #[generate(chance = 0.6)]
    versions: Option<Versions>,
    relocations: Option<Relocations>,
    /// Those of the procedure linkage table.
    jump_slots: Option<Relocations>,
    /// Relative relocations, as the bitmap of the words after the first.
    #[generate(chance = 0.2)]
    packed: Option<u32>,
    #[generate(mean = 3)]
    entries: Vec<Entry>,
    #[generate(extreme)]
    many_entries: Option<Times>,
    order: Order,
    flaws: (Flaw, Flaw),
}

#[derive(Generate)]
struct Hash {
    style: HashStyle,
    #[generate(range = 1..=5)]
    buckets: u32,
    /// No chain ends.
    #[generate(lie)]
    is_cyclic: bool,
    flaw: Flaw,
}

#[derive(Generate, PartialEq)]
enum HashStyle {
    SystemV,
    Gnu,
    Both,
}

#[derive(Generate)]
enum Entry {
    #[generate(weight = 2)]
    Needed(Word),
    Name(#[generate(with = |source| *source.pick(dt::NAMES))] u32, Word),
    Flags(#[generate(range = 0..32)] u32),
    MoreFlags(#[generate(range = 0..1 << 31)] u32),
    Other(#[generate(with = |source| *source.pick(dt::OTHERS))] u32, u8),
    /// A tag of the processor's, whose value may have to be an address or a count.
    #[generate(exotic, weight = 3)]
    Specific(#[generate(range = 0..0x37)] u32, u16),
}

/// Tags and values.
pub(super) type Entries = Vec<(u32, u64)>;

pub(super) fn system_v_hash(name: &[u8]) -> u32 {
    name.iter().fold(0, |hash: u32, &byte| {
        let hash = (hash << 4).wrapping_add(byte.into());
        (hash ^ hash >> 24 & 0xf0) & 0x0fff_ffff
    })
}

fn gnu_hash(name: &[u8]) -> u32 {
    name.iter().fold(5381, |hash: u32, &byte| hash.wrapping_mul(33).wrapping_add(byte.into()))
}

/// Whether GNU's table has it.
fn is_exported(it: &Named<'_>) -> bool {
    it.symbol.binding != Binding::Local && !matches!(it.symbol.definition, Definition::Undefined)
}

impl Dynamic {
    /// Adds all of its sections, and gives the index of that of the entries.
    pub fn add(&self, file: &mut File) -> usize {
        let (mut strings, defining) = (Strings::new(), file.sections.len());
        let mut entries: Entries = self.entries.iter().map(|it| it.pair(&mut strings)).collect();
        let mut symbols = self.symbols.named(&mut strings, &file.out);
        symbols.sort_by_cached_key(|it| {
            (
                it.symbol.binding != Binding::Local,
                is_exported(it),
                gnu_hash(&it.name) % self.hash.buckets,
            )
        });
        self.symbols.order.apply(&mut symbols);
        let versions = self.versions.as_ref().map(|it| it.named(&mut strings, &mut entries));

        let names = file.add_strings(".dynstr", shf::ALLOC, &strings);
        let header = SectionHeader::table(sht::DYNSYM, shf::ALLOC, 0, names);
        let table = self.symbols.add_table(file, ".dynsym", header, &symbols, defining, false);
        let (strings, listed) = (file.sections[names], file.sections[table.section]);
        entries.extend([(dt::STRTAB, strings.address), (dt::STRSZ, strings.size as u64)]);
        entries.extend([(dt::SYMTAB, listed.address), (dt::SYMENT, listed.entry_size as u64)]);
        if self.hash.style != HashStyle::Gnu {
            let at = self.hash.add_system_v(file, &symbols, table);
            entries.push((dt::HASH, file.sections[at].address));
        }
        if self.hash.style != HashStyle::SystemV {
            let at = self.hash.add_gnu(file, &symbols, table);
            entries.push((dt::GNU_HASH, file.sections[at].address));
        }
        versions.iter().for_each(|it| it.add(file, &symbols, table, &mut entries));
        self.add_relocations(file, table, &mut entries);
        entries.push((dt::NULL, 0));
        self.order.apply(&mut entries);

        let header =
            SectionHeader::table(sht::DYNAMIC, shf::ALLOC | shf::WRITE, 2 * file.out.word, names);
        file.add(".dynamic", header, self.flaws.0, &mut |out| {
            self.many_entries.map(|times| out.many(times, |out| _ = out.word(dt::NEEDED).word(1)));
            // The entries that locate tables have a flaw of their own.
            let (first, rest) = entries.split_at(self.entries.len().min(entries.len()));
            for &(tag, value) in first {
                out.word(tag).word(value);
            }
            out.flawed(self.flaws.1, |out| {
                for &(tag, value) in rest {
                    out.word(tag).word(value);
                }
            });
        })
    }

    fn add_relocations(&self, file: &mut File, symbols: Table, entries: &mut Entries) {
        let word = file.out.word;
        let header = SectionHeader::table(sht::PROGBITS, shf::ALLOC | shf::WRITE, word, 0);
        let got = file.add(".got", header, Flaw::None, &mut |out| out.put(vec![0; 8 * word]));
        let tag = |it: &Relocations| if it.has_addends { dt::RELA } else { dt::REL };
        if let Some(relocations) = &self.relocations {
            let at = relocations.add(file, ".dyn", shf::ALLOC, got, symbols);
            let SectionHeader { address, size, entry_size, .. } = file.sections[at];
            entries.extend((tag(relocations)..).zip([address, size as u64, entry_size as u64]));
        }
        if let Some(slots) = &self.jump_slots {
            let at = slots.add(file, ".plt", shf::ALLOC | shf::INFO_LINK, got, symbols);
            let SectionHeader { address, size, .. } = file.sections[at];
            entries.extend([
                (dt::JMPREL, address),
                (dt::PLTRELSZ, size as u64),
                (dt::PLTREL, tag(slots).into()),
            ]);
        }
        if let Some(bitmap) = self.packed {
            let (header, first) =
                (SectionHeader::table(sht::RELR, shf::ALLOC, word, 0), file.sections[got].address);
            let at = file.add(".relr.dyn", header, Flaw::None, &mut |out| {
                _ = out.word(first).word(bitmap & 0xff | 1)
            });
            let SectionHeader { address, size, .. } = file.sections[at];
            entries.extend([
                (dt::RELR, address),
                (dt::RELRSZ, size as u64),
                (dt::RELRENT, word as u64),
            ]);
        }
    }
}

impl Entry {
    fn pair(&self, strings: &mut Strings) -> (u32, u64) {
        match self {
            Self::Needed(name) => (dt::NEEDED, strings.add(format!("made-up-{name}.so")) as u64),
            Self::Name(tag, name) => (*tag, strings.add(format!("/made-up/{name}")) as u64),
            Self::Flags(flags) => (dt::FLAGS, (*flags).into()),
            Self::MoreFlags(flags) => (dt::FLAGS_1, (*flags).into()),
            Self::Other(tag, value) => (*tag, (*value).into()),
            Self::Specific(tag, value) => (dt::LOPROC + tag, (*value).into()),
        }
    }
}

impl Hash {
    fn add_system_v(&self, file: &mut File, symbols: &[Named<'_>], table: Table) -> usize {
        let is_wide = matches!(file.processor.number, ALPHA | S390);
        let width = if is_wide { file.out.word } else { 4 };
        let (mut buckets, mut chains) = (vec![0; self.buckets as usize], vec![0]);
        for (it, index) in symbols.iter().zip(1..) {
            let next = std::mem::replace(
                &mut buckets[(system_v_hash(&it.name) % self.buckets) as usize],
                index,
            );
            chains.push(if next == 0 && self.is_cyclic { index } else { next });
        }
        let header = SectionHeader::table(sht::HASH, shf::ALLOC, width, table.section);
        file.add(".hash", header, self.flaw, &mut |out| {
            let counts = [buckets.len() as u64, chains.len() as u64];
            for &it in counts.iter().chain(&buckets).chain(&chains) {
                out.int(it, width);
            }
        })
    }

    fn add_gnu(&self, file: &mut File, symbols: &[Named<'_>], table: Table) -> usize {
        const SHIFT: u32 = 6;
        let skipped = symbols.iter().take_while(|it| !is_exported(it)).count();
        let hashes: Vec<_> = symbols[skipped..].iter().map(|it| gnu_hash(&it.name)).collect();
        let header = SectionHeader::table(sht::GNU_HASH, shf::ALLOC, 0, table.section);
        file.add(".gnu.hash", header, self.flaw, &mut |out| {
            let bits = 8 * out.word as u32;
            let filter = hashes
                .iter()
                .fold(0u64, |it, hash| it | 1 << (hash % bits) | 1 << ((hash >> SHIFT) % bits));
            out.u32(self.buckets).u32(1 + skipped).u32(1).u32(SHIFT).word(filter);
            for bucket in 0..self.buckets {
                let first = hashes.iter().position(|hash| hash % self.buckets == bucket);
                out.u32(first.map_or(0, |at| 1 + skipped + at));
            }
            for (at, hash) in hashes.iter().enumerate() {
                let is_last = hashes
                    .get(at + 1)
                    .is_none_or(|next| next % self.buckets != hash % self.buckets);
                out.u32(hash & !1 | u32::from(is_last && !self.is_cyclic));
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_have_their_hashes() {
        assert_eq!(
            [system_v_hash(b"GLIBC_2.2.5"), gnu_hash(b"printf")],
            [0x0969_1a75, 0x156b_2bb8]
        );
    }
}
