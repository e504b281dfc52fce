//! RSA (RFC 8017) with a modulus that is the product of many primes of 32 bits.
//!
//! A verifier cannot tell, and by the Chinese remainder theorem a signature needs no arithmetic
//! wider than a machine's word.

use std::sync::LazyLock;

use super::natural::Natural;
use crate::pki::x509::algorithm::Hash;

/// How far below 2³² the largest primes lie for which both 3 and 65,537 are exponents.
#[rustfmt::skip]
const GAPS: [u32; 64] = [
    5, 17, 65, 107, 185, 209, 299, 353, 419, 467, 527, 629, 635, 677, 713, 743, 869, 923, 929,
    959, 1079, 1109, 1133, 1175, 1223, 1253, 1289, 1295, 1319, 1325, 1385, 1409, 1457, 1475, 1529,
    1559, 1613, 1625, 1637, 1655, 1679, 1715, 1835, 1883, 1913, 1949, 2033, 2045, 2093, 2135,
    2159, 2165, 2315, 2327, 2357, 2393, 2399, 2417, 2507, 2525, 2663, 2675, 2717, 2735,
];

#[derive(Clone, Copy)]
pub(in crate::pki) struct RsaKey {
    /// The bytes in the modulus: a multiple of 4, up to 256.
    pub len: usize,
    /// 3 or 65,537.
    pub exponent: u32,
}

struct Factor {
    prime: u32,
    /// The product of the primes before it, and the inverse of that modulo this one.
    before: Natural,
    inverse: u32,
}

static FACTORS: LazyLock<Vec<Factor>> = LazyLock::new(|| {
    let mut product = Natural::from(1);
    let factor = |prime: u32| {
        let next = Natural::default().plus(&product, prime);
        let before = std::mem::replace(&mut product, next);
        Factor { prime, inverse: power(before.remainder(prime), prime - 2, prime), before }
    };
    GAPS.map(u32::wrapping_neg).map(factor).into()
});

fn times(one: u32, other: u32, modulus: u32) -> u32 {
    (u64::from(one) * u64::from(other) % u64::from(modulus)) as u32
}

fn power(mut base: u32, exponent: u32, modulus: u32) -> u32 {
    let mut result = 1;
    for bit in 0..u32::BITS - exponent.leading_zeros() {
        if exponent >> bit & 1 == 1 {
            result = times(result, base, modulus);
        }
        base = times(base, base, modulus);
    }
    result
}

impl RsaKey {
    pub fn modulus(self) -> Vec<u8> {
        let last = &FACTORS[self.len / 4 - 1];
        Natural::default().plus(&last.before, last.prime).bytes(self.len)
    }

    /// §5.2.1, by Garner's algorithm.
    fn root(self, encoded: &[u8]) -> Vec<u8> {
        let (message, exponent) = (Natural::from(encoded), u64::from(self.exponent));
        let add = |root: Natural, &Factor { prime, ref before, inverse }: &Factor| {
            // The private exponent is (1 + k × order) / e, for the k that makes it whole.
            let order = prime - 1;
            let k = self.exponent - power(order % self.exponent, self.exponent - 2, self.exponent);
            let private = (1 + u64::from(k) * u64::from(order)) / exponent;
            let wanted = power(message.remainder(prime), private as u32, prime);
            let (missing, is_negative) = wanted.overflowing_sub(root.remainder(prime));
            let missing = if is_negative { missing.wrapping_add(prime) } else { missing };
            root.plus(before, times(missing, inverse, prime))
        };
        FACTORS[..self.len / 4].iter().fold(Natural::default(), add).bytes(self.len)
    }

    /// §8.2 and §9.2. `None` if the key is too short.
    pub fn sign(self, digest_info: &[u8]) -> Option<Vec<u8>> {
        let padding = self.len.checked_sub(digest_info.len() + 3).filter(|&len| len >= 8)?;
        Some(self.root(&[&[0, 1], &vec![0xff; padding][..], &[0], digest_info].concat()))
    }

    /// §8.1 and §9.1. `None` if the key is too short.
    pub fn sign_pss(
        self,
        message: &[u8],
        [hash, mask_hash]: [Hash; 2],
        salt: &[u8],
    ) -> Option<Vec<u8>> {
        let digest = hash.of(&[&[0; 8], &hash.of(message)[..], salt].concat());
        let padding = self.len.checked_sub(digest.len() + salt.len() + 2)?;
        let mut block = [&vec![0; padding][..], &[1], salt].concat();
        let mask =
            (0u32..).flat_map(|count| mask_hash.of(&[&digest[..], &count.to_be_bytes()].concat()));
        block.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
        block[0] &= 0x7f;
        Some(self.root(&[block, digest, vec![0xbc]].concat()))
    }
}
