//! The set-up header (§4.2.4).
//!
//! The file has one list of codebooks. Here they are kept apart by what they can be used for, and
//! are numbered in this order: those without vectors, those with, and each residue's own.

use quickfuzz_generate::Generate;

use super::codebook::{Code, VectorBook};
use super::{Fields, ilog};
use crate::parts::{Claim, Index, LsbWriter, Number};

#[derive(Generate)]
pub(super) struct Setup {
    #[generate(len = 1..=2)]
    scalar_books: Vec<Code>,
    #[generate(len = 1..=3)]
    vector_books: Vec<VectorBook>,
    time_transform: Number<0, 0>,
    #[generate(len = 1..=2)]
    floors: Vec<(Floor, Claim)>,
    #[generate(len = 1..=2)]
    residues: Vec<Residue>,
    #[generate(len = 1..=2)]
    mappings: Vec<Mapping>,
    #[generate(len = 1..=3)]
    modes: Vec<Mode>,
    /// Of the codebooks, floors, residues, mappings and modes.
    counts: [Claim; 5],
    #[generate(lie, weight = 0.5)]
    unframed: bool,
}

#[derive(Generate)]
enum Floor {
    /// Type 0 (§6).
    LineSpectral {
        order: Number<1, 24>,
        rate: Number<8000, 48_000>,
        bark_map_size: Number<16, 256>,
        amplitude_bits: Number<1, 8>,
        amplitude_offset: Number<1, 100>,
        #[generate(len = 1..=3)]
        books: Vec<VectorRef>,
    },
    /// Type 1 (§7).
    #[generate(weight = 2)]
    Piecewise(Piecewise),
}

#[derive(Generate)]
struct Piecewise {
    #[generate(len = 0..=3)]
    classes: Vec<Class>,
    /// The partitions go through the classes so many times.
    rounds: Rounds,
    #[generate(range = 0..4)]
    multiplier: u32,
    range_bits: Number<5, 12>,
    /// Half the step between positions, which is odd so that none comes twice.
    #[generate(range = 0..2048)]
    stride: u32,
    #[generate(lie)]
    repeats_position: bool,
}

#[derive(Clone, Copy, Generate)]
enum Rounds {
    Once = 1,
    Twice = 2,
    /// Perhaps more than the 65 positions that are allowed.
    #[generate(lie)]
    Ten = 10,
}

#[derive(Generate)]
struct Class {
    #[generate(range = 1..=5)]
    dimensions: u32,
    #[generate(range = 0..=3)]
    subclass_bits: u32,
    master_book: Index,
    /// Given to the subclasses in turn.
    books: [Option<Index>; 2],
}

/// A reference to a codebook that must have vectors.
#[derive(Clone, Copy, Generate)]
enum VectorRef {
    Vectors(Index),
    #[generate(lie)]
    Scalars,
}

/// §8.
#[derive(Generate)]
struct Residue {
    kind: Number<0, 2>,
    begin: Number<0, 8>,
    end: Number<32, 1024>,
    /// In eights, so that the vectors of every codebook fit.
    #[generate(range = 1..=4)]
    partition_size: usize,
    stated_partition_size: Claim,
    #[generate(len = 1..=3)]
    classifications: Vec<Cascade>,
    classification_count: Claim,
    class_book: Code,
    #[generate(range = 1..=3)]
    classes_per_word: usize,
    class_book_number: Claim,
}

#[derive(Generate)]
struct Cascade {
    /// A bit for each of the eight passes that has a codebook.
    #[generate(with = |source| *source.pick(&[1, 1, 0, 2, 3, 5, 7, 0x09, 0x84, 0xff]))]
    passes: u32,
    /// Given to the passes in turn.
    books: [VectorRef; 2],
}

#[derive(Generate)]
struct Mapping {
    kind: Number<0, 0>,
    /// A floor and a residue each. The channels go to them in turn.
    #[generate(len = 1..=2)]
    submaps: Vec<[Index; 2]>,
    last_channels_submap: Claim,
    #[generate(len = 0..=2)]
    couplings: Vec<Coupling>,
    reserved: Number<0, 0>,
}

#[derive(Generate)]
struct Coupling {
    magnitude: Index,
    /// One of the other channels.
    angle: Index,
    #[generate(lie)]
    with_itself: bool,
}

#[derive(Generate)]
struct Mode {
    long: bool,
    window: Number<0, 0>,
    transform: Number<0, 0>,
    mapping: Index,
}

/// The entry that an index names, or any if it lies.
fn entry<T>(list: &[T], index: Index) -> &T {
    &list[index.of(list.len(), 8) as usize % list.len()]
}

impl Setup {
    pub fn modes(&self) -> usize {
        self.modes.len()
    }

    pub fn is_long(&self, mode: Index) -> bool {
        entry(&self.modes, mode).long
    }

    /// Writes the fields of a packet that say whether its first channel has a floor.
    pub fn start_floor(&self, out: &mut LsbWriter, mode: Index, audible: bool) {
        let [floor, _] = entry(&self.mappings, entry(&self.modes, mode).mapping).submaps[0];
        match &entry(&self.floors, floor).0 {
            Floor::Piecewise(_) => out.flag(audible),
            Floor::LineSpectral { amplitude_bits, books, .. } => {
                out.put(audible.into(), amplitude_bits.usual());
                out.put(0, if audible { ilog(books.len()) } else { 0 });
            }
        }
    }

    fn books(&self) -> usize {
        self.scalar_books.len() + self.vector_books.len() + self.residues.len()
    }

    pub fn bytes(&self, channels: usize) -> Vec<u8> {
        let [books, floors, residues, mappings, modes] = self.counts;
        let mut bits = LsbWriter::default();
        let out = &mut bits;
        out.claim(books, self.books() - 1, 8);
        self.scalar_books.iter().for_each(|book| book.encode(out, 1, 0));
        self.vector_books.iter().for_each(|book| book.encode(out));
        for Residue { class_book, classes_per_word: classes, classifications, .. } in &self.residues
        {
            class_book.encode(out, *classes, classifications.len().pow(*classes as u32));
        }
        out.put(0, 6);
        out.number(self.time_transform, 16);

        out.claim(floors, self.floors.len() - 1, 6);
        self.floors.iter().for_each(|(floor, kind)| floor.encode(out, *kind, self));
        out.claim(residues, self.residues.len() - 1, 6);
        let class_books = self.books() - self.residues.len()..;
        self.residues.iter().zip(class_books).for_each(|(it, book)| it.encode(out, book, self));
        out.claim(mappings, self.mappings.len() - 1, 6);
        self.mappings.iter().for_each(|mapping| mapping.encode(out, channels, self));
        out.claim(modes, self.modes.len() - 1, 6);
        for mode in &self.modes {
            out.flag(mode.long);
            out.number(mode.window, 16);
            out.number(mode.transform, 16);
            out.index(mode.mapping, self.mappings.len(), 8);
        }
        out.flag(!self.unframed);
        bits.finish()
    }
}

impl VectorRef {
    fn encode(self, out: &mut LsbWriter, setup: &Setup) {
        let number = match self {
            Self::Vectors(index) => {
                index.of(setup.vector_books.len(), 8) as usize + setup.scalar_books.len()
            }
            Self::Scalars => 0,
        };
        out.put(number as u32, 8);
    }
}

impl Floor {
    fn encode(&self, out: &mut LsbWriter, kind: Claim, setup: &Setup) {
        out.claim(kind, matches!(self, Self::Piecewise(_)).into(), 16);
        match self {
            Self::Piecewise(floor) => floor.encode(out, setup.books()),
            Self::LineSpectral {
                order,
                rate,
                bark_map_size,
                amplitude_bits,
                amplitude_offset,
                books,
            } => {
                out.number(*order, 8);
                out.number(*rate, 16);
                out.number(*bark_map_size, 16);
                out.number(*amplitude_bits, 6);
                out.number(*amplitude_offset, 8);
                out.put(books.len() as u32 - 1, 4);
                books.iter().for_each(|book| book.encode(out, setup));
            }
        }
    }
}

impl Piecewise {
    fn encode(&self, out: &mut LsbWriter, books: usize) {
        let (classes, rounds) = (self.classes.len() as u32, self.rounds as u32);
        out.put(classes * rounds, 5);
        (0..classes * rounds).for_each(|partition| out.put(partition % classes, 4));
        for class in &self.classes {
            out.put(class.dimensions - 1, 3);
            out.put(class.subclass_bits, 2);
            out.index(class.master_book, books, if class.subclass_bits > 0 { 8 } else { 0 });
            for book in class.books.iter().cycle().take(1 << class.subclass_bits) {
                out.put(book.map_or(0, |book| book.of(books, 8) as u32 + 1), 8);
            }
        }
        out.put(self.multiplier, 2);
        out.number(self.range_bits, 4);
        let positions = rounds * self.classes.iter().map(|class| class.dimensions).sum::<u32>();
        for at in 1..=positions {
            let at = if self.repeats_position { at.max(2) } else { at };
            out.put(at * (2 * self.stride + 1), self.range_bits.value(4) as u32);
        }
    }
}

impl Residue {
    fn encode(&self, out: &mut LsbWriter, class_book: usize, setup: &Setup) {
        out.number(self.kind, 16);
        out.number(self.begin, 24);
        out.number(self.end, 24);
        out.claim(self.stated_partition_size, 8 * self.partition_size - 1, 24);
        out.claim(self.classification_count, self.classifications.len() - 1, 6);
        out.claim(self.class_book_number, class_book, 8);
        for Cascade { passes, .. } in &self.classifications {
            out.put(*passes, 3);
            out.flag(*passes >= 8);
            out.put(passes >> 3, if *passes >= 8 { 5 } else { 0 });
        }
        for Cascade { passes, books } in &self.classifications {
            let books = books.iter().cycle().take(passes.count_ones() as usize);
            books.for_each(|book| book.encode(out, setup));
        }
    }
}

impl Mapping {
    fn encode(&self, out: &mut LsbWriter, channels: usize, setup: &Setup) {
        let couplings = if channels > 1 { &self.couplings[..] } else { &[] };
        let submaps = self.submaps.len();
        out.number(self.kind, 16);
        out.flag(submaps > 1);
        out.put(submaps as u32 - 1, if submaps > 1 { 4 } else { 0 });
        out.flag(!couplings.is_empty());
        if let Some(more) = couplings.len().checked_sub(1) {
            out.put(more as u32, 8);
        }
        couplings.iter().for_each(|coupling| coupling.encode(out, channels));
        out.number(self.reserved, 2);
        for channel in (0..channels).filter(|_| submaps > 1) {
            let claim =
                if channel + 1 == channels { self.last_channels_submap } else { Claim::True };
            out.claim(claim, channel % submaps, 4);
        }
        for [floor, residue] in &self.submaps {
            out.put(0, 8);
            out.index(*floor, setup.floors.len(), 8);
            out.index(*residue, setup.residues.len(), 8);
        }
    }
}

impl Coupling {
    fn encode(&self, out: &mut LsbWriter, channels: usize) {
        let bits = ilog(channels - 1);
        let magnitude = self.magnitude.of(channels, bits) as u32;
        let other = self.angle.of(channels - 1, bits) as u32;
        out.put(magnitude, bits);
        out.put(
            if self.with_itself { magnitude } else { other + u32::from(other >= magnitude) },
            bits,
        );
    }
}
