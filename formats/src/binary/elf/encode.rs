//! Writes an [`Elf`]: which sections and segments each kind of file has, and in what order.

use super::abi::{pf, pt, shf, sht};
use super::layout::{File, PAGE, ProgramHeader, SectionHeader};
use super::machine::{ARM, C6000, PA_RISC};
use super::section::Section;
use super::symbol::Table;
use super::{Elf, Group, Image, Kind, Segment, Segments};
use crate::binary::record::Flaw;
use crate::{Encode, Output};

/// The program headers, the interpreter, four to load, the dynamic entries, thread-local data, and
/// one that is there twice.
const USUAL_SEGMENTS: usize = 9;
const EXECUTABLE_BASE: u64 = 0x40_0000;

impl Encode for Elf {
    fn encode(&self, out: &mut Output) {
        let (segments, has_sections) = match &self.kind {
            Kind::Relocatable(_) => (None, true),
            Kind::Executable(image) | Kind::Shared(image) => {
                (Some(&image.segments), !image.lacks_section_headers)
            }
            Kind::Core { segments, .. } => (Some(segments), false),
        };
        let notes = self.sections.iter().filter(|section| section.holds_notes()).count();
        let most = segments.map_or(0, |it| USUAL_SEGMENTS + notes + it.further.len());
        let file = &mut File::new(self, out.room(), most);
        match &self.kind {
            Kind::Relocatable(groups) => self.relocatable(file, groups),
            Kind::Executable(image) => self.image(file, image, EXECUTABLE_BASE),
            Kind::Shared(image) => self.image(file, image, 0),
            Kind::Core { notes, memory, segments } => {
                let header = SectionHeader { alignment: 4, ..SectionHeader::new(sht::NOTE, 0) };
                let at = file.add("", header, Flaw::None, &mut |out| {
                    notes.iter().for_each(|it| it.encode(out))
                });
                file.segments.push(file.sections[at].segment(pt::NOTE, 0));
                file.bias = Some(EXECUTABLE_BASE);
                let start = file.out.len();
                file.out.put(memory.bytes());
                file.load(start, pf::R | pf::W);
                segments.complete(file);
            }
        }
        // readelf fails where it finds no names of sections to look for unwinding tables by.
        let needs_sections = matches!(file.processor.number, ARM | C6000 | PA_RISC);
        file.finish(self, segments, has_sections || needs_sections);
        self.ending.write(out, |out| out.put(&file.out[..]));
    }
}

impl Elf {
    fn relocatable(&self, file: &mut File, groups: &[Group]) {
        // A group's header precedes those of its members, but its contents can come last.
        let groups = if self.symbols.is_some() { groups } else { &[] };
        file.sections.extend(groups.iter().map(|_| SectionHeader::default()));
        let placed: Vec<_> = self.sections.iter().map(|it| (it, it.add(file))).collect();
        let Some(symbols) = self.unloaded(file) else { return };

        let mut members = vec![Vec::new(); groups.len()];
        for (section, index) in placed {
            let relocations = section.relocate(file, index, symbols);
            if let Some(members) = section.group.and_then(|at| members.get_mut(at)) {
                members.extend([index].into_iter().chain(relocations));
            }
        }
        for ((group, members), at) in groups.iter().zip(members).zip(1..) {
            members.iter().for_each(|&member| file.sections[member].flags |= shf::GROUP);
            let header = SectionHeader::table(sht::GROUP, 0, 4, symbols.section);
            let header =
                SectionHeader { info: usize::from(group.signature) % symbols.len, ..header };
            file.add(".group", header, group.flaw, &mut |out| {
                members.iter().fold(out.u32(group.is_comdat), |out, &member| out.u32(member));
            });
            file.sections.swap_remove(at);
        }
    }

    fn image(&self, file: &mut File, image: &Image, base: u64) {
        file.bias = Some(base);
        let (offset, mut start) = (file.header_size(), 0);
        let address = base + offset as u64;
        file.segments.push(ProgramHeader {
            kind: pt::PHDR,
            flags: pf::R,
            offset,
            address,
            ..Default::default()
        });
        if let Some(name) = &image.interpreter {
            let header = SectionHeader::new(sht::PROGBITS, shf::ALLOC);
            let at = file
                .add(".interp", header, Flaw::None, &mut |out| write!(out, "/made-up/{name}.so\0"));
            file.segments.push(file.sections[at].segment(pt::INTERP, pf::R));
        }
        let mut sorted: Vec<&Section> = self.sections.iter().collect();
        sorted.sort_by_key(|section| section.rank());
        for flags in [pf::R, pf::R | pf::X, pf::R | pf::W] {
            for it in sorted.iter().filter(|it| it.permissions() == flags) {
                it.add(file);
            }
            file.load(start, flags);
            start = file.out.len();
        }
        if let Some(dynamic) = &image.dynamic {
            let at = dynamic.add(file);
            file.load(start, pf::R | pf::W);
            file.segments.push(file.sections[at].segment(pt::DYNAMIC, pf::R | pf::W));
        }
        let notes = file.sections.iter().filter(|it| it.kind == sht::NOTE);
        file.segments.extend(notes.map(|it| it.segment(pt::NOTE, pf::R)));
        let mut thread_data = file.sections.iter().filter(|it| it.flags & shf::TLS != 0);
        if let Some(first) = thread_data.next() {
            let file_size =
                thread_data.next_back().map_or(first.size, |it| it.offset + it.size - first.offset);
            let memory_size = file_size as u64;
            file.segments.push(ProgramHeader {
                file_size,
                memory_size,
                ..first.segment(pt::TLS, pf::R)
            });
        }
        image.segments.complete(file);
        for it in sorted.iter().filter(|it| it.permissions() == 0) {
            it.add(file);
        }
        self.unloaded(file);
    }

    /// Adds the debugging information and the symbols.
    fn unloaded(&self, file: &mut File) -> Option<Table> {
        let defining = file.sections.len();
        self.dwarf.iter().for_each(|dwarf| dwarf.add(file));
        Some(self.symbols.as_ref()?.add(file, defining, self.extended_numbering))
    }
}

impl Segments {
    fn complete(&self, file: &mut File) {
        let section = |at: u8| file.sections[usize::from(at) % file.sections.len()];
        let further = self.further.iter().map(|segment| match *segment {
            Segment::Null => ProgramHeader::default(),
            Segment::Stack(size) => ProgramHeader {
                kind: pt::GNU_STACK,
                flags: pf::R | pf::W,
                memory_size: u64::from(size).next_multiple_of(PAGE),
                ..ProgramHeader::default()
            },
            Segment::Relro(at) => section(at).segment(pt::GNU_RELRO, pf::R),
            Segment::Specific(kind, at) => section(at).segment(kind, pf::R),
        });
        file.segments.extend(further);
        let size = file.segments.len() * file.segment_size();
        if let Some(own) = file.segments.first_mut().filter(|it| it.kind == pt::PHDR) {
            (own.file_size, own.memory_size) = (size, size as u64);
        }
        self.order.apply(&mut file.segments);
    }
}
