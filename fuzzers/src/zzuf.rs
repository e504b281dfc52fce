//! zzuf, which flips a ratio of the bits. The ratio is fitted to each file's length.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::program::Program;
use crate::{Failure, Mutator, Request};

/// The ratio is only an average, so a file may come back unchanged.
const ATTEMPTS: usize = 4;

pub(crate) struct Zzuf(pub(crate) Program);

impl Mutator for Zzuf {
    fn mutate(&self, requests: &[Request<'_>]) -> Vec<Result<Vec<u8>, Failure>> {
        requests.iter().map(|request| self.flip(request)).collect()
    }
}

impl Zzuf {
    fn flip(&self, &Request { original, seed, .. }: &Request<'_>) -> Result<Vec<u8>, Failure> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        // Few flips get past a reader's first checks; many find what needs several at once.
        let flips = f64::from(2 << rng.random_range(0..5u32));
        let mut ratio = flips / (8 * original.len().max(1)) as f64;
        for _ in 0..ATTEMPTS {
            // zzuf's seeds are signed 32-bit numbers.
            let seed = rng.random_range(0..i32::MAX).to_string();
            let ratio_text = format!("{:.9}", ratio.min(0.25));
            let mutant = self.0.filter(&["-s", &seed, "-r", &ratio_text], original)?;
            if mutant != original || original.is_empty() {
                return Ok(mutant);
            }
            ratio *= 2.0;
        }
        Ok(original.to_vec())
    }
}
