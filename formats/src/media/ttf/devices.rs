//! The tables that tell how to draw at each size: `gasp`, `hdmx`, `LTSH` and `VDMX`.

use quickfuzz_generate::Generate;

use super::table::{Fields, Tables};
use crate::Output;
use crate::parts::{Claim, Fill, Number, Order, Put};

#[derive(Generate)]
pub(super) struct Devices {
    #[generate(chance = 0.3)]
    gasp: Option<BySize>,
    #[generate(chance = 0.25)]
    hdmx: Option<(BySize, Claim)>,
    #[generate(chance = 0.15)]
    ltsh: Option<(Fill, Claim)>,
    #[generate(chance = 0.15)]
    vdmx: Option<(BySize, Claim)>,
}

/// A record for each of several sizes, four pixels apart.
#[derive(Generate)]
struct BySize {
    version: Number<0, 1>,
    #[generate(range = 2..=5)]
    sizes: u16,
    count: Claim,
    order: Order,
    values: Fill,
}

impl Devices {
    pub fn add_to(&self, tables: &mut Tables, glyphs: usize) {
        if let Some(gasp) = &self.gasp {
            tables.add(b"gasp", |out| gasp.gasp(out));
        }
        if let Some((hdmx, record_size)) = &self.hdmx {
            tables.add(b"hdmx", |out| hdmx.hdmx(out, *record_size, glyphs));
        }
        if let Some((thresholds, count)) = self.ltsh {
            tables.add(b"LTSH", |out| {
                out.words([0, count.u16(glyphs)]);
                out.put(thresholds.bytes(glyphs));
            });
        }
        if let Some((vdmx, offset)) = &self.vdmx {
            tables.add(b"VDMX", |out| vdmx.vdmx(out, *offset));
        }
    }
}

impl BySize {
    /// Each size with a value, and the count that is stated for them.
    fn records(&self) -> (Vec<(u16, u16)>, u16) {
        let values = self.values.bytes(self.sizes.into()).into_iter().map(u16::from);
        let mut records: Vec<_> = (8..).step_by(4).zip(values).collect();
        self.order.apply(&mut records);
        let count = self.count.u16(records.len());
        (records, count)
    }

    fn gasp(&self, out: &mut Output) {
        let (records, count) = self.records();
        let (last, behaviours) = (4 + 4 * self.sizes, 4 << (2 * self.version.usual()));
        out.words([self.version.u16(), count]);
        for (size, value) in records {
            out.words([if size == last { u16::MAX } else { size }, value % behaviours]);
        }
    }

    fn hdmx(&self, out: &mut Output, record_size: Claim, glyphs: usize) {
        let (records, count) = self.records();
        out.words([self.version.u16() & !1, count]);
        out.be32(record_size.u32((2 + glyphs).next_multiple_of(4)));
        for (size, _) in records {
            out.put([size as u8, u8::MAX]);
            out.put(self.values.bytes(glyphs));
            out.align(4);
        }
    }

    /// One group, for every aspect ratio.
    fn vdmx(&self, out: &mut Output, offset: Claim) {
        let (records, count) = self.records();
        out.words([self.version.u16(), 1, 1, 0x0100, 0, offset.u16(12), count]);
        out.put([8, 4 + 4 * self.sizes as u8]);
        out.words(
            records.into_iter().flat_map(|(size, value)| [size, size, (value % 8).wrapping_neg()]),
        );
    }
}
