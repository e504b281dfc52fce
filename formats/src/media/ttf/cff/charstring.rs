//! Type 2 charstrings. Sections are those of Adobe's Technical Note 5177.

use quickfuzz_generate::Generate;

use crate::parts::{Boundary, Claim, Fill, Index, Part, Times};

#[derive(Generate)]
pub(super) struct Charstring {
    /// Against the nominal width.
    #[generate(chance = 0.5, range = -200..=200)]
    pub width: Option<i16>,
    #[generate(chance = 0.7)]
    pub hints: Option<StemHints>,
    #[generate(len = 0..=2)]
    pub subpaths: Vec<Subpath>,
    /// It has no outline of its own, but is a glyph with another for an accent (appendix C).
    #[generate(chance = 0.1)]
    pub accent: Option<AccentedGlyph>,
    /// In version 2, it begins by naming the variation data that its blends use.
    #[generate(chance = 0.3)]
    pub variation_data: Option<Index>,
    pub end: Part,
}

/// §4.3.
#[derive(Generate)]
pub(super) struct StemHints {
    #[generate(len = 1..=4)]
    pub horizontal: Vec<Stem>,
    #[generate(len = 0..=2)]
    pub vertical: Vec<Stem>,
    /// Without it, no mask is written.
    #[generate(chance = 0.6)]
    pub masking: Option<Masking>,
    /// The horizontal stems are there so many times. The limit is 96 stems.
    #[generate(lie, range = 20..=120)]
    pub repeats: Option<usize>,
}

/// The distance from the stem before, and the width. They often meet the font's alignment zones.
#[derive(Clone, Copy, Generate)]
pub(super) struct Stem(
    #[generate(with = |source| *source.pick(&[0, -15, 15, 100, 185, 400, 485]))] pub i16,
    /// The negative ones stand for a single edge.
    #[generate(with = |source| *source.pick(&[40, 15, 80, 100, 500, -20, -21]))]
    pub i16,
);

#[derive(Generate)]
pub(super) struct Masking {
    pub counters: Option<Fill>,
    /// The operator of the vertical stems is left out before the first mask.
    pub implies_vertical: bool,
    pub len: Claim,
}

#[derive(Generate)]
pub(super) struct Subpath {
    pub mask: Fill,
    /// It moves along one axis alone if the other number is 0.
    #[generate(with = |source| [(); 2].map(|()| 100 * source.int(-1..=3)))]
    pub start: [i16; 2],
    #[generate(len = 1.., mean = 3)]
    pub commands: Vec<PathCommand>,
}

#[derive(Generate)]
pub(super) enum AccentedGlyph {
    /// Both are the first glyph after `.notdef`, and the accent is moved by so much.
    Plain(#[generate(range = -200..=200)] [i16; 2]),
    /// Their codes in the standard encoding.
    #[generate(lie, weight = 3)]
    Other(#[generate(range = 31..=36)] [i16; 2]),
}

#[derive(Generate)]
pub(super) enum PathCommand {
    /// §4.1. The operands after the first are taken in turn, and again from the start.
    #[generate(weight = 5)]
    Draw {
        operator: PathOperator,
        #[generate(range = 0..=2)]
        further_segments: usize,
        first: Quantity,
        #[generate(with = |source| [(); 5].map(|()| 50 * source.int(-4..=5)))]
        rest: [i16; 5],
    },
    /// §4.7.
    Subroutine {
        is_global: bool,
        #[generate(len = 1..=2)]
        body: Vec<PathCommand>,
        number: Claim,
        end: Part,
    },
    /// A subroutine that was called before.
    #[generate(weight = 0.5)]
    Again { is_global: bool, subroutine: Index },
    /// A deprecated hint, which readers skip (appendix C).
    #[generate(weight = 0.2)]
    DotSection,
    /// A subroutine calls itself.
    #[generate(lie)]
    Recursion { is_global: bool },
    /// Subroutines that each call the one before. The limit is ten levels.
    #[generate(lie)]
    Tower {
        #[generate(range = 9..=40)]
        height: usize,
        #[generate(range = 1..=8)]
        calls: usize,
    },
    #[generate(lie, weight = 4)]
    Stray {
        #[generate(len = 0..=5)]
        operands: Vec<Boundary>,
        #[generate(range = 0..=38)]
        operator: u8,
        is_escaped: bool,
    },
    /// The stack holds 48 operands, or 513 in version 2.
    #[generate(lie)]
    Overflow(#[generate(range = 49..=600)] usize, PathOperator),
    /// The charstring ends after the first byte of a number, an operator or a mask.
    #[generate(lie)]
    Unfinished(#[generate(with = |source| *source.pick(&[12, 19, 28, 247, 251, 255]))] u8),
    #[generate(extreme, weight = 0.5)]
    Zigzag(Times),
}

/// Its code, the operands that it takes at least, and those of each further segment.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| *source.pick(PATH_OPERATORS))]
pub(super) struct PathOperator(pub u16, pub usize, pub usize);

/// A code above 255 has two bytes, of which the first is 12.
pub(super) const ESCAPE: u16 = 12 << 8;

#[rustfmt::skip]
const PATH_OPERATORS: &[PathOperator] = {
    use PathOperator as P;
    &[
        // Lines, curves, and both together.
        P(5, 2, 2), P(6, 1, 1), P(7, 1, 1), P(8, 6, 6), P(24, 8, 6), P(25, 8, 2),
        // Curves that start and end along an axis, without and with an odd operand.
        P(26, 4, 4), P(27, 4, 4), P(30, 4, 4), P(31, 4, 4),
        P(26, 5, 4), P(27, 5, 4), P(30, 5, 4), P(31, 5, 4),
        // Flexes.
        P(ESCAPE | 34, 7, 0), P(ESCAPE | 35, 13, 0), P(ESCAPE | 36, 9, 0), P(ESCAPE | 37, 11, 0),
    ]
};

/// An operand (§3.2), or code that leaves one (§4.4 to §4.6). Version 2 has `blend` for all such
/// code.
#[derive(Generate)]
pub(super) enum Quantity {
    #[generate(weight = 4)]
    Integer(#[generate(range = -1200..=1200)] i16),
    /// In 65,536ths.
    Fixed(#[generate(range = -0x100_0000..=0x100_0000)] i32),
    Computed(Box<Quantity>, Computation),
    /// By the operators of storage, indexing and chance, which sanitisers refuse.
    #[generate(exotic, weight = 3)]
    Shuffled(Box<Quantity>, StackOperation),
    #[generate(extreme)]
    Far(Boundary),
}

/// The operands that follow the first, and the second bytes of the operators that follow those.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| *source.pick(COMPUTATIONS))]
pub(super) struct Computation(pub &'static [i16], pub &'static [u8]);

#[rustfmt::skip]
const COMPUTATIONS: &[Computation] = {
    use Computation as C;
    &[
        // and, or, not, eq, ifelse
        C(&[1], &[3]), C(&[0], &[4]), C(&[], &[5]), C(&[50], &[15]), C(&[90, 1, 2], &[22]),
        // abs, add, sub, div, neg, mul, the sqrt of abs
        C(&[], &[9]), C(&[30], &[10]), C(&[30], &[11]), C(&[3], &[12]), C(&[], &[14]),
        C(&[2], &[24]), C(&[], &[9, 26]),
        // drop, dup and add, exch and sub
        C(&[7], &[18]), C(&[], &[27, 10]), C(&[70], &[28, 11]),
    ]
};

#[derive(Clone, Copy, Generate)]
pub(super) enum StackOperation {
    /// Through this element of the transient array.
    Stored(Index),
    /// A copy of the operand that is so deep is added.
    Indexed(Index),
    Rolled {
        count: Claim,
        shift: i8,
    },
    TimesRandom,
}
