//! The binary arithmetic encoder of Annex D.

use std::hint::select_unpredictable;

use super::scan::Intervals;

/// The adaptive estimate of one decision: a state of Table D.3, and the more probable symbol.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    state: u8,
    likely: bool,
}

pub(super) struct Encoder {
    /// The registers A, C and CT.
    interval: u32,
    code: u32,
    shifts_left: u32,
    pub output: Intervals,
}

impl Encoder {
    pub fn new(output: Intervals) -> Self {
        Self { interval: 0x1_0000, code: 0, shifts_left: 11, output }
    }

    /// Figures D.3 and D.4.
    #[inline]
    pub fn put(&mut self, estimate: &mut Estimate, decision: bool) {
        let (chance, after_unlikely, after_likely, switches) = STATES[usize::from(estimate.state)];
        let (chance, is_likely) = (u32::from(chance), decision == estimate.likely);
        self.interval -= chance;
        if is_likely && self.interval >= 0x8000 {
            return;
        }
        // The larger part of the interval always goes to the more probable symbol.
        let takes_upper = is_likely == (self.interval < chance);
        self.code += select_unpredictable(takes_upper, self.interval, 0);
        self.interval = select_unpredictable(takes_upper, chance, self.interval);
        estimate.state = select_unpredictable(is_likely, after_likely, after_unlikely);
        estimate.likely ^= !is_likely & (switches == 1);
        let mut shifts = self.interval.leading_zeros() - 16;
        self.interval <<= shifts;
        while shifts >= self.shifts_left {
            self.code <<= self.shifts_left;
            shifts -= self.shifts_left;
            self.emit();
            self.shifts_left = 8;
        }
        self.code <<= shifts;
        self.shifts_left -= shifts;
    }

    /// A decision whose estimate stays at one half.
    pub fn put_even(&mut self, decision: bool) {
        self.put(&mut Estimate::default(), decision);
    }

    /// Ends a restart interval (§D.1.8), and starts the next.
    pub fn flush(&mut self) {
        let rounded = (self.code + self.interval - 1) & 0xffff_0000;
        self.code =
            if rounded < self.code { rounded + 0x8000 } else { rounded } << self.shifts_left;
        self.emit();
        self.code <<= 8;
        self.emit();
        let mut output = std::mem::take(&mut self.output);
        let start = output.ends.last().copied().unwrap_or(0);
        while output.bytes.len() > start && output.bytes.pop_if(|byte| *byte == 0).is_some() {}
        output.ends.push(output.bytes.len());
        *self = Self::new(output);
    }

    /// Bytes are stuffed later, so a carry simply runs back through those already written.
    fn emit(&mut self) {
        if self.code >> 27 != 0 {
            for byte in self.output.bytes.iter_mut().rev() {
                *byte = byte.wrapping_add(1);
                if *byte != 0 {
                    break;
                }
            }
        }
        self.output.bytes.push((self.code >> 19) as u8);
        self.code &= 0x7_ffff;
    }
}

/// Table D.3: Qe, the next state after each symbol, and whether the symbols change places.
#[rustfmt::skip]
const STATES: [(u16, u8, u8, u8); 113] = [
    (0x5a1d, 1, 1, 1), (0x2586, 14, 2, 0), (0x1114, 16, 3, 0), (0x080b, 18, 4, 0),
    (0x03d8, 20, 5, 0), (0x01da, 23, 6, 0), (0x00e5, 25, 7, 0), (0x006f, 28, 8, 0),
    (0x0036, 30, 9, 0), (0x001a, 33, 10, 0), (0x000d, 35, 11, 0), (0x0006, 9, 12, 0),
    (0x0003, 10, 13, 0), (0x0001, 12, 13, 0), (0x5a7f, 15, 15, 1), (0x3f25, 36, 16, 0),
    (0x2cf2, 38, 17, 0), (0x207c, 39, 18, 0), (0x17b9, 40, 19, 0), (0x1182, 42, 20, 0),
    (0x0cef, 43, 21, 0), (0x09a1, 45, 22, 0), (0x072f, 46, 23, 0), (0x055c, 48, 24, 0),
    (0x0406, 49, 25, 0), (0x0303, 51, 26, 0), (0x0240, 52, 27, 0), (0x01b1, 54, 28, 0),
    (0x0144, 56, 29, 0), (0x00f5, 57, 30, 0), (0x00b7, 59, 31, 0), (0x008a, 60, 32, 0),
    (0x0068, 62, 33, 0), (0x004e, 63, 34, 0), (0x003b, 32, 35, 0), (0x002c, 33, 9, 0),
    (0x5ae1, 37, 37, 1), (0x484c, 64, 38, 0), (0x3a0d, 65, 39, 0), (0x2ef1, 67, 40, 0),
    (0x261f, 68, 41, 0), (0x1f33, 69, 42, 0), (0x19a8, 70, 43, 0), (0x1518, 72, 44, 0),
    (0x1177, 73, 45, 0), (0x0e74, 74, 46, 0), (0x0bfb, 75, 47, 0), (0x09f8, 77, 48, 0),
    (0x0861, 78, 49, 0), (0x0706, 79, 50, 0), (0x05cd, 48, 51, 0), (0x04de, 50, 52, 0),
    (0x040f, 50, 53, 0), (0x0363, 51, 54, 0), (0x02d4, 52, 55, 0), (0x025c, 53, 56, 0),
    (0x01f8, 54, 57, 0), (0x01a4, 55, 58, 0), (0x0160, 56, 59, 0), (0x0125, 57, 60, 0),
    (0x00f6, 58, 61, 0), (0x00cb, 59, 62, 0), (0x00ab, 61, 63, 0), (0x008f, 61, 32, 0),
    (0x5b12, 65, 65, 1), (0x4d04, 80, 66, 0), (0x412c, 81, 67, 0), (0x37d8, 82, 68, 0),
    (0x2fe8, 83, 69, 0), (0x293c, 84, 70, 0), (0x2379, 86, 71, 0), (0x1edf, 87, 72, 0),
    (0x1aa9, 87, 73, 0), (0x174e, 72, 74, 0), (0x1424, 72, 75, 0), (0x119c, 74, 76, 0),
    (0x0f6b, 74, 77, 0), (0x0d51, 75, 78, 0), (0x0bb6, 77, 79, 0), (0x0a40, 77, 48, 0),
    (0x5832, 80, 81, 1), (0x4d1c, 88, 82, 0), (0x438e, 89, 83, 0), (0x3bdd, 90, 84, 0),
    (0x34ee, 91, 85, 0), (0x2eae, 92, 86, 0), (0x299a, 93, 87, 0), (0x2516, 86, 71, 0),
    (0x5570, 88, 89, 1), (0x4ca9, 95, 90, 0), (0x44d9, 96, 91, 0), (0x3e22, 97, 92, 0),
    (0x3824, 99, 93, 0), (0x32b4, 99, 94, 0), (0x2e17, 93, 86, 0), (0x56a8, 95, 96, 1),
    (0x4f46, 101, 97, 0), (0x47e5, 102, 98, 0), (0x41cf, 103, 99, 0), (0x3c3d, 104, 100, 0),
    (0x375e, 99, 93, 0), (0x5231, 105, 102, 0), (0x4c0f, 106, 103, 0), (0x4639, 107, 104, 0),
    (0x415e, 103, 99, 0), (0x5627, 105, 106, 1), (0x50e7, 108, 107, 0), (0x4b85, 109, 103, 0),
    (0x5597, 110, 109, 0), (0x504f, 111, 107, 0), (0x5a10, 110, 111, 1), (0x5522, 112, 109, 0),
    (0x59eb, 112, 111, 1),
];
