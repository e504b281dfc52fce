//! The cuesheet block (§8.7).

use quickfuzz_generate::Generate;

use super::metadata::Block;
use super::sound::Stream;
use crate::Output;
use crate::parts::{Claim, Order, Put};

/// The samples in a sector of a compact disc.
const SECTOR: u64 = 588;

#[derive(Generate)]
pub(super) struct Cuesheet {
    #[generate(range = 0..=9_999_999_999_999)]
    catalog: Option<u64>,
    is_compact_disc: bool,
    lead_in: Claim,
    #[generate(len = 0..=3)]
    tracks: Vec<CueTrack>,
    /// As many tracks as there can be, each with as many index points.
    #[generate(extreme, weight = 0.2)]
    fullest: bool,
    count: Claim,
    order: Order,
}

/// §8.7.1.
#[derive(Clone, Copy, Generate)]
struct CueTrack {
    offset: Claim,
    number: Claim,
    /// The digits of its International Standard Recording Code.
    #[generate(range = 0..=9_999_999)]
    recording: Option<u32>,
    is_data: bool,
    has_pre_emphasis: bool,
    /// It begins with index point 0.
    has_pregap: bool,
    #[generate(range = 1..=3)]
    points: u8,
    count: Claim,
    point_offset: Claim,
}

impl Block for Cuesheet {
    fn kind(&self) -> u8 {
        5
    }

    fn encode(&self, out: &mut Output, stream: &Stream) {
        let (step, lead_in, lead_out) =
            if self.is_compact_disc { (SECTOR, 150 * SECTOR, 170) } else { (1, 0, 255) };
        let mut tracks = self.tracks.clone();
        if let (true, Some(&first)) = (self.fullest, tracks.first()) {
            let most = if self.is_compact_disc { 99 } else { 254 };
            let fitting = out.room() / 2 / (36 + 12 * usize::from(most));
            tracks = vec![CueTrack { points: most, ..first }; fitting.min(most.into())];
        }
        self.catalog.iter().for_each(|catalog| write!(out, "{catalog:013}"));
        out.resize(128, 0);
        out.be64(self.lead_in.of(lead_in, 64));
        out.push(u8::from(self.is_compact_disc) << 7);
        out.put([0; 258]);
        out.push(self.count.u8(tracks.len() + 1));

        let (mut starts, mut offset) = (Vec::new(), 0);
        for (track, number) in tracks.iter().zip(1..) {
            starts.push(out.len());
            track.encode(out, number, offset, step);
            offset += step * u64::from(track.points);
        }
        starts.push(out.len());
        out.be64(stream.samples().next_multiple_of(step).max(offset));
        out.push(lead_out);
        out.put([0; 27]);
        self.order.rearrange(out, &starts);
    }
}

impl CueTrack {
    fn encode(&self, out: &mut Output, number: usize, offset: u64, step: u64) {
        out.be64(self.offset.of(offset, 64));
        out.push(self.number.u8(number));
        match self.recording {
            Some(digits) => write!(out, "ZZAAA{digits:07}"),
            None => out.put([0; 12]),
        }
        out.push(u8::from(self.is_data) << 7 | u8::from(self.has_pre_emphasis) << 6);
        out.put([0; 13]);
        out.push(self.count.u8(self.points.into()));
        for point in 0..self.points {
            out.be64(self.point_offset.of(step * u64::from(point), 64));
            out.put([point + u8::from(!self.has_pregap), 0, 0, 0]);
        }
    }
}
