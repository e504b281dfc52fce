//! Deflate streams (RFC 1951) that are chosen symbol by symbol.
//!
//! They reach what no compressor writes: the longest codes, unused symbols, and each way in which
//! a block can be wrong. The data is whatever the symbols decode to.

mod code;
mod compress;
mod encode;

use quickfuzz_generate::Generate;

pub(crate) use self::code::Code;
pub(super) use self::compress::{SHORT, compress};
use crate::parts::{Blob, Checksum, Claim, Times};

#[derive(Generate)]
pub(crate) struct Symbols {
    #[generate(len = 1..=3)]
    blocks: Vec<Block>,
    #[generate(lie, weight = 0.5)]
    none_is_final: bool,
}

#[derive(Generate)]
enum Block {
    /// §3.2.4.
    Stored { data: Blob, len: Claim, complement: Checksum },
    /// §3.2.6.
    Fixed(Tokens),
    /// §3.2.7.
    #[generate(weight = 2)]
    Dynamic(Trees, Tokens),
    #[generate(lie, weight = 0.5)]
    Reserved,
}

#[derive(Generate)]
struct Tokens {
    #[generate(mean = 4)]
    tokens: Vec<Token>,
    #[generate(lie, weight = 0.5)]
    unended: bool,
}

#[derive(Generate)]
enum Token {
    Literals(Blob),
    #[generate(weight = 2)]
    Match {
        #[generate(range = 3..=258)]
        length: usize,
        /// Taken modulo the data so far.
        #[generate(range = 0..32768)]
        distance: usize,
    },
    /// The longest match, often enough to go round the window.
    #[generate(weight = 0.04)]
    Window(#[generate(range = 120..=270)] usize),
    #[generate(lie)]
    BeforeStart(#[generate(range = 1..=32768)] usize),
    #[generate(lie, weight = 0.5)]
    ReservedLength(#[generate(range = 286..=287)] usize),
    #[generate(lie, weight = 0.5)]
    ReservedDistance(#[generate(range = 30..=31)] usize),
    #[generate(extreme)]
    Bomb(Times),
}

/// The three codes of a dynamic block.
#[derive(Generate)]
struct Trees {
    literals: Tree,
    distances: Tree,
    lengths: Tree,
    /// Runs of equal lengths use the three repeat codes.
    #[generate(chance = 0.8)]
    repeats: bool,
    #[generate(lie, weight = 0.5)]
    starts_with_repeat: bool,
}

impl Trees {
    const FLAT: Self = Self {
        literals: Tree::FLAT,
        distances: Tree::FLAT,
        lengths: Tree::FLAT,
        repeats: true,
        starts_with_repeat: false,
    };
}

/// The shape of a code.
#[derive(Generate)]
pub(crate) struct Tree {
    /// Symbols that have codes and do not occur.
    #[generate(range = 0..=18)]
    spare: usize,
    /// So many codes have the lengths 1, 2, 3 and so on, which makes the rest long.
    #[generate(range = 0..=14)]
    skew: u8,
    pub count: Claim,
    /// The length of the last code. If it is wrong, the code has gaps or is oversubscribed.
    last_length: Claim,
}

impl Tree {
    /// A code whose lengths are as equal as they can be.
    pub const FLAT: Self = Self { spare: 2, skew: 0, count: Claim::True, last_length: Claim::True };
}
