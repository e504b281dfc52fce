//! Signatures that verify, by keys that are made up to be quick. None of them is a secret.
//!
//! On a curve, the private key and each nonce are 1. Both points are then the base point, and
//! signing takes one addition.

mod natural;
mod rsa;
#[cfg(test)]
mod tests;

use sha2::{Digest, Sha512};

use self::natural::Natural;
pub(super) use self::rsa::RsaKey;
use super::tlv::{self, Tlv};
use super::x509::algorithm::Pss;
use super::x509::curves::{self, Constants};

/// The encoding of the base point, whose y is 4/5, and its order (RFC 8032 §5.1).
pub(super) const ED25519_KEY: [u8; 32] = {
    let mut y = [0x66; 32];
    y[0] = 0x58;
    y
};
const ED25519_ORDER: &str = "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed";

/// A private key.
#[derive(Clone, Copy)]
pub(super) enum Signer {
    Rsa(RsaKey),
    /// For PSS alone, and perhaps with these parameters alone.
    RsaPss(RsaKey, Option<Pss>),
    Ecdsa(&'static Constants),
    Ed25519,
}

/// The issuers whose certificates are in `corpus/authorities.pem`, for a target to trust.
#[derive(Clone, Copy)]
pub(super) enum Authority {
    Rsa,
    Ecdsa,
    Ed25519,
}

impl Authority {
    pub fn signer(self) -> Signer {
        match self {
            // The shortest key that common readers trust.
            Self::Rsa => Signer::Rsa(RsaKey { len: 256, exponent: 65537 }),
            Self::Ecdsa => Signer::Ecdsa(&curves::P256),
            Self::Ed25519 => Signer::Ed25519,
        }
    }

    /// Its name and its key.
    pub fn identity(self) -> (Tlv, Option<Signer>) {
        let host = match self {
            Self::Rsa => "rsa.authority.invalid",
            Self::Ecdsa => "ecdsa.authority.invalid",
            Self::Ed25519 => "ed25519.authority.invalid",
        };
        (common_name(host), Some(self.signer()))
    }
}

fn common_name(host: &str) -> Tlv {
    tlv::sequence([tlv::set([tlv::sequence([tlv::oid("2.5.4.3"), tlv::utf8(host)])])])
}

/// `r` and then `s`, of equal length (SEC 1 §4.1.3).
pub(super) fn ecdsa(curve: &Constants, digest: &[u8]) -> Vec<u8> {
    let (order, point) = (curves::bytes(curve.order), curves::bytes(curve.base_point));
    // On each of these curves, the base point's x is less than the order.
    let (r, digest) = (&point[..order.len()], &digest[..digest.len().min(order.len())]);
    let s = Natural::from(digest).plus(&r.into(), 1).modulo(&order[..].into());
    [r, &s.bytes(order.len())].concat()
}

/// RFC 8032 §5.1.6, whose numbers are little-endian.
pub(super) fn ed25519(message: &[u8]) -> Vec<u8> {
    let mut digest = Sha512::new()
        .chain_update([ED25519_KEY; 2].as_flattened())
        .chain_update(message)
        .finalize();
    digest.reverse();
    let s = Natural::from(&digest[..])
        .plus(&1.into(), 1)
        .modulo(&curves::bytes(ED25519_ORDER)[..].into());
    ED25519_KEY.into_iter().chain(s.bytes(32).into_iter().rev()).collect()
}
