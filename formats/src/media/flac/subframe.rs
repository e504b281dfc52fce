//! One channel of a block (§9.2). The signal is chosen, and the residual is worked out from it.

use quickfuzz_generate::Generate;

use super::residual::{Residual, put_unary};
use crate::parts::{Fill, MsbWriter, Wrong};

/// The coefficients of the fixed predictors (§9.2.5).
const FIXED: [&[i64]; 5] = [&[], &[1], &[2, -1], &[3, -3, 1], &[4, -6, 4, -1]];

const LARGEST_SHIFT: u32 = 15;

#[derive(Generate)]
pub(super) struct Subframe {
    signal: Fill,
    /// The signal lacks so many sixteenths of its bits.
    #[generate(chance = 0.6, range = 1..=15)]
    quiet: Option<u32>,
    /// Taken modulo the depth (§9.2.2).
    #[generate(chance = 0.15, range = 1..=32)]
    wasted: Option<u32>,
    predictor: Predictor,
    residual: Residual,
    #[generate(lie, weight = 2)]
    fault: Option<SubframeFault>,
}

#[derive(Generate)]
enum Predictor {
    #[generate(weight = 3)]
    Constant,
    #[generate(weight = 3)]
    Verbatim,
    #[generate(weight = 10)]
    Fixed(#[generate(range = 0..=4)] usize),
    #[generate(weight = 20)]
    Linear(Linear),
}

/// §9.2.6.
#[derive(Generate)]
struct Linear {
    #[generate(range = 1..=32)]
    order: usize,
    #[generate(range = 1..=15)]
    precision: u32,
    /// It is the largest if the residual would otherwise not fit.
    #[generate(range = 0..=LARGEST_SHIFT)]
    shift: u32,
    coefficients: Fill,
}

#[derive(Generate)]
enum SubframeFault {
    PaddingBitSet,
    /// A reserved type, or an order that the block may be too small for.
    #[generate(weight = 3)]
    Type(#[generate(range = 0..64)] u32),
    #[generate(weight = 2)]
    WastedBits(Wrong),
    ForbiddenPrecision,
    /// Negative from 16. The predictions are then not those that the residual was made for.
    #[generate(weight = 2)]
    Shift(#[generate(range = 0..32)] u32),
}

/// What a predictor leaves of a signal.
struct Prediction {
    coefficients: Vec<i64>,
    shift: u32,
    residual: Vec<i32>,
}

/// `pattern` as numbers that span all values of so many bits.
fn scaled(pattern: Fill, len: usize, bits: u32) -> Vec<i64> {
    let widened = |byte: u8| i64::from_ne_bytes([byte; 8]) ^ i64::MIN;
    let scale = |byte| if bits == 0 { 0 } else { widened(byte) >> (64 - bits) };
    pattern.bytes(len).into_iter().map(scale).collect()
}

/// A side channel can have 33 bits.
fn put_samples(bits: &mut MsbWriter, samples: &[i64], width: u32) {
    for &sample in samples {
        bits.put((sample >> 32) as u32, width.saturating_sub(32));
        bits.put(sample as u32, width.min(32));
    }
}

impl Subframe {
    fn wasted(&self, depth: u32) -> u32 {
        self.wasted.map_or(0, |wasted| wasted % (depth - 1))
    }

    /// Its samples, which leave the highest `headroom` of `depth` bits unused.
    pub fn signal(&self, len: usize, depth: u32, headroom: u32) -> Vec<i64> {
        let wasted = self.wasted(depth);
        let width = depth - wasted - headroom;
        let mut signal = scaled(self.signal, len, width - width * self.quiet.unwrap_or(0) / 16);
        if let (Predictor::Constant, &[first, ..]) = (&self.predictor, &signal[..]) {
            signal.fill(first);
        }
        signal.iter_mut().for_each(|sample| *sample <<= wasted);
        signal
    }

    pub fn encode(&self, bits: &mut MsbWriter, mut signal: Vec<i64>, depth: u32) {
        let wasted = self.wasted(depth);
        signal.iter_mut().for_each(|sample| *sample >>= wasted);
        let prediction = self.predictor.predict(&signal);
        let (kind, unencoded) = match (&self.predictor, prediction.as_ref()) {
            (Predictor::Constant, _) => (0, 1),
            (_, None) => (1, signal.len()),
            (Predictor::Fixed(_), Some(it)) => (8 + it.coefficients.len(), it.coefficients.len()),
            (_, Some(it)) => (31 + it.coefficients.len(), it.coefficients.len()),
        };
        self.header(bits, kind as u32, wasted);
        put_samples(bits, &signal[..unencoded], depth - wasted);

        let Some(Prediction { coefficients, shift, residual }) = prediction else { return };
        if let Predictor::Linear(Linear { precision, .. }) = self.predictor {
            let is_forbidden = matches!(self.fault, Some(SubframeFault::ForbiddenPrecision));
            bits.put(if is_forbidden { 15 } else { precision - 1 }, 4);
            bits.put(if let Some(SubframeFault::Shift(lie)) = self.fault { lie } else { shift }, 5);
            put_samples(bits, &coefficients, precision);
        }
        self.residual.encode(bits, residual, unencoded);
    }

    /// §9.2.1.
    fn header(&self, bits: &mut MsbWriter, mut kind: u32, mut wasted: u32) {
        match self.fault {
            Some(SubframeFault::PaddingBitSet) => kind |= 0x40,
            Some(SubframeFault::Type(lie)) => kind = lie,
            Some(SubframeFault::WastedBits(wrong)) => {
                wasted = wrong.claim().of(wasted.into(), 7) as u32
            }
            _ => {}
        }
        bits.put(kind << 1 | u32::from(wasted > 0), 8);
        if wasted > 0 {
            put_unary(bits, wasted - 1);
        }
    }
}

impl Predictor {
    /// `None` if it has no residual, or none that can be coded. The order is lowered to fit.
    fn predict(&self, signal: &[i64]) -> Option<Prediction> {
        let highest = signal.len() - 1;
        match self {
            Self::Constant | Self::Verbatim => None,
            Self::Fixed(order) => Prediction::new(signal, FIXED[highest.min(*order)], 0),
            Self::Linear(_) if highest == 0 => None,
            Self::Linear(it) => {
                let coefficients = scaled(it.coefficients, it.order.min(highest), it.precision);
                let with = |shift| Prediction::new(signal, &coefficients, shift);
                with(it.shift).or_else(|| with(LARGEST_SHIFT))
            }
        }
    }
}

impl Prediction {
    /// `None` if the residual passes the limits of §9.2.7.3.
    fn new(signal: &[i64], coefficients: &[i64], shift: u32) -> Option<Self> {
        let order = coefficients.len();
        let mut residual = Vec::with_capacity(signal.len());
        for window in signal.windows(order + 1) {
            let past = window[..order].iter().rev();
            let sum: i64 = past.zip(coefficients).map(|(sample, factor)| sample * factor).sum();
            let difference = i32::try_from(window[order] - (sum >> shift)).ok();
            residual.push(difference.filter(|&it| it != i32::MIN)?);
        }
        Some(Self { coefficients: coefficients.to_vec(), shift, residual })
    }
}
