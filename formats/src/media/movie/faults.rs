//! The lies of a movie. It has hundreds of records and numbers that can be wrong, so a lie says
//! what kind of site it wants and how far into the file, and the writer finds it.

use quickfuzz_generate::Generate;

use crate::parts::{RecordFlaw, Times, Wrong};

/// The weights offset the many lies of the embedded models.
#[derive(Default, Generate)]
pub(in crate::media) struct Faults {
    /// In a box, or an element.
    #[generate(lie, weight = 80)]
    pub(super) record: Option<(Place, RecordFault)>,
    /// Of the entries of a table, of samples, or of frames.
    #[generate(lie, weight = 25)]
    count: Option<(Place, Wrong)>,
    /// Of a sample, a frame, an extent or a string.
    #[generate(lie, weight = 15)]
    length: Option<(Place, Wrong)>,
    #[generate(lie, weight = 15)]
    offset: Option<(Place, Wrong)>,
    /// A reference to a track, a chunk, a sample, an item or a description.
    #[generate(lie, weight = 20)]
    index: Option<(Place, Wrong)>,
    /// A time, a duration or a timescale.
    #[generate(lie, weight = 15)]
    time: Option<(Place, Wrong)>,
    /// Any other number, such as a version, flags or a dimension.
    #[generate(lie, weight = 40)]
    value: Option<(Place, Wrong)>,
}

/// After so many 65,536ths of the sites of its kind.
#[derive(Clone, Copy, Generate)]
pub(super) struct Place(#[generate(range = 0..=u16::MAX)] u16);

#[derive(Clone, Copy, Generate)]
pub(super) enum RecordFault {
    #[generate(weight = 10)]
    Flawed(RecordFlaw),
    Emptied,
    /// It comes before its siblings.
    First,
    /// A copy of it stands so many records later, perhaps inside another parent.
    #[generate(weight = 2)]
    Strayed(#[generate(range = 1..=24)] usize),
    /// It is inside so many of its own kind.
    #[generate(weight = 0.15)]
    Nested(Times),
}

/// The kinds of thing that a fault can be in.
#[derive(Clone, Copy)]
pub(in crate::media) enum Site {
    Record,
    Count,
    Length,
    Offset,
    Index,
    Time,
    Value,
}

impl Site {
    pub(super) const KINDS: usize = Self::Value as usize + 1;
}

impl Faults {
    #[cfg(test)]
    pub(super) fn in_last_record(fault: RecordFault) -> Self {
        Self { record: Some((Place(u16::MAX), fault)), ..Self::default() }
    }

    pub(super) fn in_number(&self, site: Site) -> Option<(Place, Wrong)> {
        match site {
            Site::Record => None,
            Site::Count => self.count,
            Site::Length => self.length,
            Site::Offset => self.offset,
            Site::Index => self.index,
            Site::Time => self.time,
            Site::Value => self.value,
        }
    }
}

impl Place {
    pub fn among(self, sites: usize) -> Option<usize> {
        (sites > 0).then(|| ((sites as u64 * u64::from(self.0)) >> 16) as usize)
    }
}
