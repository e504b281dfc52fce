//! Public keys (§4.1.2.7; RFC 3279, RFC 5480, RFC 8410).

use quickfuzz_generate::Generate;

use super::algorithm::{Pss, identifier};
use super::curves::{self, Constants};
use crate::parts::{Blob, Claim, Fill};
use crate::pki::asn1::number::{Integer, Oid};
use crate::pki::signing::{ED25519_KEY, RsaKey, Signer};
use crate::pki::tlv::{self, Flaw, Tlv};

#[derive(Generate)]
pub(super) struct PublicKey {
    key: Key,
    flaw: Flaw,
}

#[derive(Generate)]
enum Key {
    #[generate(weight = 5)]
    Rsa(Rsa),
    #[generate(weight = 0.2)]
    RsaPss(Rsa, Option<Pss>),
    #[generate(weight = 4)]
    Ec(Curve, Point),
    /// The parameters can be left to the issuer's.
    #[generate(weight = 0.3)]
    Dsa {
        has_parameters: bool,
        numbers: Fill,
    },
    #[generate(weight = 0.2)]
    DiffieHellman(Fill),
    Modern {
        curve: ModernCurve,
        point: Fill,
        len: Claim,
    },
    #[generate(exotic)]
    Other(Oid, Blob),
}

#[derive(Generate)]
struct Rsa {
    modulus: Modulus,
    exponent: Exponent,
}

#[derive(Generate)]
enum Modulus {
    /// The one of so many bytes whose factors are known.
    Odd(#[generate(with = |source| *source.pick(&[128, 128, 256, 64]))] usize),
    #[generate(extreme)]
    Vast(#[generate(range = 1000..=4100)] usize),
    #[generate(lie)]
    Any(Integer),
}

#[derive(Generate)]
enum Exponent {
    #[generate(weight = 4)]
    Fermat4,
    Three,
    #[generate(lie)]
    Any(Integer),
}

#[derive(Generate)]
enum Curve {
    #[generate(weight = 2)]
    P256,
    P384,
    P521,
    Secp256k1,
    Brainpool256,
    /// P-256, spelled out (RFC 3279 §2.3.5).
    Explicit {
        has_seed: bool,
        has_cofactor: bool,
        compressed_base: bool,
        flaw: Flaw,
    },
    #[generate(lie, weight = 0.5)]
    Unknown(Oid),
}

/// SEC 1 §2.3.3.
#[derive(Clone, Copy, Generate)]
enum Point {
    #[generate(weight = 6)]
    Uncompressed,
    Compressed,
    #[generate(exotic, weight = 0.5)]
    Hybrid,
    #[generate(lie, weight = 0.5)]
    Infinity,
    #[generate(lie)]
    OffCurve(Fill),
}

#[derive(Generate)]
enum ModernCurve {
    #[generate(weight = 3)]
    Ed25519,
    Ed448,
    X25519,
    X448,
}

impl PublicKey {
    pub fn tlv(&self) -> Tlv {
        self.flaw.apply(tlv::sequence(self.key.fields()))
    }

    /// Itself, if it can sign and common readers take it in a path. Otherwise one that is so.
    pub fn fit_to_issue(&self) -> &Self {
        static USUAL: PublicKey =
            PublicKey { key: Key::Ec(Curve::P256, Point::Uncompressed), flaw: Flaw::None };
        let is_refused = matches!(self.key, Key::RsaPss(..) | Key::Ec(Curve::Explicit { .. }, _));
        if is_refused || self.signer().is_none() { &USUAL } else { self }
    }

    /// Its private key, if that is known.
    pub fn signer(&self) -> Option<Signer> {
        match &self.key {
            Key::Rsa(key) => key.private().map(Signer::Rsa),
            Key::RsaPss(key, limits) => Some(Signer::RsaPss(key.private()?, *limits)),
            Key::Ec(curve, _) => Some(Signer::Ecdsa(curve.constants())),
            Key::Modern { curve: ModernCurve::Ed25519, .. } => Some(Signer::Ed25519),
            _ => None,
        }
    }
}

/// A number of exactly `len` bytes.
fn odd(len: usize, fill: Fill) -> Tlv {
    let mut bytes = fill.bytes(len);
    bytes[0] |= 0x80;
    bytes[len - 1] |= 1;
    tlv::unsigned(&bytes)
}

impl Key {
    fn fields(&self) -> [Tlv; 2] {
        match self {
            Self::Rsa(key) => [identifier("1.2.840.113549.1.1.1", Some(tlv::null())), key.tlv()],
            Self::RsaPss(key, limits) => {
                [identifier(Pss::OID, limits.as_ref().map(Pss::tlv)), key.tlv()]
            }
            Self::Ec(curve, point) => [
                identifier("1.2.840.10045.2.1", Some(curve.tlv())),
                tlv::bits(&point.bytes(curve.constants()), 0),
            ],
            Self::Dsa { has_parameters, numbers } => {
                let domain = tlv::sequence([128, 20, 127].map(|len| odd(len, *numbers)));
                let algorithm = identifier("1.2.840.10040.4.1", has_parameters.then_some(domain));
                [algorithm, odd(126, *numbers).in_bits()]
            }
            Self::DiffieHellman(numbers) => {
                let domain = tlv::sequence([128, 1, 20].map(|len| odd(len, *numbers)));
                [identifier("1.2.840.10046.2.1", Some(domain)), odd(127, *numbers).in_bits()]
            }
            Self::Modern { curve, point, len } => {
                let (oid, actual) = match curve {
                    ModernCurve::X25519 => ("1.3.101.110", 32),
                    ModernCurve::X448 => ("1.3.101.111", 56),
                    ModernCurve::Ed25519 => ("1.3.101.112", 32),
                    ModernCurve::Ed448 => ("1.3.101.113", 57),
                };
                let mut point = point.bytes(len.u8(actual).into());
                if let ModernCurve::Ed25519 = curve {
                    point.iter_mut().zip(ED25519_KEY).for_each(|(byte, known)| *byte = known);
                }
                [identifier(oid, None), tlv::bits(&point, 0)]
            }
            Self::Other(oid, key) => [tlv::sequence([oid.tlv()]), tlv::bits(&key.bytes(), 0)],
        }
    }
}

impl Rsa {
    fn private(&self) -> Option<RsaKey> {
        match (&self.modulus, &self.exponent) {
            (&Modulus::Odd(len), Exponent::Fermat4) => Some(RsaKey { len, exponent: 65537 }),
            (&Modulus::Odd(len), Exponent::Three) => Some(RsaKey { len, exponent: 3 }),
            _ => None,
        }
    }

    fn tlv(&self) -> Tlv {
        let modulus = match &self.modulus {
            Modulus::Odd(len) => tlv::unsigned(&RsaKey { len: *len, exponent: 3 }.modulus()),
            Modulus::Vast(len) => odd(*len, Fill::Solid(0xff)),
            Modulus::Any(integer) => integer.tlv(),
        };
        let exponent = match &self.exponent {
            Exponent::Fermat4 => tlv::integer(65537),
            Exponent::Three => tlv::integer(3),
            Exponent::Any(integer) => integer.tlv(),
        };
        tlv::sequence([modulus, exponent]).in_bits()
    }
}

impl Curve {
    fn constants(&self) -> &'static Constants {
        match self {
            Self::P256 | Self::Explicit { .. } | Self::Unknown(_) => &curves::P256,
            Self::P384 => &curves::P384,
            Self::P521 => &curves::P521,
            Self::Secp256k1 => &curves::SECP256K1,
            Self::Brainpool256 => &curves::BRAINPOOL256,
        }
    }

    fn tlv(&self) -> Tlv {
        match self {
            Self::Explicit { has_seed, has_cofactor, compressed_base, flaw } => {
                let [prime, a, b] = curves::P256_DOMAIN.map(curves::bytes);
                let seed = has_seed.then(|| tlv::bits(&[0x5e; 20], 0));
                let base = if *compressed_base { Point::Compressed } else { Point::Uncompressed };
                let domain = [
                    tlv::integer(1),
                    identifier("1.2.840.10045.1.1", Some(tlv::unsigned(&prime))),
                    tlv::present([Some(tlv::octets(a)), Some(tlv::octets(b)), seed]),
                    tlv::octets(base.bytes(&curves::P256)),
                    tlv::unsigned(&curves::bytes(curves::P256.order)),
                ];
                let cofactor = has_cofactor.then(|| tlv::integer(1));
                flaw.apply(tlv::sequence(domain.into_iter().chain(cofactor)))
            }
            Self::Unknown(oid) => oid.tlv(),
            _ => tlv::oid(self.constants().oid),
        }
    }
}

impl Point {
    fn bytes(self, curve: &Constants) -> Vec<u8> {
        let point = curves::bytes(curve.base_point);
        let parity = point[point.len() - 1] & 1;
        match self {
            Self::Uncompressed => [&[4], &point[..]].concat(),
            Self::Compressed => [&[2 | parity], &point[..point.len() / 2]].concat(),
            Self::Hybrid => [&[6 | parity], &point[..]].concat(),
            Self::Infinity => vec![0],
            Self::OffCurve(fill) => [vec![4], fill.bytes(point.len())].concat(),
        }
    }
}
