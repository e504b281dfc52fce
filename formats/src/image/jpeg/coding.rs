//! How a frame is coded: its process, its tables and its header (§B.2).

use quickfuzz_generate::Generate;

use super::arithmetic::Conditioning;
use super::frame::{Blocks, Frame, Texture};
use super::huffman_tables::HuffmanTables;
use super::scan::{Restarts, ScanFault, Scans};
use super::script::{Grouping, Script};
use super::segment::{Framing, Segments, marker};
use crate::Output;
use crate::parts::{Boundary, Claim, Fill, Order, Part, Put, Seed, Vast};

#[derive(Generate)]
pub(crate) struct Coding {
    pub(super) entropy: Entropy,
    #[generate(chance = 0.35)]
    pub(super) progression: Option<Script>,
    pub(super) grouping: Grouping,
    /// Uses all four slots for tables, which a baseline frame may not.
    #[generate(chance = 0.3)]
    pub(super) extended: bool,
    #[generate(exotic, weight = 0.5)]
    twelve_bit: bool,
    /// The height is given only after the first scan (§B.2.5).
    #[generate(exotic, weight = 0.5)]
    pub(super) late_height: Option<Claim>,
    #[generate(lie, weight = 4)]
    header_fault: Option<HeaderFault>,
    header: Framing,
    quantisation: Quantisation,
    #[generate(chance = 0.35)]
    pub(super) restarts: Option<Restarts>,
    texture: Texture,
    seed: Seed,
    #[generate(lie, weight = 12)]
    pub(super) scan_fault: Option<ScanFault>,
}

#[derive(Generate)]
pub(super) enum Entropy {
    #[generate(weight = 12)]
    Huffman(HuffmanTables),
    #[generate(weight = 4)]
    Arithmetic(Conditioning),
    /// Differences from a prediction, in place of coefficients (Annex H).
    #[generate(exotic)]
    Lossless {
        #[generate(range = 1..=7)]
        predictor: u8,
        #[generate(range = 2..=16)]
        precision: u8,
    },
}

#[derive(Generate)]
enum HeaderFault {
    Width(Boundary),
    Height(Boundary),
    Vast(Vast),
    /// A size that the scans do not have.
    Resized(#[generate(range = -20..=20)] [i16; 2]),
    Precision(#[generate(range = 0..=17)] u8),
    ComponentCount(Boundary),
    /// The marker of another process, or a reserved one.
    Process(#[generate(range = 0..16)] u8),
    /// The component is taken modulo their number, here and below.
    #[generate(weight = 2)]
    Factors {
        component: u8,
        #[generate(range = 0..=5)]
        factors: [u8; 2],
    },
    QuantisationTable {
        component: u8,
        #[generate(range = 0..=5)]
        slot: u8,
    },
}

/// §B.2.4.1.
#[derive(Generate)]
struct Quantisation {
    #[generate(range = 1..=4)]
    tables: u8,
    steps: Steps,
    #[generate(chance = 0.2)]
    sixteen_bit: bool,
    /// A segment for each table.
    #[generate(chance = 0.5)]
    apart: bool,
    /// In place of the first table's precision and slot.
    #[generate(lie, range = 1..=0x24)]
    destination: Option<u8>,
    framing: Framing,
}

#[derive(Generate)]
enum Steps {
    /// Coarser with each frequency, by so many eighths.
    #[generate(weight = 2)]
    Rising(#[generate(range = 0..=31)] u8),
    Any(Fill),
    /// The one at this position is zero.
    #[generate(lie)]
    WithZero(#[generate(range = 0..12)] usize),
}

impl Coding {
    pub(super) fn baseline(tables: HuffmanTables, seed: Seed) -> Self {
        Self {
            entropy: Entropy::Huffman(tables),
            progression: None,
            grouping: Grouping::Interleaved,
            extended: false,
            twelve_bit: false,
            late_height: None,
            header_fault: None,
            header: Framing::Proper,
            quantisation: Quantisation {
                tables: 1,
                steps: Steps::Rising(4),
                sixteen_bit: false,
                apart: false,
                destination: None,
                framing: Framing::Proper,
            },
            restarts: None,
            texture: Texture::Smooth,
            seed,
            scan_fault: None,
        }
    }

    /// Appends an image with no application segments, and perhaps no quantisation tables (§B.4).
    pub fn stream(&self, out: &mut Output, frame: &Frame, has_tables: bool) {
        let mut segments = Segments::new(out);
        if has_tables {
            self.add_quantisation(&mut segments);
        }
        self.add_frame(&mut segments, frame, false);
        segments.finish(out, Order::Proper, [Part::Once; 2]);
    }

    /// Appends a stream that has only the quantisation tables (§B.5).
    pub fn tables(&self, out: &mut Output) {
        let mut segments = Segments::new(out);
        self.add_quantisation(&mut segments);
        segments.finish(out, Order::Proper, [Part::Once; 2]);
    }

    pub(super) fn add_quantisation(&self, segments: &mut Segments) {
        let Quantisation { tables, apart, framing, .. } = &self.quantisation;
        let together = if *apart { 1 } else { *tables };
        for first in (0..*tables).step_by(together.into()) {
            let framing = if first == 0 { framing } else { &Framing::Proper };
            segments.add(marker::DQT, framing, &|out| {
                (first..first + together).for_each(|slot| self.quantisation.table(out, slot));
            });
        }
    }

    pub(super) fn add_frame(&self, segments: &mut Segments, frame: &Frame, is_differential: bool) {
        let process = match self.header_fault {
            Some(HeaderFault::Process(process)) => process,
            _ if is_differential => 4 + self.process().max(1),
            _ => self.process(),
        };
        segments.add(marker::SOF0 + process, &self.header, &|out| self.frame_header(out, frame));
        let blocks = Blocks::new(self.texture, self.seed, frame);
        Scans { coding: self, frame, blocks }.add_to(segments);
    }

    /// The number of the frame's marker (Table B.1).
    fn process(&self) -> u8 {
        let is_extended = self.extended || self.twelve_bit || self.quantisation.sixteen_bit;
        match (&self.entropy, &self.progression) {
            (Entropy::Huffman(_), None) => is_extended.into(),
            (Entropy::Huffman(_), Some(_)) => 2,
            (Entropy::Lossless { .. }, _) => 3,
            (Entropy::Arithmetic(_), None) => 9,
            (Entropy::Arithmetic(_), Some(_)) => 10,
        }
    }

    /// §B.2.2.
    pub(super) fn frame_header(&self, out: &mut Output, frame: &Frame) {
        let (mut precision, tables) = match self.entropy {
            Entropy::Lossless { precision, .. } => (precision, 1),
            _ => (if self.twelve_bit { 12 } else { 8 }, self.quantisation.tables),
        };
        let mut size = frame.size.map(|side| side as u16);
        if self.late_height.is_some() {
            size[1] = 0;
        }
        let mut components: Vec<_> = (frame.components.iter().zip(0..=u8::MAX))
            .map(|(it, index)| {
                [it.identifier, (it.factors[0] << 4 | it.factors[1]) as u8, index.min(tables - 1)]
            })
            .collect();
        let mut count = components.len() as u8;
        match self.header_fault {
            Some(HeaderFault::Width(lie)) => size[0] = lie.value(16) as u16,
            Some(HeaderFault::Height(lie)) => size[1] = lie.value(16) as u16,
            Some(HeaderFault::Vast(vast)) => size = vast.factors(16).map(|side| side as u16),
            Some(HeaderFault::Resized(by)) => {
                size = [0, 1].map(|axis| size[axis].saturating_add_signed(by[axis]));
            }
            Some(HeaderFault::Precision(lie)) => precision = lie,
            Some(HeaderFault::ComponentCount(lie)) => count = lie.value(8) as u8,
            Some(HeaderFault::Factors { component, factors: [across, down] }) => {
                components[usize::from(component % count)][1] = across << 4 | down;
            }
            Some(HeaderFault::QuantisationTable { component, slot }) => {
                components[usize::from(component % count)][2] = slot;
            }
            Some(HeaderFault::Process(_)) | None => {}
        }
        out.push(precision);
        out.be16(size[1]);
        out.be16(size[0]);
        out.push(count);
        out.put(components.as_flattened());
    }
}

impl Quantisation {
    fn table(&self, out: &mut Output, slot: u8) {
        let lie = self.destination.filter(|_| slot == 0);
        out.push(lie.unwrap_or(u8::from(self.sixteen_bit) << 4 | slot));
        let steps: Vec<_> = match self.steps {
            Steps::Rising(rise) => {
                (0..64).map(|at| 1 + slot + (at * usize::from(rise) / 8) as u8).collect()
            }
            Steps::Any(fill) => fill.bytes(64).iter().map(|&step| step.max(1)).collect(),
            Steps::WithZero(zero) => (0..64).map(|at| u8::from(at != zero)).collect(),
        };
        if self.sixteen_bit {
            steps.into_iter().for_each(|step| out.be16(u16::from(step).pow(2)));
        } else {
            out.put(steps);
        }
    }
}
