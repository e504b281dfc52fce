//! An ELF file as a tree: its header, its program headers, and its sections with their contents.
//!
//! What is loaded has addresses, which nothing here could mend. So all stays in its place, and
//! contents or tables that have outgrown theirs move to the end of the file.

use std::ops::Range;

use super::abi::{MAGIC, sht};
use crate::tree::{ByteOrder, Bytes, Cursor, Node, Part, Writer};

type Fields = Vec<(&'static str, usize)>;

#[derive(Clone, Copy)]
struct Class {
    order: ByteOrder,
    word: usize,
}

/// Where the tables were, and what stood around them.
struct Original {
    file: Bytes,
    class: Class,
    segments: Range<usize>,
    sections: Range<usize>,
    /// The place of each section's contents, by its offset.
    places: Vec<Range<usize>>,
}

/// The positions of some of a section's members.
const TYPE: usize = 1;
const OFFSET: usize = 4;
const SIZE: usize = 5;
const CONTENTS: usize = 10;

impl Class {
    /// From the type to the entry point.
    fn header(self) -> Fields {
        vec![("elf type", 2), ("elf machine", 2), ("elf version", 4), ("elf entry", self.word)]
    }

    fn segment(self) -> Fields {
        let words =
            ["offset", "address", "physical address", "file size", "memory size", "alignment"];
        let mut fields = vec![("segment type", 4)];
        fields.extend(words.map(|name| (name, self.word)));
        fields.insert(if self.word == 8 { 1 } else { 6 }, ("segment flags", 4));
        fields
    }

    #[rustfmt::skip]
    fn section(self) -> Fields {
        let word = self.word;
        vec![
            ("section name", 4), ("section type", 4), ("section flags", word), ("address", word),
            ("offset", word), ("size", word), ("section link", 4), ("section info", 4),
            ("alignment", word), ("entry size", word),
        ]
    }

    /// The fields of each entry in a section of this type.
    fn entry(self, kind: u32) -> Option<(&'static str, Fields)> {
        let word = self.word;
        let relocation = vec![("offset", word), ("relocation info", word), ("addend", word)];
        Some(match kind {
            sht::SYMTAB | sht::DYNSYM => {
                let mut fields =
                    vec![("symbol name", 4), ("symbol info", 1), ("visibility", 1), ("section", 2)];
                let at = if word == 8 { 4 } else { 1 };
                fields.splice(at..at, [("address", word), ("size", word)]);
                ("elf symbol", fields)
            }
            sht::REL => ("elf rel", relocation[..2].to_vec()),
            sht::RELA => ("elf rela", relocation),
            sht::DYNAMIC => {
                ("elf dynamic entry", vec![("dynamic tag", word), ("dynamic value", word)])
            }
            sht::HASH | sht::GNU_HASH | sht::GROUP | sht::SYMTAB_SHNDX => {
                ("elf word", vec![("index", 4)])
            }
            sht::GNU_VERSYM => ("elf half", vec![("index", 2)]),
            _ => return None,
        })
    }

    fn contents(self, kind: u32, bytes: &Bytes) -> Option<Node> {
        let mut cursor = Cursor::new(bytes, self.order);
        Some(Node::plain(match (kind, self.entry(kind)) {
            (_, Some((kind, fields))) => {
                cursor.items(|it| Some(Part::group(kind, it.fields(&fields)?)))
            }
            (sht::STRTAB, _) => {
                cursor.items(|it| Some(Part::leaf("elf string", it.span(|it| it.until(0))?.0)))
            }
            (sht::NOTE, _) => cursor.items(|cursor| {
                let (bytes, _) = cursor.span(note_parts)?;
                Some(Part::framed("elf note", bytes, move |it| self.note(it)))
            }),
            _ => return None,
        }))
    }

    fn note(self, bytes: &Bytes) -> Option<Node> {
        Some(Node::new(note_parts(&mut Cursor::new(bytes, self.order))?, move |parts, out| {
            parts[1..].iter().for_each(|part| out.put_claim(part.size(), 4, self.order));
            for part in parts {
                out.put(part.bytes());
                out.align(4);
            }
        }))
    }
}

fn note_parts(cursor: &mut Cursor) -> Option<Vec<Part>> {
    let lens = [cursor.number(4)?, cursor.number(4)?];
    let mut parts = vec![cursor.field("note type", 4)?];
    for (kind, len) in ["note owner", "note description"].into_iter().zip(lens) {
        parts.push(Part::leaf(kind, cursor.take(len)?));
        cursor.skip(len.wrapping_neg() % 4)?;
    }
    Some(parts)
}

pub(in crate::binary) fn read(file: &Bytes) -> Option<Node> {
    let class = match file.strip_prefix(MAGIC)? {
        &[class @ (1 | 2), data @ (1 | 2), ..] => Class {
            order: if data == 2 { ByteOrder::Big } else { ByteOrder::Little },
            word: 4 * usize::from(class),
        },
        _ => return None,
    };
    let mut cursor = Cursor::new(file, class.order).seek(7)?;
    let mut header = vec![cursor.field("elf system", 1)?];
    cursor.skip(8)?;
    header.extend(cursor.fields(&class.header())?);
    let offsets = [cursor.number(class.word)?, cursor.number(class.word)?];
    header.push(cursor.field("elf flags", 4)?);
    let counts = [cursor.skip(4).and(cursor.number(2))?, cursor.skip(2).and(cursor.number(2))?];
    header.push(cursor.field("elf names index", 2)?);

    let table = |at: usize, fields: &Fields| {
        let mut cursor = cursor.seek(offsets[at])?;
        let rows = (0..counts[at]).map(|_| cursor.fields(fields)).collect::<Option<Vec<_>>>()?;
        Some((rows, offsets[at] as usize..cursor.position()))
    };
    let (segment_rows, segments) = table(0, &class.segment())?;
    let (section_rows, sections) = table(1, &class.section())?;
    let (mut places, mut room, mut section_parts) = (Vec::new(), file.len(), Vec::new());
    for mut row in section_rows {
        let kind = row[TYPE].number() as u32;
        let (offset, size) =
            (row[OFFSET].number(), if has_contents(&row) { row[SIZE].number() } else { 0 });
        let contents = if size == 0 { Bytes::new() } else { cursor.seek(offset)?.take(size)? };
        // Sections that overlap could make a vast file of a small one.
        room = room.checked_sub(contents.len())?;
        places.extend((size > 0).then(|| offset as usize..offset as usize + contents.len()));
        row.push(
            Part::framed("elf contents", contents, move |it| class.contents(kind, it)).named(kind),
        );
        section_parts.push(Part::group("elf section", row).named(kind).item());
    }
    places.sort_by_key(|place| place.start);
    let segment_parts = segment_rows.into_iter().map(|row| Part::group("elf segment", row).item());
    let parts = vec![
        Part::group("elf header", header),
        Part::group("elf segments", segment_parts.collect()),
        Part::group("elf sections", section_parts),
    ];
    let original = Original { file: file.clone(), class, segments, sections, places };
    Some(Node::new(parts, move |parts, out| original.write(parts, out)))
}

fn has_contents(section: &[Part]) -> bool {
    !matches!(section[TYPE].number() as u32, 0 | sht::NOBITS)
}

/// Puts `bytes` in `place` if they fit, and otherwise at the end. Gives their offset.
fn settle(out: &mut Writer<'_>, place: Option<&Range<usize>>, bytes: &[u8]) -> usize {
    if let Some(place) = place.filter(|place| bytes.len() <= place.len()) {
        out[place.start..][..bytes.len()].copy_from_slice(bytes);
        return place.start;
    }
    out.align(8);
    out.put(bytes);
    out.len() - bytes.len()
}

impl Original {
    fn write(&self, parts: &[Part], out: &mut Writer<'_>) {
        let Class { order, word } = self.class;
        let [header, segments, sections] = [0, 1, 2].map(|at| parts[at].members());
        out.put(&self.file);
        let (mut table, mut is_taken) = (Writer::truthful(), vec![false; self.places.len()]);
        for section in sections.iter().map(Part::members).filter(|it| it.len() > CONTENTS) {
            let contents = section[CONTENTS].bytes();
            table.parts(&section[..OFFSET]);
            if has_contents(section) && !contents.is_empty() {
                let old = self
                    .places
                    .binary_search_by_key(&section[OFFSET].number(), |it| it.start as u64);
                let free = old.ok().filter(|&at| !std::mem::replace(&mut is_taken[at], true));
                let offset = settle(out, free.map(|at| &self.places[at]), contents);
                table.number(out.claim(offset), word, order);
                table.number(out.claim(contents.len()), word, order);
            } else {
                table.put(section[OFFSET].bytes());
                table.number(
                    if has_contents(section) { 0 } else { section[SIZE].number() },
                    word,
                    order,
                );
            }
            table.parts(&section[SIZE + 1..CONTENTS]);
        }
        let sections_offset = settle(out, Some(&self.sections), &table);
        table.clear();
        table.parts(segments);
        let segments_offset = settle(out, Some(&self.segments), &table);

        table.clear();
        table.parts(&header[1..5]);
        table.number(out.claim(segments_offset), word, order);
        table.number(out.claim(sections_offset), word, order);
        table.put(header[5].bytes());
        let sizes = &self.file[16 + table.len()..];
        table.put(&sizes[..4]);
        table.number(out.claim(segments.len()), 2, order);
        table.put(&sizes[6..8]);
        table.number(out.claim(sections.len()), 2, order);
        table.put(header[6].bytes());
        out[7..8].copy_from_slice(header[0].bytes());
        out[16..][..table.len()].copy_from_slice(&table);
    }
}
