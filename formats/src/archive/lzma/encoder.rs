//! Codes LZMA's packets, and keeps the data that they decode to.

use super::Properties;
use super::range::{EVEN, RangeEncoder};
use crate::archive::lz;

pub(super) const LONGEST_MATCH: usize = 273;

const STATES: usize = 12;
/// In the states from this on, the last packet was no literal.
const AFTER_MATCH: usize = 7;
const POSITION_STATES: usize = 16;
const LITERAL_CODER: usize = 0x300;
/// From this slot on, all but the four lowest bits of a distance are direct.
const FIRST_DIRECT_SLOT: usize = 14;

pub(super) struct Encoder {
    pub data: Vec<u8>,
    /// Where in `data` the dictionary was last reset.
    start: usize,
    reach: usize,
    range: RangeEncoder,
    model: Model,
}

/// All that a reset of the state renews.
struct Model {
    properties: Properties,
    state: usize,
    /// The last four distances, the latest first.
    reps: [usize; 4],
    literals: Vec<u16>,
    is_match: [[u16; POSITION_STATES]; STATES],
    is_rep: [u16; STATES],
    /// Whether a rep's index is over 0, over 1 and over 2.
    is_older: [[u16; 3]; STATES],
    is_rep0_long: [[u16; POSITION_STATES]; STATES],
    match_lengths: Lengths,
    rep_lengths: Lengths,
    slots: [[u16; 64]; 4],
    near_distances: [u16; 115],
    align: [u16; 16],
}

struct Lengths {
    choices: [u16; 2],
    /// The low and the middle lengths.
    short: [[[u16; 8]; POSITION_STATES]; 2],
    high: [u16; 256],
}

impl Encoder {
    pub fn new(properties: Properties, reach: usize) -> Self {
        let (range, model) = (RangeEncoder::default(), Model::new(properties));
        Self { data: Vec::with_capacity(512), start: 0, reach, range, model }
    }

    /// Without `properties`, it keeps those that it has.
    pub fn reset_state(&mut self, properties: Option<Properties>) {
        self.model = Model::new(properties.unwrap_or(self.model.properties));
    }

    pub fn reset_dictionary(&mut self) {
        self.start = self.data.len();
    }

    /// The range coder's bytes since the last flush.
    pub fn flush(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.range).finish()
    }

    /// The longest distance that a match can have now.
    pub fn available(&self) -> usize {
        self.position().min(self.reach)
    }

    /// Codes at most [`lz::PIECE`] bytes.
    pub fn compress(&mut self, mut piece: &[u8]) {
        for found in lz::matches(piece, LONGEST_MATCH, self.reach) {
            self.literals(&piece[..found.literals]);
            match self.model.reps.iter().position(|&rep| rep == found.distance) {
                Some(index) => self.rep(index, found.length),
                None => self.simple_match(found.length, found.distance),
            }
            piece = &piece[found.literals + found.length..];
        }
        self.literals(piece);
    }

    pub fn literals(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.literal(byte));
    }

    pub fn literal(&mut self, byte: u8) {
        self.put_is_match(false);
        let [lc, lp, _] = self.model.properties.bits();
        let context = (self.position() % (1 << lp)) << lc | self.earlier(1) >> (8 - lc);
        let (state, predicted) = (self.model.state, self.earlier(self.model.reps[0]));
        let coder = &mut self.model.literals[context * LITERAL_CODER..][..LITERAL_CODER];
        // After a match, the byte that would have continued it counts until a bit differs.
        let (path, mut agrees) = (0x100 | usize::from(byte), state >= AFTER_MATCH);
        for shift in (0..8).rev() {
            let (bit, expected) = (path >> shift & 1, predicted >> shift & 1);
            let table = if agrees { (1 + expected) << 8 } else { 0 };
            self.range.bit(&mut coder[table + (path >> shift >> 1)], bit == 1);
            agrees &= bit == expected;
        }
        self.model.state = state.saturating_sub(if state < 10 { 3 } else { 6 });
        self.data.push(byte);
    }

    pub fn simple_match(&mut self, length: usize, distance: usize) {
        self.put_match(length, (distance - 1) as u32);
        self.model.reps.rotate_right(1);
        self.model.reps[0] = distance;
        self.repeat(length, [7, 10]);
    }

    pub fn end_marker(&mut self) {
        self.put_match(2, u32::MAX);
    }

    pub fn rep(&mut self, index: usize, length: usize) {
        self.put_rep(index, true);
        let position_state = self.position_state();
        self.model.rep_lengths.put(&mut self.range, length, position_state);
        self.model.reps[..=index].rotate_right(1);
        self.repeat(length, [8, 11]);
    }

    pub fn short_rep(&mut self) {
        self.put_rep(0, false);
        self.repeat(1, [9, 11]);
    }

    /// Copies from the last distance. `states` follow a literal and a match.
    fn repeat(&mut self, length: usize, states: [usize; 2]) {
        self.model.state = states[usize::from(self.model.state >= AFTER_MATCH)];
        lz::copy(&mut self.data, self.model.reps[0], length);
    }

    fn put_is_match(&mut self, is_match: bool) {
        let position_state = self.position_state();
        self.range.bit(&mut self.model.is_match[self.model.state][position_state], is_match);
    }

    fn put_rep(&mut self, index: usize, is_long: bool) {
        self.put_is_match(true);
        let position_state = self.position_state();
        let Self { range, model, .. } = self;
        range.bit(&mut model.is_rep[model.state], true);
        for (than, is_older) in (0..=index).zip(&mut model.is_older[model.state]) {
            range.bit(is_older, index > than);
        }
        if index == 0 {
            range.bit(&mut model.is_rep0_long[model.state][position_state], is_long);
        }
    }

    /// `distance` counts from 0.
    fn put_match(&mut self, length: usize, distance: u32) {
        self.put_is_match(true);
        let (position_state, distance) = (self.position_state(), distance as usize);
        let Self { range, model, .. } = self;
        range.bit(&mut model.is_rep[model.state], false);
        model.match_lengths.put(range, length, position_state);
        let bits = (distance | 2).ilog2() - 1;
        let slot = 2 * bits as usize + (distance >> bits);
        range.tree(&mut model.slots[(length - 2).min(3)], slot, 6);
        if slot >= FIRST_DIRECT_SLOT {
            range.direct(distance >> 4, bits - 4);
            range.reverse_tree(&mut model.align, distance, 4);
        } else if bits > 0 {
            let base = distance >> bits << bits;
            range.reverse_tree(&mut model.near_distances[base - slot..], distance, bits);
        }
    }

    fn position(&self) -> usize {
        self.data.len() - self.start
    }

    fn position_state(&self) -> usize {
        self.position() % (1 << self.model.properties.bits()[2])
    }

    /// The byte so far back, or 0 before the dictionary's start.
    fn earlier(&self, distance: usize) -> usize {
        if distance > self.position() { 0 } else { self.data[self.data.len() - distance].into() }
    }
}

impl Model {
    fn new(properties: Properties) -> Self {
        let [lc, lp, _] = properties.bits();
        Self {
            properties,
            state: 0,
            reps: [1; _],
            literals: [EVEN; LITERAL_CODER].repeat(1 << (lc + lp)),
            is_match: [[EVEN; _]; _],
            is_rep: [EVEN; _],
            is_older: [[EVEN; _]; _],
            is_rep0_long: [[EVEN; _]; _],
            match_lengths: Lengths::NEW,
            rep_lengths: Lengths::NEW,
            slots: [[EVEN; _]; _],
            near_distances: [EVEN; _],
            align: [EVEN; _],
        }
    }
}

impl Lengths {
    const NEW: Self = Self { choices: [EVEN; _], short: [[[EVEN; _]; _]; _], high: [EVEN; _] };

    fn put(&mut self, range: &mut RangeEncoder, length: usize, position_state: usize) {
        let value = length - 2;
        for (than, choice) in (0..=value / 8).zip(&mut self.choices) {
            range.bit(choice, value / 8 > than);
        }
        match self.short.get_mut(value / 8) {
            Some(trees) => range.tree(&mut trees[position_state], value, 3),
            None => range.tree(&mut self.high, value - 16, 8),
        }
    }
}
