//! Cross-reference tables (§7.5.4) and streams (§7.5.8), and the trailer after them.

use quickfuzz_generate::Generate;

use super::file::Writer;
use crate::document::imaging::{Dict, Filters, Flaws, Object, dict};
use crate::parts::{Claim, Part};

#[derive(Clone, Copy)]
pub(super) enum Entry {
    Free { generation: u16 },
    At(u64),
    Packed { stream: usize, position: usize },
}

#[derive(Generate)]
pub(super) struct CrossReference {
    kind: SectionKind,
    /// The most entries in a subsection.
    #[generate(chance = 0.2, range = 1..=8)]
    split: Option<usize>,
    first_number: Claim,
    count: Claim,
    size: Claim,
    previous: Previous,
    trailer: Flaws,
    start: Claim,
    startxref: Part,
    end_of_file: Part,
}

#[derive(Generate)]
enum SectionKind {
    #[generate(weight = 4)]
    Table(EntryEnd),
    #[generate(weight = 3)]
    Stream(XrefStream),
    /// A table, and a stream for the objects that older readers cannot find (§7.5.8.4).
    Hybrid(XrefStream),
    /// Readers have to rebuild it.
    #[generate(lie, weight = 3)]
    Missing { has_trailer: bool },
}

#[derive(Clone, Copy, Generate)]
enum EntryEnd {
    Proper(#[generate(with = |source| *source.pick(&[" \n", "\r\n", " \r"]))] &'static str),
    #[generate(lie)]
    Improper(#[generate(with = |source| *source.pick(&["\n", " \r\n", "", "x\n"]))] &'static str),
}

#[derive(Generate)]
struct XrefStream {
    #[generate(range = 1..=2)]
    type_width: usize,
    #[generate(range = 3..=8)]
    offset_width: usize,
    #[generate(range = 2..=4)]
    generation_width: usize,
    #[generate(lie)]
    unknown_type: bool,
    filters: Filters,
}

#[derive(Generate)]
enum Previous {
    Actual(Claim),
    #[generate(lie)]
    Itself,
}

impl CrossReference {
    pub const PLAIN: Self = Self {
        kind: SectionKind::Table(EntryEnd::Proper(" \n")),
        split: None,
        first_number: Claim::True,
        count: Claim::True,
        size: Claim::True,
        previous: Previous::Actual(Claim::True),
        trailer: Flaws::NONE,
        start: Claim::True,
        startxref: Part::Once,
        end_of_file: Part::Once,
    };

    pub fn has_stream(&self) -> bool {
        matches!(self.kind, SectionKind::Stream(_) | SectionKind::Hybrid(_))
    }

    /// Lists the writer's entries, and ends the revision.
    pub fn write(&self, writer: &mut Writer<'_>, trailer: &Dict) {
        let (mut entries, mut start) = (std::mem::take(&mut writer.entries), writer.offset());
        let own = self.has_stream().then(|| writer.next_number());
        entries.extend(own.map(|number| (number, Entry::At(start as u64))));
        entries.sort_by_key(|&(number, _)| number);
        entries.dedup_by_key(|&mut (number, _)| number);
        let size = dict! { Size: self.size.u32(writer.highest + 1) };
        let previous = writer.previous;
        let trailer = |start| size.clone().and(self.link(previous, start)).and(trailer.clone());
        match &self.kind {
            SectionKind::Table(end) => {
                self.table(writer, &entries, *end);
                self.write_trailer(writer, trailer(start));
            }
            SectionKind::Stream(stream) => self.stream(writer, stream, &entries, trailer(start)),
            SectionKind::Hybrid(stream) => {
                let is_hidden =
                    |it: &(usize, Entry)| matches!(it.1, Entry::Packed { .. }) || Some(it.0) == own;
                let (hidden, shown): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_hidden);
                self.stream(writer, stream, &hidden, size.clone());
                let hidden_at = std::mem::replace(&mut start, writer.offset());
                self.table(writer, &shown, EntryEnd::Proper(" \n"));
                self.write_trailer(writer, trailer(start).and(dict! { XRefStm: hidden_at }));
            }
            SectionKind::Missing { has_trailer: true } => {
                self.write_trailer(writer, trailer(start))
            }
            SectionKind::Missing { has_trailer: false } => {}
        }
        let (line_end, stated) = (writer.style.line_end, self.start.u32(start));
        self.startxref
            .write(writer.out, |out| write!(out, "startxref{line_end}{stated}{line_end}"));
        self.end_of_file.write(writer.out, |out| write!(out, "%%EOF{line_end}"));
        writer.previous = Some(start);
    }

    fn link(&self, previous: Option<usize>, start: usize) -> Dict {
        match (&self.previous, previous) {
            (Previous::Actual(Claim::True), None) => Dict::default(),
            (Previous::Actual(claim), _) => dict! { Prev: claim.u32(previous.unwrap_or(0)) },
            (Previous::Itself, _) => dict! { Prev: start },
        }
    }

    /// Runs of consecutive objects, each after the first number and the count that it states.
    fn subsections<'e>(
        &self,
        entries: &'e [(usize, Entry)],
    ) -> impl Iterator<Item = ([u32; 2], &'e [(usize, Entry)])> {
        let runs = entries.chunk_by(|left, right| left.0 + 1 == right.0);
        let runs = runs.flat_map(|run| run.chunks(self.split.unwrap_or(usize::MAX)));
        runs.map(|run| ([self.first_number.u32(run[0].0), self.count.u32(run.len())], run))
    }

    fn table(&self, writer: &mut Writer<'_>, entries: &[(usize, Entry)], end: EntryEnd) {
        let (EntryEnd::Proper(end) | EntryEnd::Improper(end)) = end;
        let (line_end, out) = (writer.style.line_end, &mut *writer.out);
        write!(out, "xref{line_end}");
        if entries.is_empty() {
            write!(out, "0 1{line_end}0000000000 65535 f{end}");
        }
        for ([first, count], run) in self.subsections(entries) {
            write!(out, "{first} {count}{line_end}");
            for (_, entry) in run {
                match entry {
                    Entry::Free { generation } => write!(out, "0000000000 {generation:05} f{end}"),
                    Entry::At(offset) => write!(out, "{offset:010} 00000 n{end}"),
                    Entry::Packed { .. } => write!(out, "0000000000 00000 f{end}"),
                }
            }
        }
    }

    fn write_trailer(&self, writer: &mut Writer<'_>, trailer: Dict) {
        writer.out.put("trailer");
        writer.printer(1).object(writer.out, &self.trailer.on(trailer));
        writer.out.put(writer.style.line_end);
    }

    /// It is the object with the highest number.
    fn stream(
        &self,
        writer: &mut Writer<'_>,
        stream: &XrefStream,
        entries: &[(usize, Entry)],
        trailer: Dict,
    ) {
        let widths = [stream.type_width, stream.offset_width, stream.generation_width];
        let mut data = Vec::new();
        for &(number, entry) in entries {
            let fields = match entry {
                _ if stream.unknown_type && number % 5 == 4 => [3, 0, 0],
                Entry::Free { generation } => [0, 0, generation.into()],
                Entry::At(offset) => [1, offset, 0],
                Entry::Packed { stream, position } => [2, stream as u64, position as u64],
            };
            for (field, width) in fields.into_iter().zip(widths) {
                data.extend(&u64::to_be_bytes(field)[8 - width..]);
            }
        }
        let index: Vec<_> = self.subsections(entries).flat_map(|(header, _)| header).collect();
        let is_default = index == [0, writer.highest as u32 + 1];
        let index = (!is_default).then(|| Object::list(index));
        let dict = dict! { Type: "XRef", W: widths, Index: index }.and(trailer);
        let object = self.trailer.on(dict.stream(data, stream.filters));
        writer.cross_reference_stream(writer.highest, &object);
    }
}
