//! Lays a file out: each directory comes after all that it leads to.

use super::{BLOCK, BLOCK_TAGS, Layout, STRAY_COUNT, value_len};
use crate::image::ifd::Type;
use crate::tree::{Part, Writer};

impl Layout {
    /// Appends the header's last word, and the directories.
    pub(super) fn write_chain(self, out: &mut Writer<'_>, directories: &[Part]) {
        out.number(0, self.word, self.order);
        for directory in directories {
            // The header, and each directory, ends with the offset of the next.
            let link = out.len() - self.word..out.len();
            let start = self.write_directory(out, directory.members());
            let offset = out.claim(start);
            self.order.write(offset, &mut out[link]);
        }
    }

    /// Gives its offset.
    fn write_directory(self, out: &mut Writer<'_>, entries: &[Part]) -> usize {
        let blocks_of = |tag: u16| {
            let has_tag = |entry: &&[Part]| entry[0].number() == u64::from(tag);
            entries.iter().map(Part::members).find(has_tag).map_or(&[][..], |entry| &entry[2..])
        };
        let blocks = BLOCK_TAGS.map(|(offsets, lengths)| (u64::from(lengths), blocks_of(offsets)));
        let mut table = Writer::truthful();
        for entry in entries.iter().map(Part::members) {
            let measured = blocks.iter().find(|(tag, _)| *tag == entry[0].number());
            self.write_entry(out, &mut table, entry, measured.map_or(&[], |(_, blocks)| blocks));
        }
        out.align(2);
        let start = out.len();
        out.put_claim(entries.len(), self.count_width(), self.order);
        out.put(&table[..]);
        out.number(0, self.word, self.order);
        start
    }

    /// `measured` are the blocks whose lengths it gives, if it has no values of its own.
    fn write_entry(
        self,
        out: &mut Writer<'_>,
        table: &mut Writer<'_>,
        entry: &[Part],
        measured: &[Part],
    ) {
        let (tag, mut kind, held) = (&entry[0], entry[1].number(), &entry[2..]);
        let mut values = Writer::truthful();
        let claims: Vec<usize> = match held.first() {
            Some(first) if first.kind() == STRAY_COUNT => {
                table.parts(&entry[..2]);
                return held.iter().for_each(|it| table.number(it.number(), self.word, self.order));
            }
            Some(first) if first.kind() == BLOCK || !first.has_bytes() => {
                held.iter().map(|part| self.write_held(out, part)).collect()
            }
            Some(_) => {
                values.parts(held);
                Vec::new()
            }
            None => measured.iter().map(Part::size).collect(),
        };
        if !claims.is_empty() && value_len(kind) != Some(self.word) {
            kind = if self.word == 4 { Type::Long } else { Type::Long8 } as u64;
        }
        claims.into_iter().for_each(|it| values.number(out.claim(it), self.word, self.order));

        let each = value_len(kind).unwrap_or(1);
        values.align(each);
        table.put(tag.bytes());
        table.number(kind, 2, self.order);
        table.number(out.claim(values.len() / each), self.word, self.order);
        if values.len() <= self.word {
            values.resize(self.word, 0);
            return table.put(&values[..]);
        }
        out.align(2);
        table.number(out.claim(out.len()), self.word, self.order);
        out.put(&values[..]);
    }

    /// Writes a block or a directory, and gives its offset.
    fn write_held(self, out: &mut Writer<'_>, part: &Part) -> usize {
        if !part.has_bytes() {
            return self.write_directory(out, part.members());
        }
        out.put(part.bytes());
        out.len() - part.size()
    }
}
