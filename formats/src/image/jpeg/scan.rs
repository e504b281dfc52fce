//! Scans: their headers, the order of their blocks, and restarts (§B.2.3 and Annex E).

use quickfuzz_generate::Generate;

use super::arithmetic::Arithmetic;
use super::coding::{Coding, Entropy};
use super::frame::{Blocks, Frame};
use super::huffman::Symbols;
use super::huffman_tables::{HuffmanTables, TableFaultKind};
use super::script::Scan;
use super::segment::{Framing, Segments, marker};
use crate::Output;
use crate::parts::{Blob, Boundary, Claim, Damage, Fill, Put, Times};

/// §B.2.4.4.
#[derive(Generate)]
pub(super) struct Restarts {
    /// The minimum coded units between markers; `None` is a row of them.
    #[generate(chance = 0.8, range = 1..=3)]
    interval: Option<usize>,
    claim: Claim,
    framing: Framing,
    #[generate(lie, weight = 5)]
    fault: Option<RestartFault>,
}

/// A fault in one marker of each scan, whose position is taken modulo their number.
#[derive(Generate)]
struct RestartFault(u8, RestartFaultKind);

#[derive(Generate)]
enum RestartFaultKind {
    Missing,
    #[generate(weight = 3)]
    Renumbered(#[generate(range = 1..8)] u8),
    OtherMarker(#[generate(range = 1..=0xfe)] u8),
    AfterGarbage(Blob),
}

/// A fault in one scan, whose position is taken modulo their number.
#[derive(Generate)]
pub(super) struct ScanFault(#[generate(range = 0..=255)] u8, ScanFaultKind);

#[derive(Generate)]
enum ScanFaultKind {
    /// Harm to its header, which leaves the data as it was.
    Header(Damage),
    Length(Boundary),
    EndsFile(#[generate(range = 1..=24)] usize),
    Missing,
    Twice,
    #[generate(weight = 0.1)]
    Many(Times),
    FirstCoefficient(#[generate(range = 0..=70)] u8),
    LastCoefficient(#[generate(range = 0..=70)] u8),
    Bits {
        #[generate(range = 0..=15)]
        low: u8,
        is_refinement: bool,
    },
    Component(u8),
    Tables(#[generate(range = 0..=5)] [u8; 2]),
    #[generate(weight = 3)]
    Data(Damage),
    /// Other bytes in place of the data, but no markers.
    #[generate(weight = 5)]
    Noise(Fill),
    /// A fault in a Huffman table that is defined just before it.
    #[generate(weight = 4)]
    HuffmanTable(TableFaultKind),
}

/// Turns the coefficients of one scan into entropy-coded segments.
pub(super) trait Coder {
    /// `position` is that of the component in the scan, and `slot` that of its tables.
    fn dc_difference(&mut self, position: usize, slot: usize, difference: i32);
    fn dc_bit(&mut self, bit: bool);
    /// `band` starts at the coefficient `first`, and its bits below `low` are left out.
    fn ac_first(&mut self, slot: usize, band: &[i16], first: usize, low: u8);
    fn ac_refinement(&mut self, slot: usize, band: &[i16], first: usize, low: u8);
    fn end_interval(&mut self);
}

/// The bytes of a scan before any are stuffed, and where each restart interval ends.
#[derive(Default)]
pub(super) struct Intervals {
    pub bytes: Vec<u8>,
    pub ends: Vec<usize>,
}

pub(super) struct Scans<'a> {
    pub coding: &'a Coding,
    pub frame: &'a Frame,
    pub blocks: Blocks,
}

impl Scans<'_> {
    pub fn add_to(&self, segments: &mut Segments) {
        let Coding { entropy, progression, grouping, scan_fault, .. } = self.coding;
        let scans = match (entropy, progression) {
            (Entropy::Lossless { predictor, .. }, _) => {
                grouping.scans(self.frame, [*predictor, 0], 0)
            }
            (_, Some(script)) => script.scans(self.frame, *grouping),
            (_, None) => grouping.scans(self.frame, [0, 63], 0),
        };
        match entropy {
            Entropy::Huffman(tables) => tables.add_before_scans(segments),
            Entropy::Arithmetic(conditioning) => conditioning.add_to(segments),
            Entropy::Lossless { .. } => {}
        }
        let mut defined_interval = 0;
        for (position, scan) in scans.iter().enumerate() {
            let interval = self.interval(scan);
            if let Some(restarts) =
                self.coding.restarts.as_ref().filter(|_| interval != defined_interval)
            {
                let framing = if position == 0 { &restarts.framing } else { &Framing::Proper };
                segments.add(marker::DRI, framing, &|out| out.be16(restarts.claim.u16(interval)));
                defined_interval = interval;
            }
            let fault =
                scan_fault.as_ref().filter(|it| usize::from(it.0) % scans.len() == position);
            self.add_scan(segments, scan, position == 0, fault.map(|fault| &fault.1));
            if let (Some(height), 0) = (self.coding.late_height, position) {
                let height = height.u16(self.frame.size[1]);
                segments.add(marker::DNL, &Framing::Proper, &|out| out.be16(height));
            }
        }
    }

    fn add_scan(
        &self,
        segments: &mut Segments,
        scan: &Scan,
        is_first: bool,
        fault: Option<&ScanFaultKind>,
    ) {
        let mut huffman = |tables: &HuffmanTables| {
            let mut symbols =
                Symbols::new(self.coding.progression.is_some() && !tables.are_typical());
            self.code(scan, &mut symbols);
            let fault = if let Some(ScanFaultKind::HuffmanTable(fault)) = fault {
                Some(fault)
            } else {
                None
            };
            tables.code(segments, &symbols, is_first, fault)
        };
        let mut intervals = match &self.coding.entropy {
            Entropy::Huffman(tables) => huffman(tables),
            Entropy::Lossless { .. } => huffman(&HuffmanTables::FITTED),
            Entropy::Arithmetic(conditioning) => {
                let mut coder = Arithmetic::new(conditioning);
                self.code(scan, &mut coder);
                coder.finish()
            }
        };
        if let Some(ScanFaultKind::Noise(noise)) = fault {
            intervals.bytes = noise.bytes(intervals.bytes.len());
        }
        let restart_fault = self.coding.restarts.as_ref().and_then(|it| it.fault.as_ref());
        let data = segments.bytes.nested(|out| match fault {
            Some(ScanFaultKind::Data(damage)) => {
                damage.write(out, |out| intervals.encode(out, restart_fault));
            }
            _ => intervals.encode(out, restart_fault),
        });
        let framing = fault.map_or(Framing::Proper, ScanFaultKind::framing);
        segments.add_with(marker::SOS, &framing, &|out| self.header(out, scan, fault), &data);
    }

    fn header(&self, out: &mut Output, scan: &Scan, fault: Option<&ScanFaultKind>) {
        out.push(scan.components.len() as u8);
        for index in scan.components.clone() {
            let slot = self.slot(index) as u8;
            let has_ac = scan.band[1] > 0;
            out.put([
                self.frame.components[index].identifier,
                slot << 4 | if has_ac { slot } else { 0 },
            ]);
        }
        out.put([scan.band[0], scan.band[1], scan.high << 4 | scan.low]);
        // The last component's two bytes, and the three after them.
        let (from_end, byte) = match fault {
            Some(ScanFaultKind::Component(identifier)) => (5, *identifier),
            Some(ScanFaultKind::Tables([dc, ac])) => (4, dc << 4 | ac),
            Some(ScanFaultKind::FirstCoefficient(first)) => (3, *first),
            Some(ScanFaultKind::LastCoefficient(last)) => (2, *last),
            Some(ScanFaultKind::Bits { low, is_refinement }) => {
                (1, if *is_refinement { (low + 1) << 4 | low } else { *low })
            }
            _ => return,
        };
        let at = out.len() - from_end;
        out[at] = byte;
    }

    fn is_lossless(&self) -> bool {
        matches!(self.coding.entropy, Entropy::Lossless { .. })
    }

    /// Of a component's entropy tables.
    fn slot(&self, component: usize) -> usize {
        let are_typical = matches!(&self.coding.entropy, Entropy::Huffman(it) if it.are_typical());
        if self.coding.extended && !are_typical { 3 - component % 4 } else { component.min(1) }
    }

    fn mcus(&self, scan: &Scan) -> [usize; 2] {
        let unit = if self.is_lossless() { 1 } else { 8 };
        self.frame.mcus(&self.frame.components[scan.components.clone()], unit)
    }

    /// The units between restarts, or zero. A lossless scan restarts only at a row (§H.1.1).
    fn interval(&self, scan: &Scan) -> usize {
        self.coding.restarts.as_ref().map_or(0, |restarts| {
            restarts.interval.filter(|_| !self.is_lossless()).unwrap_or(self.mcus(scan)[0])
        })
    }

    /// Gives `coder` the scan's blocks in order (§A.2).
    fn code(&self, scan: &Scan, coder: &mut impl Coder) {
        let ([columns, rows], interval) = (self.mcus(scan), self.interval(scan));
        let mut predictions = [0; 4];
        for mcu in 0..columns * rows {
            if interval > 0 && mcu > 0 && mcu % interval == 0 {
                coder.end_interval();
                predictions = [0; 4];
            }
            for (position, index) in scan.components.clone().enumerate() {
                let is_interleaved = scan.components.len() > 1;
                let [across, down] =
                    if is_interleaved { self.frame.components[index].factors } else { [1, 1] };
                for unit in 0..across * down {
                    let column = mcu % columns * across + unit % across;
                    let block = self.blocks.at(index, column, mcu / columns * down + unit / across);
                    let (position, slot) = (position % 4, self.slot(index));
                    if self.is_lossless() {
                        coder.dc_difference(position, slot, (block[0] % 2).into());
                        continue;
                    }
                    let dc = i32::from(block[0] >> scan.low);
                    match (scan.band[0], scan.high) {
                        (0, 0) => {
                            let prediction = std::mem::replace(&mut predictions[position], dc);
                            coder.dc_difference(position, slot, dc - prediction);
                        }
                        (0, _) => coder.dc_bit(dc & 1 == 1),
                        _ => {}
                    }
                    let (first, last) = (usize::from(scan.band[0].max(1)), scan.band[1].into());
                    match (last, scan.high) {
                        (0, _) => {}
                        (_, 0) => coder.ac_first(slot, &block[first..=last], first, scan.low),
                        _ => coder.ac_refinement(slot, &block[first..=last], first, scan.low),
                    }
                }
            }
        }
        coder.end_interval();
    }
}

impl ScanFaultKind {
    fn framing(&self) -> Framing {
        match *self {
            Self::Header(damage) => Framing::Damaged(damage),
            Self::Length(lie) => Framing::Length(lie),
            Self::EndsFile(len) => Framing::EndsFile(len),
            Self::Missing => Framing::Missing,
            Self::Twice => Framing::Twice,
            Self::Many(times) => Framing::Many(times),
            _ => Framing::Proper,
        }
    }
}

impl Intervals {
    /// Appends them with stuffed bytes (§B.1.1.5) and restart markers.
    fn encode(&self, out: &mut Output, fault: Option<&RestartFault>) {
        out.reserve(self.bytes.len() + self.bytes.len() / 16 + 2 * self.ends.len());
        let (markers, mut start) = (self.ends.len() - 1, 0);
        for (position, &end) in self.ends.iter().enumerate() {
            for piece in self.bytes[start..end].split_inclusive(|&byte| byte == 0xff) {
                out.put(piece);
                if piece.ends_with(&[0xff]) {
                    out.push(0);
                }
            }
            start = end;
            if position < markers {
                let fault = fault.filter(|fault| usize::from(fault.0) % markers == position);
                restart(out, (position % 8) as u8, fault.map(|fault| &fault.1));
            }
        }
    }
}

fn restart(out: &mut Output, number: u8, fault: Option<&RestartFaultKind>) {
    let mut code = marker::RST0 + number;
    match fault {
        Some(RestartFaultKind::Missing) => return,
        Some(RestartFaultKind::Renumbered(by)) => code = marker::RST0 + (number + by) % 8,
        Some(RestartFaultKind::OtherMarker(other)) => code = *other,
        Some(RestartFaultKind::AfterGarbage(garbage)) => out.put(garbage.bytes()),
        None => {}
    }
    out.put([0xff, code]);
}
