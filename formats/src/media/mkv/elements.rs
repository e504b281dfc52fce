//! The elements of EBML (RFC 8794 §6, §7).

use quickfuzz_generate::Generate;

use super::ids::Settings;
use crate::media::movie::{Header, Site, Writer};
use crate::parts::Claim;

pub(super) type Body<'b, 'a> = &'b dyn Fn(&mut Writer<'a>);

/// An element from its parent's [`Settings`], and a usual value of it, each modulo their number.
#[derive(Clone, Copy, Generate)]
pub(super) struct Setting {
    #[generate(range = 0..=255)]
    element: usize,
    #[generate(range = 0..=255)]
    value: u64,
}

/// `value` without the zero bytes before it.
pub(super) fn trimmed(value: u64) -> Header {
    Header::default().with(value, (value | 1).ilog2() as usize / 8 + 1)
}

/// A number of variable width, of at least `least` bytes (RFC 8794 §4). All ones are avoided, since
/// they stand for a size that is unknown.
pub(super) fn varint(value: u64, least: usize) -> Header {
    let width = (value.saturating_add(1).ilog2() as usize / 7 + 1).clamp(least, 8);
    trimmed(value & ((1 << (7 * width)) - 1) | 1 << (7 * width))
}

pub(super) fn header(id: u32, len: usize, size: Claim, least: usize) -> Header {
    trimmed(id.into()).then(varint(size.of(len as u64, 56), least))
}

pub(super) trait Elements<'a> {
    fn element(&mut self, id: u32, body: Body<'_, 'a>);

    fn bytes(&mut self, id: u32, bytes: &[u8]);

    fn text(&mut self, id: u32, text: &str);

    fn unsigned(&mut self, site: Site, id: u32, value: u64);

    fn value(&mut self, id: u32, value: u64);

    /// Its width depends on the budget, and not on its value.
    fn offset(&mut self, id: u32, value: u64);

    fn signed(&mut self, id: u32, value: i64);

    /// It has four bytes, if those can hold it.
    fn float(&mut self, id: u32, value: f64);

    /// Only the first for each element is written.
    fn settings(&mut self, all: Settings, chosen: &[Setting]);
}

impl<'a> Elements<'a> for Writer<'a> {
    fn element(&mut self, id: u32, body: Body<'_, 'a>) {
        self.record(&|len, size| header(id, len, size, 1), body);
    }

    fn bytes(&mut self, id: u32, bytes: &[u8]) {
        self.element(id, &|out| out.put(bytes));
    }

    fn text(&mut self, id: u32, text: &str) {
        self.bytes(id, text.as_bytes());
    }

    fn unsigned(&mut self, site: Site, id: u32, value: u64) {
        let value = self.claim(site).of(value, 64);
        self.element(id, &|out| trimmed(value).write(out));
    }

    fn value(&mut self, id: u32, value: u64) {
        self.unsigned(Site::Value, id, value);
    }

    fn offset(&mut self, id: u32, value: u64) {
        let claim = self.claim(Site::Offset);
        let fits_three = self.len() + self.room() < 1 << 24 && !matches!(claim, Claim::Boundary(_));
        let width = if fits_three { 3 } else { 8 };
        self.bytes(id, &claim.of(value, 64).to_be_bytes()[8 - width..]);
    }

    fn signed(&mut self, id: u32, value: i64) {
        let value = self.claim(Site::Time).of(value as u64, 64) as i64;
        let spare = (value ^ value >> 63).leading_zeros() as usize - 1;
        self.bytes(id, &value.to_be_bytes()[spare / 8..]);
    }

    fn float(&mut self, id: u32, value: f64) {
        let bits = self.claim(Site::Value).of(value.to_bits(), 64);
        let short = f64::from_bits(bits) as f32;
        if f64::from(short) == f64::from_bits(bits) {
            self.bytes(id, &short.to_be_bytes());
        } else {
            self.bytes(id, &bits.to_be_bytes());
        }
    }

    fn settings(&mut self, all: Settings, chosen: &[Setting]) {
        for (at, (id, values)) in all.iter().enumerate() {
            if let Some(setting) = chosen.iter().find(|it| it.element % all.len() == at) {
                self.value(
                    *id,
                    values.start() + setting.value % (values.end() - values.start() + 1),
                );
            }
        }
    }
}
