//! Turns coefficients into the decisions that the arithmetic encoder codes (§F.1.4 and §G.1.3).

use quickfuzz_generate::Generate;

use super::qm::{Encoder, Estimate};
use super::scan::{Coder, Intervals};
use super::segment::{Framing, Segments, marker};

/// §B.2.4.3.
#[derive(Generate)]
pub(super) struct Conditioning {
    /// Otherwise there is no segment, and the defaults hold.
    #[generate(chance = 0.6)]
    thresholds: Option<Thresholds>,
}

#[derive(Generate)]
struct Thresholds {
    /// The sizes that part zero, small and large DC differences, in either order.
    #[generate(range = 0..=9)]
    dc: [u8; 2],
    /// The last of the low frequencies.
    #[generate(range = 1..=63)]
    ac: u8,
    #[generate(lie, weight = 2)]
    stray_entry: Option<StrayEntry>,
    framing: Framing,
}

/// Its class and slot, and its value.
#[derive(Generate)]
struct StrayEntry(#[generate(range = 0..=40)] u8, #[generate(range = 0..=255)] u8);

impl Conditioning {
    /// L, U and Kx.
    fn values(&self) -> [u8; 3] {
        let values = |Thresholds { dc: [a, b], ac, .. }: &Thresholds| [*a.min(b), *a.max(b), *ac];
        self.thresholds.as_ref().map_or([0, 1, 5], values)
    }

    pub fn add_to(&self, segments: &mut Segments) {
        let [lower, upper, ac] = self.values();
        if let Some(thresholds) = &self.thresholds {
            segments.add(marker::DAC, &thresholds.framing, &|out| {
                (0..4).for_each(|slot| out.put([slot, upper << 4 | lower, 0x10 | slot, ac]));
                if let Some(StrayEntry(destination, value)) = thresholds.stray_entry {
                    out.put([destination, value]);
                }
            });
        }
    }
}

pub(super) struct Arithmetic {
    encoder: Encoder,
    thresholds: [u8; 3],
    statistics: Statistics,
}

/// Tables F.4 and F.5, for each slot.
struct Statistics {
    dc: [[Estimate; 49]; 4],
    ac: [[Estimate; 245]; 4],
    /// Where in `dc` the last difference of each component leads.
    dc_contexts: [usize; 4],
}

impl Statistics {
    fn new() -> Self {
        let estimate = Estimate::default();
        Self { dc: [[estimate; 49]; 4], ac: [[estimate; 245]; 4], dc_contexts: [0; 4] }
    }
}

impl Arithmetic {
    pub fn new(conditioning: &Conditioning) -> Self {
        Self {
            encoder: Encoder::new(Intervals { bytes: Vec::with_capacity(256), ends: Vec::new() }),
            thresholds: conditioning.values(),
            statistics: Statistics::new(),
        }
    }

    pub fn finish(self) -> Intervals {
        self.encoder.output
    }

    /// Codes a band up to its last coefficient that has bits from `low` up, and then its end
    /// (Figures F.5 and G.10). The first `known` cannot be the end, since earlier scans went on.
    fn band(&mut self, slot: usize, band: &[i16], first: usize, low: u8, is_refinement: bool) {
        let end =
            |low| band.iter().rposition(|it| it.unsigned_abs() >> low != 0).map_or(0, |at| at + 1);
        let (end, known) = (end(low), if is_refinement { end(low + 1) } else { 0 });
        let (encoder, estimates) = (&mut self.encoder, &mut self.statistics.ac[slot]);
        let mut follows_zero = false;
        for (at, coefficient) in band[..end].iter().enumerate() {
            let (context, magnitude) = (3 * (first + at - 1), coefficient.unsigned_abs() >> low);
            if !follows_zero && at >= known {
                encoder.put(&mut estimates[context], false);
            }
            follows_zero = magnitude == 0;
            if is_refinement && magnitude > 1 {
                encoder.put(&mut estimates[context + 2], magnitude & 1 == 1);
                continue;
            }
            encoder.put(&mut estimates[context + 1], magnitude != 0);
            if magnitude != 0 {
                encoder.put_even(*coefficient < 0);
            }
            if magnitude != 0 && !is_refinement {
                let larger = if first + at <= self.thresholds[2].into() { 189 } else { 217 };
                let contexts = [context + 2, context + 2, larger];
                put_magnitude(encoder, estimates, contexts, u32::from(magnitude) - 1);
            }
        }
        if end < band.len() {
            encoder.put(&mut estimates[3 * (first + end - 1)], true);
        }
    }
}

/// Codes the size of `value` in unary, and then its bits (Figures F.8 and F.9). `contexts` are
/// those of the first three decisions; the later ones follow the third.
fn put_magnitude(
    encoder: &mut Encoder,
    estimates: &mut [Estimate],
    contexts: [usize; 3],
    value: u32,
) {
    /// From the context of a size to that of its bits.
    const TO_BITS: usize = 14;

    let size = (u32::BITS - value.leading_zeros()) as usize;
    let context = |step: usize| contexts[step.min(2)] + step.saturating_sub(2);
    (0..=size).for_each(|step| encoder.put(&mut estimates[context(step)], step < size));
    for bit in (0..size.saturating_sub(1)).rev() {
        encoder.put(&mut estimates[context(size) + TO_BITS], value >> bit & 1 == 1);
    }
}

impl Coder for Arithmetic {
    /// Figure F.4.
    fn dc_difference(&mut self, position: usize, slot: usize, difference: i32) {
        let (encoder, estimates) = (&mut self.encoder, &mut self.statistics.dc[slot]);
        let context = std::mem::take(&mut self.statistics.dc_contexts[position]);
        encoder.put(&mut estimates[context], difference != 0);
        if difference == 0 {
            return;
        }
        let (sign, magnitude) = (usize::from(difference < 0), difference.unsigned_abs());
        encoder.put(&mut estimates[context + 1], difference < 0);
        put_magnitude(encoder, estimates, [context + 2 + sign, 20, 21], magnitude - 1);
        // §F.1.4.4.1.2.
        let [lower, upper, _] = self.thresholds;
        if magnitude > 1 << lower >> 1 {
            let class = if magnitude > 1 << upper { 12 } else { 4 };
            self.statistics.dc_contexts[position] = class + 4 * sign;
        }
    }

    fn dc_bit(&mut self, bit: bool) {
        self.encoder.put_even(bit);
    }

    fn ac_first(&mut self, slot: usize, band: &[i16], first: usize, low: u8) {
        self.band(slot, band, first, low, false);
    }

    fn ac_refinement(&mut self, slot: usize, band: &[i16], first: usize, low: u8) {
        self.band(slot, band, first, low, true);
    }

    fn end_interval(&mut self) {
        self.encoder.flush();
        self.statistics = Statistics::new();
    }
}
