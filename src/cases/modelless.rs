//! The format `bytes`, whose cases come from samples, or from nothing.

use quickfuzz_formats::{Encode, Format, Output};
use quickfuzz_generate::Generate;

/// It is no entry of `quickfuzz list`, which has the models.
pub(crate) static BYTES: Format =
    Format::new::<Noise>("bytes", "Any format, from the samples of -i").with_extension("bin");

/// What is mutated when there is no sample.
#[derive(Generate)]
struct Noise(#[generate(range = 0..=NOISE)] usize, [u8; NOISE]);

const NOISE: usize = 32;

impl Encode for Noise {
    fn encode(&self, out: &mut Output) {
        out.put(&self.1[..self.0]);
    }
}

/// Whether its generated files are worth more than any other bytes.
pub(crate) fn has_model(format: &Format) -> bool {
    !std::ptr::eq(format, &BYTES)
}
