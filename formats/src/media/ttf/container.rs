//! The table directory, collections of fonts, and the WOFF 1.0 wrapper.

use quickfuzz_generate::Generate;

use super::table::{Fields, ONE, Table, search_fields};
use crate::Output;
use crate::parts::{Blob, Boundary, Checksum, Claim, Deflate, Order, Put, Times};

/// What `checksumAdjustment` brings the sum of a whole font to, and where it is in `head`.
pub(super) const FONT_SUM: u32 = 0xb1b0_afba;
pub(super) const ADJUSTMENT: usize = 8;

#[derive(Generate)]
pub(super) struct Container {
    wrapper: Wrapper,
    flavour: Flavour,
    table_count: Claim,
    search_range: Claim,
    order: Order,
    fault: TableFault,
    adjustment: Checksum,
}

#[derive(Generate)]
enum Wrapper {
    Plain,
    /// Several fonts that share all their tables.
    #[generate(exotic, weight = 3)]
    Collection {
        has_signature_fields: bool,
        #[generate(range = 1..=3)]
        fonts: usize,
        count: Claim,
    },
    #[generate(extreme)]
    VastCollection(Times),
    #[generate(exotic, weight = 4)]
    Woff {
        private_data: Option<Blob>,
    },
    #[generate(lie)]
    WoffOfWrongSize(WrongSize),
}

#[derive(Clone, Copy, Generate)]
enum WrongSize {
    File(Boundary),
    Font(Boundary),
}

#[derive(Generate)]
enum Flavour {
    #[generate(weight = 8)]
    OpenType,
    Apple,
    #[generate(lie)]
    Other(
        #[generate(with = |source| *source.pick(&["OTTO", "typ1", "ttcf", "wOF2"]))] &'static str,
    ),
}

/// What is wrong with one table, whose position is taken modulo their number. There are many
/// tables, so the weights are high.
#[derive(Clone, Copy, Generate)]
enum TableFault {
    None,
    #[generate(lie, weight = 6)]
    Missing(#[generate(range = 0..=255)] u8),
    /// After so many 256ths of it.
    #[generate(lie, weight = 12)]
    Cut(#[generate(range = 0..=255)] u8, #[generate(range = 0..=255)] u8),
    /// It has the data of another.
    #[generate(lie, weight = 2)]
    Mistaken(#[generate(range = 0..=255)] u8, #[generate(range = 0..=255)] u8),
    #[generate(lie, weight = 2)]
    Offset(#[generate(range = 0..=255)] u8, Boundary),
    #[generate(lie, weight = 3)]
    Length(#[generate(range = 0..=255)] u8, Boundary),
    #[generate(lie, weight = 0.5)]
    Checksum(#[generate(range = 0..=255)] u8),
}

/// A table's record in the directory.
#[derive(Clone)]
struct Record {
    tag: u32,
    checksum: u32,
    offset: u32,
    length: u32,
    /// Its length in the file, which is less if it is compressed.
    stored: u32,
}

impl Container {
    pub fn encode(&self, out: &mut Output, mut tables: Vec<Table>) {
        self.fault.spoil_tables(&mut tables);
        self.order.apply(&mut tables);
        match self.wrapper {
            Wrapper::Plain => self.sfnt(out, &tables, 0),
            Wrapper::Collection { has_signature_fields, fonts, count } => {
                self.collection(out, &tables, fonts, count, has_signature_fields);
            }
            Wrapper::VastCollection(times) => {
                self.collection(out, &tables, times.fitting(out, 8), Claim::True, false);
            }
            Wrapper::Woff { private_data } => self.woff(out, &tables, private_data, None),
            Wrapper::WoffOfWrongSize(size) => self.woff(out, &tables, None, Some(size)),
        }
    }

    fn flavour(&self, tables: &[Table]) -> &[u8] {
        let has_cff = tables.iter().any(|table| table.tag.starts_with(b"CFF"));
        match self.flavour {
            Flavour::OpenType | Flavour::Apple if has_cff => b"OTTO",
            Flavour::OpenType => b"\0\x01\0\0",
            Flavour::Apple => b"true",
            Flavour::Other(tag) => tag.as_bytes(),
        }
    }

    /// Writes a font that starts `base` bytes into its file.
    fn sfnt(&self, out: &mut Output, tables: &[Table], base: usize) {
        let (start, body_at) = (out.len(), 12 + 16 * tables.len());
        let (records, body) = self.lay_out(tables, base + body_at, <[u8]>::to_vec);
        let [range, selector, shift] = search_fields(tables.len(), 16);
        out.put(self.flavour(tables));
        out.be16(self.table_count.u16(tables.len()));
        out.words([self.search_range.u16(range.into()), selector, shift]);
        records.iter().for_each(|it| out.longs([it.tag, it.checksum, it.offset, it.length]));
        out.put(body);

        let head =
            tables.iter().position(|it| it.tag == *b"head" && it.data.len() >= ADJUSTMENT + 4);
        if let Some(head) = head {
            let at = start + body_at + padded_len(&tables[..head]) + ADJUSTMENT;
            let adjustment = self.adjustment.of(FONT_SUM.wrapping_sub(checksum(&out[start..])));
            out[at..at + 4].copy_from_slice(&adjustment.to_be_bytes());
        }
    }

    fn collection(&self, out: &mut Output, tables: &[Table], fonts: usize, count: Claim, v2: bool) {
        let signature_fields = if v2 { 3 } else { 0 };
        let header = 4 * (3 + fonts + signature_fields);
        out.put("ttcf");
        out.longs([ONE << u8::from(v2), count.u32(fonts)]);
        out.longs(vec![header as u32; fonts]);
        out.longs(vec![0; signature_fields]);
        self.sfnt(out, tables, header);
    }

    fn woff(
        &self,
        out: &mut Output,
        tables: &[Table],
        private: Option<Blob>,
        size: Option<WrongSize>,
    ) {
        let body_at = 44 + 20 * tables.len();
        let (records, body) = self.lay_out(tables, body_at, |data| {
            let packed = out.nested(|out| Deflate::USUAL.zlib(out, data));
            if packed.len() < data.len() { packed } else { data.to_vec() }
        });
        let private = private.map(Blob::bytes).unwrap_or_default();
        let private_at = body_at + body.len();
        let mut file_len = (private_at + private.len()) as u32;
        let mut font_len = (12 + 16 * tables.len() + padded_len(tables)) as u32;
        match size {
            None => {}
            Some(WrongSize::File(len)) => file_len = len.value(32) as u32,
            Some(WrongSize::Font(len)) => font_len = len.value(32) as u32,
        }
        out.put("wOFF");
        out.put(self.flavour(tables));
        out.be32(file_len);
        out.words([self.table_count.u16(tables.len()), 0]);
        out.longs([font_len, ONE, 0, 0, 0]);
        out.longs([if private.is_empty() { 0 } else { private_at as u32 }, private.len() as u32]);
        records
            .iter()
            .for_each(|it| out.longs([it.tag, it.offset, it.stored, it.length, it.checksum]));
        out.put(body);
        out.put(private);
    }

    /// The records of the tables, and their data as `store` keeps it, which is to start at `at`.
    fn lay_out(
        &self,
        tables: &[Table],
        at: usize,
        store: impl Fn(&[u8]) -> Vec<u8>,
    ) -> (Vec<Record>, Vec<u8>) {
        let (mut records, mut body) = (Vec::new(), Vec::new());
        for table in tables {
            let stored = store(&table.data);
            records.push(Record {
                tag: u32::from_be_bytes(table.tag),
                checksum: checksum(&table.data),
                offset: (at + body.len()) as u32,
                length: table.data.len() as u32,
                stored: stored.len() as u32,
            });
            body.extend(stored);
            body.align(4);
        }
        self.fault.spoil_records(&mut records);
        (records, body)
    }
}

impl TableFault {
    fn spoil_tables(self, tables: &mut Vec<Table>) {
        let len = tables.len();
        let at = |position: u8| usize::from(position) % len;
        match self {
            Self::Missing(table) => drop(tables.remove(at(table))),
            Self::Cut(table, share) => {
                let data = &mut tables[at(table)].data;
                data.truncate(data.len() * usize::from(share) / 256);
            }
            Self::Mistaken(table, other) => tables[at(table)].data = tables[at(other)].data.clone(),
            _ => {}
        }
    }

    fn spoil_records(self, records: &mut [Record]) {
        let len = records.len();
        let at = |position: u8| usize::from(position) % len;
        match self {
            Self::Offset(table, offset) => records[at(table)].offset = offset.value(32) as u32,
            Self::Length(table, length) => records[at(table)].length = length.value(32) as u32,
            Self::Checksum(table) => records[at(table)].checksum ^= 1,
            _ => {}
        }
    }
}

fn padded_len(tables: &[Table]) -> usize {
    tables.iter().map(|table| table.data.len().next_multiple_of(4)).sum()
}

pub(super) fn checksum(data: &[u8]) -> u32 {
    let (longs, tail) = data.as_chunks();
    let mut last = [0; 4];
    last[..tail.len()].copy_from_slice(tail);
    longs.iter().chain([&last]).fold(0, |sum, long| sum.wrapping_add(u32::from_be_bytes(*long)))
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::*;
    use crate::Encode;
    use crate::media::ttf::Ttf;

    #[test]
    fn a_whole_font_sums_to_the_magic_number() {
        assert_eq!(checksum(&[0, 0, 0, 1, 0xff, 0xff, 0xff, 0xff, 7]), 0x0700_0000);
        let generator = Generator::<Ttf>::new().unwrap();
        for seed in 0..20 {
            let font = Output::new(1 << 20).nested(|out| generator.generate(seed).encode(out));
            assert_eq!(checksum(&font), FONT_SUM);
        }
    }
}
