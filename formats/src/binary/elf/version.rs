//! The versions of dynamic symbols, by the Linux Standard Base.

use quickfuzz_generate::Generate;

use super::abi::{dt, shf, sht};
use super::dynamic::{Entries, system_v_hash};
use super::layout::{File, SectionHeader, Strings};
use super::symbol::{Definition, Named, Table};
use crate::binary::record::{Flaw, Record};
use crate::parts::Word;

/// The index of symbols that have no version, and of the definition of the file itself.
const GLOBAL: usize = 1;
const HIDDEN: u64 = 0x8000;

#[derive(Generate)]
pub(super) struct Versions {
    /// Each is a version, and then those that it succeeds. The first is the file's own name.
    #[generate(len = 0..=3)]
    definitions: Vec<VersionList>,
    /// Each is a library, and then versions of it.
    #[generate(len = 0..=2)]
    needs: Vec<VersionList>,
    /// The last entry of each table leads back to the first.
    #[generate(lie)]
    is_cyclic: bool,
    /// Of the symbols' versions, the definitions and the needs.
    flaws: (Flaw, Flaw, Flaw),
}

#[derive(Generate)]
struct VersionList {
    first: Word,
    #[generate(len = 1..=2)]
    rest: Vec<Word>,
    #[generate(chance = 0.2)]
    is_weak: bool,
}

/// A name's offset among the strings, and its hash.
type Name = (usize, u32);

/// [`Versions`] whose names are in a string table.
pub(super) struct NamedVersions<'a> {
    versions: &'a Versions,
    definitions: Vec<Vec<Name>>,
    needs: Vec<Vec<Name>>,
}

impl Versions {
    /// A library whose versions are needed gets an entry too.
    pub fn named(&self, strings: &mut Strings, entries: &mut Entries) -> NamedVersions<'_> {
        let mut names = |list: &VersionList| {
            let names =
                [&list.first].into_iter().chain(&list.rest).map(|it| format!("made-up-{it}"));
            names
                .map(|name| (strings.add(&name), system_v_hash(name.as_bytes())))
                .collect::<Vec<_>>()
        };
        let definitions = self.definitions.iter().map(&mut names).collect();
        let needs: Vec<_> = self.needs.iter().map(names).collect();
        entries.extend(needs.iter().map(|names| (dt::NEEDED, names[0].0 as u64)));
        NamedVersions { versions: self, definitions, needs }
    }
}

impl NamedVersions<'_> {
    pub fn add(&self, file: &mut File, symbols: &[Named<'_>], table: Table, entries: &mut Entries) {
        let (flaws, names) = (self.versions.flaws, file.sections[table.section].link);
        let defined = self.definitions.len().max(GLOBAL);
        let needed = self.needs.iter().map(|names| names.len() - 1).sum::<usize>();
        let header = SectionHeader::table(sht::GNU_VERSYM, shf::ALLOC, 2, table.section);
        let at = file.add(".gnu.version", header, flaws.0, &mut |out| {
            out.u16(0);
            for Named { symbol, .. } in symbols {
                out.u16(match symbol.definition {
                    Definition::Undefined if needed == 0 => GLOBAL as u64,
                    Definition::Undefined => symbol.version.of(needed, 15) + 1 + defined as u64,
                    _ if symbol.is_version_hidden => (symbol.version.of(defined, 15) + 1) | HIDDEN,
                    _ => symbol.version.of(defined + 1, 15),
                });
            }
        });
        entries.push((dt::VERSYM, file.sections[at].address));
        let mut add = |name, kind, tag, info, flaw, write: &mut dyn FnMut(&mut Record)| {
            if info > 0 {
                let header =
                    SectionHeader { info, ..SectionHeader::table(kind, shf::ALLOC, 0, names) };
                let at = file.add(name, header, flaw, write);
                entries.extend([(tag, file.sections[at].address), (tag + 1, info as u64)]);
            }
        };
        let (definitions, needs) = (self.definitions.len(), self.needs.len());
        add(".gnu.version_d", sht::GNU_VERDEF, dt::VERDEF, definitions, flaws.1, &mut |out| {
            self.define(out)
        });
        add(".gnu.version_r", sht::GNU_VERNEED, dt::VERNEED, needs, flaws.2, &mut |out| {
            self.need(out, defined)
        });
    }

    /// The distance to the next entry from one of `size` bytes, which is so far into its table.
    fn next(&self, is_last: bool, size: usize, offset: usize) -> usize {
        match (is_last, self.versions.is_cyclic) {
            (false, _) => size,
            (true, false) => 0,
            (true, true) => offset.wrapping_neg(),
        }
    }

    fn define(&self, out: &mut Record) {
        const SIZE: usize = 20;
        const AUXILIARY_SIZE: usize = 8;
        let start = out.len();
        for ((names, list), index) in
            self.definitions.iter().zip(&self.versions.definitions).zip(GLOBAL..)
        {
            // The file's own name succeeds nothing.
            let (names, flags) =
                if index == GLOBAL { (&names[..1], 1) } else { (&names[..], list.flags()) };
            let size = SIZE + AUXILIARY_SIZE * names.len();
            let next = self.next(index == self.definitions.len(), size, out.len() - start);
            out.u16(1).u16(flags).u16(index).u16(names.len()).u32(names[0].1).u32(SIZE).u32(next);
            for (&(name, _), position) in names.iter().zip(1..) {
                out.u32(name).u32(if position == names.len() { 0 } else { AUXILIARY_SIZE });
            }
        }
    }

    /// The versions get the indices after `index`.
    fn need(&self, out: &mut Record, mut index: usize) {
        const SIZE: usize = 16;
        let start = out.len();
        for ((names, list), position) in self.needs.iter().zip(&self.versions.needs).zip(1..) {
            let next =
                self.next(position == self.needs.len(), SIZE * names.len(), out.len() - start);
            out.u16(1).u16(names.len() - 1).u32(names[0].0).u32(SIZE).u32(next);
            for (position, &(name, hash)) in names.iter().enumerate().skip(1) {
                index += 1;
                out.u32(hash).u16(list.flags()).u16(index).u32(name);
                out.u32(if position + 1 == names.len() { 0 } else { SIZE });
            }
        }
    }
}

impl VersionList {
    fn flags(&self) -> u16 {
        u16::from(self.is_weak) << 1
    }
}
