//! Writes nested records that point at each other, with a movie's faults in them.
//!
//! An offset may come before what it points at, and a fault needs the number of sites. So the file
//! is written again, with what the last pass has learnt, until a pass learns nothing new.

use std::ops::{Deref, DerefMut};

use super::faults::{Faults, Place, RecordFault, Site};
use crate::Output;
use crate::parts::{Claim, Envelope, RecordFlaw, Times};

/// One to count the sites, one to place the faults, and one for the offsets that those have moved.
const MOST_PASSES: usize = 3;

/// What comes before the body of a record. An extreme file has a hundred thousand, so it is a number.
#[derive(Clone, Copy, Default)]
pub(in crate::media) struct Header {
    bits: u128,
    len: usize,
}

impl Header {
    /// Appends the last `width` bytes of `value`, which has no others. There is room for sixteen.
    pub fn with(self, value: u64, width: usize) -> Self {
        Self { bits: self.bits << (8 * width) | u128::from(value), len: self.len + width }
    }

    pub fn then(self, other: Self) -> Self {
        Self { bits: self.bits << (8 * other.len) | other.bits, len: self.len + other.len }
    }

    pub fn len(self) -> usize {
        self.len
    }

    pub fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bits.to_be_bytes()[16 - self.len..]);
    }
}

/// The name of a position: a kind of thing, and which of them.
type Label = (&'static str, usize);

#[derive(Default, PartialEq)]
struct Survey {
    sites: [usize; Site::KINDS],
    positions: Vec<(Label, usize)>,
}

pub(in crate::media) struct Writer<'a> {
    out: Output,
    faults: &'a Faults,
    last: Survey,
    this: Survey,
    /// Where the first record inside the innermost open one begins. Fields may come before it.
    first_sibling: Option<usize>,
    /// The number of a record, and what is to be put before it.
    stray: Option<(usize, Vec<u8>)>,
}

impl<'a> Writer<'a> {
    pub fn write(out: &mut Output, faults: &'a Faults, file: &dyn Fn(&mut Writer<'a>)) {
        let (last, this) = Default::default();
        let pass = Output::new(out.room());
        let mut writer = Self { out: pass, faults, last, this, first_sibling: None, stray: None };
        for _ in 0..MOST_PASSES {
            writer.clear();
            file(&mut writer);
            writer.this.positions.sort_unstable_by_key(|&((kind, nth), _)| (nth, kind));
            if writer.this == writer.last {
                break;
            }
            writer.last = std::mem::take(&mut writer.this);
            (writer.first_sibling, writer.stray) = (None, None);
        }
        out.put(&*writer.out);
    }

    /// Names the present position.
    pub fn mark(&mut self, kind: &'static str, nth: usize) {
        self.this.positions.push(((kind, nth), self.out.len()));
    }

    /// Where that name is in the file. A field that holds it must not change its width with it.
    pub fn position(&self, kind: &'static str, nth: usize) -> u64 {
        let positions = &self.last.positions;
        let found = positions.binary_search_by_key(&(nth, kind), |&((kind, nth), _)| (nth, kind));
        found.map_or(0, |at| positions[at].1 as u64)
    }

    /// Counts a site, and gives `fault` back if it is at this one.
    fn visit<T>(&mut self, site: Site, fault: Option<(Place, T)>) -> Option<T> {
        let nth = self.this.sites[site as usize];
        self.this.sites[site as usize] += 1;
        let (place, fault) = fault?;
        (place.among(self.last.sites[site as usize]) == Some(nth)).then_some(fault)
    }

    /// What the file says of the next number of this kind.
    pub fn claim(&mut self, site: Site) -> Claim {
        self.visit(site, self.faults.in_number(site)).map_or(Claim::True, |wrong| wrong.claim())
    }

    /// Appends big-endian numbers of `width` bytes each, which may be none.
    pub fn numbers(&mut self, site: Site, width: usize, values: &[u64]) {
        for &value in values.iter().filter(|_| width > 0) {
            let claimed = self.claim(site).of(value, 8 * width as u32);
            self.put(&claimed.to_be_bytes()[8 - width..]);
        }
    }

    /// Appends a record. `header` is given the length of the body, and the claim for it.
    pub fn record(&mut self, header: &dyn Fn(usize, Claim) -> Header, body: &dyn Fn(&mut Self)) {
        let nth = self.this.sites[Site::Record as usize];
        if let Some((_, stray)) = self.stray.take_if(|(before, _)| *before == nth) {
            self.put(stray);
        }
        let fault = self.visit(Site::Record, self.faults.record);
        let (start, marks) = (self.len(), self.this.positions.len());
        let first = self.first_sibling.take().unwrap_or(start);
        body(self);
        self.first_sibling = Some(first);

        let mut envelope = Envelope::default();
        match fault {
            Some(RecordFault::Flawed(RecordFlaw::Damaged(damage))) => {
                let body = self.split_off(start);
                damage.write(self, |out| out.put(body));
            }
            Some(RecordFault::Flawed(flaw)) => envelope = Envelope(Some(flaw)),
            Some(RecordFault::Emptied) => self.truncate(start),
            Some(RecordFault::Nested(times)) => self.nest(start, marks, times, header),
            _ => {}
        }
        let Header { bits, len } = header(self.len() - start, envelope.length());
        self.insert_at(start, marks, &bits.to_be_bytes()[16 - len..]);
        match fault {
            Some(RecordFault::Flawed(_)) => {
                let record = self.split_off(start);
                envelope.presence().write(self, |out| out.put(record));
            }
            Some(RecordFault::First) => self[first..].rotate_left(start - first),
            Some(RecordFault::Strayed(later)) => {
                let before = self.this.sites[Site::Record as usize] + later - 1;
                self.stray = Some((before, self[start..].to_vec()));
            }
            _ => {}
        }
    }

    /// Appends what `innermost` writes, inside so many records, if any.
    pub fn nested_in(
        &mut self,
        times: Option<Times>,
        header: &dyn Fn(usize, Claim) -> Header,
        innermost: &dyn Fn(&mut Self),
    ) {
        let (start, marks) = (self.len(), self.this.positions.len());
        innermost(self);
        // Like a fault, it can wait for the second pass.
        if let Some(times) = times.filter(|_| self.last != Survey::default()) {
            self.nest(start, marks, times, header);
        }
    }

    fn nest(
        &mut self,
        start: usize,
        marks: usize,
        times: Times,
        header: &dyn Fn(usize, Claim) -> Header,
    ) {
        let (len, mut backwards) = (self.len() - start, Vec::new());
        let longest = header(self.room(), Claim::True).len();
        for _ in 0..times.unlimited().fourfold().fitting(self, longest) {
            let level = header(len + backwards.len(), Claim::True);
            backwards.extend_from_slice(&level.bits.to_le_bytes()[..level.len]);
        }
        backwards.reverse();
        self.insert_at(start, marks, &backwards);
    }

    /// The positions after the first `marks` are in what moves.
    fn insert_at(&mut self, start: usize, marks: usize, bytes: &[u8]) {
        let end = self.len();
        self.put(bytes);
        self.copy_within(start..end, start + bytes.len());
        self[start..start + bytes.len()].copy_from_slice(bytes);
        self.this.positions[marks..].iter_mut().for_each(|(_, at)| *at += bytes.len());
    }
}

impl Deref for Writer<'_> {
    type Target = Output;

    fn deref(&self) -> &Output {
        &self.out
    }
}

impl DerefMut for Writer<'_> {
    fn deref_mut(&mut self) -> &mut Output {
        &mut self.out
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_that_comes_first_stays_behind_the_fields_of_its_parent() {
        let header = |len: usize, _| Header::default().with(len as u64, 1);
        let mut out = Output::new(100);
        Writer::write(&mut out, &Faults::in_last_record(RecordFault::First), &|out| {
            out.record(&header, &|out| {
                out.put("fields");
                out.record(&header, &|out| out.put("a"));
                out.record(&header, &|out| out.put("bb"));
            });
        });
        assert_eq!(*out, b"\x0bfields\x02bb\x01a");
    }
}
