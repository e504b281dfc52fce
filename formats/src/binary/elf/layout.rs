//! Places sections in the file and in memory, and writes the tables of their headers.

use super::abi::{MAGIC, pt, shf, shn, sht};
use super::machine::Processor;
use super::{Elf, Kind, SectionField, SectionLie, Segments};
use crate::binary::record::{Endian, Flaw, Record};
use crate::parts::Wrong;

pub(super) const PAGE: u64 = 0x1000;

pub(super) struct File {
    pub out: Record,
    pub processor: Processor,
    pub sections: Vec<SectionHeader>,
    pub segments: Vec<ProgramHeader>,
    /// What an address exceeds its offset by, if the file is loaded.
    pub bias: Option<u64>,
    /// The address of the first code.
    pub entry: u64,
    names: Strings,
}

#[derive(Clone, Copy, Default)]
pub(super) struct SectionHeader {
    pub name: usize,
    pub kind: u32,
    pub flags: u64,
    pub address: u64,
    pub offset: usize,
    pub size: usize,
    pub link: usize,
    pub info: usize,
    pub alignment: usize,
    pub entry_size: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ProgramHeader {
    pub kind: u32,
    pub flags: u32,
    pub offset: usize,
    pub address: u64,
    pub file_size: usize,
    pub memory_size: u64,
    pub alignment: u64,
}

/// A string table. It begins with the empty string.
pub(super) struct Strings(pub Vec<u8>);

impl Strings {
    pub fn new() -> Self {
        Self(vec![0])
    }

    pub fn add(&mut self, text: impl AsRef<[u8]>) -> usize {
        let offset = self.0.len();
        self.0.extend_from_slice(text.as_ref());
        self.0.push(0);
        offset
    }
}

impl SectionHeader {
    pub fn new(kind: u32, flags: u64) -> Self {
        Self { kind, flags, alignment: 1, ..Self::default() }
    }

    /// Of entries of this size, which refer to the section `link`.
    pub fn table(kind: u32, flags: u64, entry_size: usize, link: usize) -> Self {
        Self { entry_size, link, alignment: 8, ..Self::new(kind, flags) }
    }

    /// A segment of this section alone.
    pub fn segment(&self, kind: u32, flags: u32) -> ProgramHeader {
        ProgramHeader {
            kind,
            flags,
            offset: self.offset,
            address: self.address,
            file_size: if self.kind == sht::NOBITS { 0 } else { self.size },
            memory_size: self.size as u64,
            alignment: self.alignment as u64,
        }
    }
}

impl File {
    /// It has room for the file's header and so many program headers.
    pub fn new(elf: &Elf, budget: usize, segments: usize) -> Self {
        let mut file = Self {
            out: Record::new(budget, elf.endian.order(), if elf.is_64 { 8 } else { 4 }),
            processor: elf.machine.processor(elf.is_64, elf.endian),
            sections: vec![SectionHeader::default()],
            segments: Vec::new(),
            bias: None,
            entry: 0,
            names: Strings::new(),
        };
        let len = file.header_size() + segments * file.segment_size();
        file.out.reserve(4096);
        file.out.resize(len, 0);
        file
    }

    pub fn header_size(&self) -> usize {
        40 + 3 * self.out.word
    }

    pub fn segment_size(&self) -> usize {
        8 + 6 * self.out.word
    }

    fn section_size(&self) -> usize {
        16 + 6 * self.out.word
    }

    /// Appends a section whose contents `write` gives, and returns its index.
    pub fn add(
        &mut self,
        name: &str,
        mut header: SectionHeader,
        flaw: Flaw,
        write: &mut dyn FnMut(&mut Record),
    ) -> usize {
        header.name = self.names.add(name);
        header.offset = self.out.pad(0, header.alignment).len();
        if let Some(bias) = self.bias.filter(|_| header.flags & shf::ALLOC != 0) {
            header.address = bias + header.offset as u64;
        }
        self.out.flawed(flaw, write);
        header.size += self.out.len() - header.offset;
        self.sections.push(header);
        self.sections.len() - 1
    }

    pub fn add_strings(&mut self, name: &str, flags: u64, strings: &Strings) -> usize {
        let header = SectionHeader::new(sht::STRTAB, flags);
        self.add(name, header, Flaw::None, &mut |out| out.put(&strings.0))
    }

    /// The address that the next byte would have.
    pub fn address(&self) -> u64 {
        self.bias.unwrap_or(0) + self.out.len() as u64
    }

    /// Makes a segment of all from `offset` on, and moves on to a page that it does not use.
    pub fn load(&mut self, offset: usize, flags: u32) {
        let Some(bias) = self.bias else { return };
        let (address, file_size) = (bias + offset as u64, self.out.len() - offset);
        let ends = self.sections.iter().map(|it| it.address + it.size as u64);
        let memory_size = ends.fold(self.address(), u64::max) - address;
        let (kind, alignment) = (pt::LOAD, PAGE);
        let segment =
            ProgramHeader { kind, flags, offset, address, file_size, memory_size, alignment };
        self.segments.extend((memory_size > 0).then_some(segment));
        self.bias = Some(bias + PAGE + (memory_size - file_size as u64).next_multiple_of(PAGE));
    }

    /// Writes the three kinds of header.
    pub fn finish(&mut self, elf: &Elf, segments: Option<&Segments>, has_sections: bool) {
        let mut front = self.out.sibling();
        front.resize(self.header_size(), 0);
        segments.into_iter().for_each(|segments| self.program_headers(&mut front, segments));
        let (mut offset, mut counts) = (0, [self.segments.len() as u64, 0, 0]);
        if has_sections {
            let name = self.names.add(".shstrtab");
            let names = Strings(self.names.0.clone());
            counts[2] = self.add_strings("", 0, &names) as u64;
            self.sections[counts[2] as usize].name = name;
            let (more, last) = (elf.many_sections, self.sections[self.sections.len() - 2]);
            let more = more.map_or(0, |times| times.fitting(&self.out, self.section_size()));
            self.sections.extend(std::iter::repeat_n(last, more));
            counts[1] = self.sections.len() as u64;
            if elf.extended_numbering || counts[1] >= shn::LORESERVE {
                let first = &mut self.sections[0];
                [first.info, first.size, first.link] = counts.map(|count| count as usize);
                counts = [if counts[0] > 0 { shn::XINDEX } else { 0 }, 0, shn::XINDEX];
            }
            offset = self.out.pad(0, 8).len();
            self.section_headers(elf.section_lie);
        }
        self.out[..front.len()].copy_from_slice(&front);
        self.file_header(elf, offset, counts);
    }

    fn file_header(&mut self, elf: &Elf, sections_offset: usize, counts: [u64; 3]) {
        let ([segments, sections, names], word) = (counts, self.out.word);
        let kind = match elf.kind {
            Kind::Relocatable(_) => 1,
            Kind::Executable(_) => 2,
            Kind::Shared(_) => 3,
            Kind::Core { .. } => 4,
        };
        let mut fields = [
            (1 + u64::from(elf.is_64), 1),
            (1 + u64::from(elf.endian == Endian::Big), 1),
            (1, 1),
            (elf.os_abi.map_or(0, |it| it.0.into()), 1),
            (0, 1),
            (kind, 2),
            (self.processor.number.into(), 2),
            (1, 4),
            (self.entry, word),
            (if segments > 0 { self.header_size() as u64 } else { 0 }, word),
            (sections_offset as u64, word),
            (elf.flags.unwrap_or(0).into(), 4),
            (self.header_size() as u64, 2),
            (self.segment_size() as u64, 2),
            (segments, 2),
            (self.section_size() as u64, 2),
            (sections, 2),
            (names, 2),
        ];
        misstate(&mut fields, elf.header_lie.map(|(field, wrong)| (field as usize, wrong)));
        let mut header = self.out.sibling();
        put(header.bytes(MAGIC), &fields[..5]);
        put(header.pad(0, 16), &fields[5..]);
        self.out[..header.len()].copy_from_slice(&header);
    }

    fn program_headers(&mut self, out: &mut Record, segments: &Segments) {
        let (word, count) = (out.word, self.segments.len());
        for (at, it) in self.segments.iter().enumerate() {
            let mut fields = [
                (it.kind.into(), 4),
                (it.offset as u64, word),
                (it.address, word),
                (it.address, word),
                (it.file_size as u64, word),
                (it.memory_size, word),
                (it.flags.into(), 4),
                (it.alignment, word),
            ];
            let lie = segments.lie.filter(|lie| usize::from(lie.0) % count == at);
            misstate(&mut fields, lie.map(|(_, field, wrong)| (field as usize, wrong)));
            if word == 8 {
                fields[1..7].rotate_right(1);
            }
            put(out, &fields);
        }
    }

    fn section_headers(&mut self, lie: Option<(u8, SectionLie)>) {
        let (word, count) = (self.out.word, self.sections.len());
        let index = |position: u8| usize::from(position) % count;
        for (at, mut it) in self.sections.iter().copied().enumerate() {
            let mut wrong: Option<(SectionField, Wrong)> = None;
            match lie.filter(|lie| index(lie.0) == at).map(|lie| lie.1) {
                Some(SectionLie::Field(field, how)) => wrong = Some((field, how)),
                Some(SectionLie::Linked(link, info)) => {
                    [it.link, it.info] = [link, info].map(index)
                }
                Some(SectionLie::Retyped(kind)) => it.kind = kind,
                Some(SectionLie::Overlapping(other)) => {
                    SectionHeader { offset: it.offset, size: it.size, .. } =
                        self.sections[index(other)];
                }
                None => {}
            }
            let mut fields = [
                (it.name as u64, 4),
                (it.kind.into(), 4),
                (it.flags, word),
                (it.address, word),
                (it.offset as u64, word),
                (it.size as u64, word),
                (it.link as u64, 4),
                (it.info as u64, 4),
                (it.alignment as u64, word),
                (it.entry_size as u64, word),
            ];
            misstate(&mut fields, wrong.map(|(field, how)| (field as usize, how)));
            put(&mut self.out, &fields);
        }
    }
}

/// `fields` are values with their widths.
fn misstate(fields: &mut [(u64, usize)], lie: Option<(usize, Wrong)>) {
    if let Some((at, wrong)) = lie {
        let (value, width) = &mut fields[at];
        *value = wrong.claim().of(*value, 8 * *width as u32);
    }
}

fn put(out: &mut Record, fields: &[(u64, usize)]) {
    for &(value, width) in fields {
        out.int(value, width);
    }
}
