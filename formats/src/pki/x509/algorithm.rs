//! Signature algorithms (RFC 3279, RFC 4055, RFC 5758, RFC 8410).
//!
//! A signature has the right form and does not verify: nothing here holds a private key.

use quickfuzz_generate::Generate;

use crate::parts::{Fill, Number};
use crate::pki::asn1::number::Oid;
use crate::pki::tlv::{self, Flaw, Tlv};

#[derive(Generate)]
pub(crate) struct Signature {
    algorithm: Algorithm,
    /// In both of the places that name the algorithm.
    flaw: Flaw,
    /// The second of them names another.
    #[generate(lie)]
    outer: Option<Algorithm>,
    value: Fill,
    unused_bits: Number<0, 0>,
}

#[derive(Generate)]
enum Algorithm {
    #[generate(weight = 4)]
    Rsa(Hash),
    RsaPss(Pss),
    #[generate(weight = 3)]
    Ecdsa(Hash),
    #[generate(weight = 0.3)]
    Dsa,
    #[generate(weight = 0.7)]
    Ed25519,
    #[generate(weight = 0.2)]
    Ed448,
    #[generate(exotic, weight = 0.5)]
    Other(Oid),
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Hash {
    #[generate(weight = 0.3)]
    Md5,
    Sha1,
    #[generate(weight = 0.5)]
    Sha224,
    #[generate(weight = 3)]
    Sha256,
    Sha384,
    Sha512,
}

/// RFC 4055 §3.1.
#[derive(Generate)]
pub(super) struct Pss {
    hash: Option<Hash>,
    mask_hash: Option<Hash>,
    salt_len: Option<Number<0, 64>>,
    #[generate(chance = 0.2)]
    trailer: Option<Number<1, 1>>,
    flaw: Flaw,
}

pub(super) fn identifier(oid: &str, parameters: Option<Tlv>) -> Tlv {
    tlv::present([Some(tlv::oid(oid)), parameters])
}

impl Signature {
    pub fn algorithm(&self) -> Tlv {
        self.flaw.apply(self.algorithm.tlv())
    }

    /// `signed`, the algorithm and the signature (§4.1.1, §5.1.1).
    pub fn sign(&self, signed: Tlv) -> Tlv {
        let algorithm = self.outer.as_ref().map_or_else(|| self.algorithm(), Algorithm::tlv);
        let bits = |len| tlv::bits(&self.value.bytes(len), self.unused_bits.u8());
        let value = match self.algorithm {
            Algorithm::Ecdsa(_) | Algorithm::Dsa if self.unused_bits.u8() == 0 => {
                tlv::sequence(self.value.bytes(64).chunks(32).map(tlv::unsigned)).in_bits()
            }
            Algorithm::Rsa(_) | Algorithm::RsaPss(_) => bits(128),
            Algorithm::Ed448 => bits(114),
            _ => bits(64),
        };
        tlv::sequence([signed, algorithm, value])
    }
}

impl Algorithm {
    fn tlv(&self) -> Tlv {
        match self {
            Self::Rsa(hash) => {
                identifier(&format!("1.2.840.113549.1.1.{}", hash.arcs()[1]), Some(tlv::null()))
            }
            Self::RsaPss(parameters) => identifier(Pss::OID, Some(parameters.tlv())),
            Self::Ecdsa(hash) => identifier(&format!("1.2.840.10045.4.{}", hash.arcs()[2]), None),
            Self::Dsa => identifier("2.16.840.1.101.3.4.3.2", None),
            Self::Ed25519 => identifier("1.3.101.112", None),
            Self::Ed448 => identifier("1.3.101.113", None),
            Self::Other(oid) => tlv::sequence([oid.tlv()]),
        }
    }
}

impl Hash {
    /// Its own identifier, and the last arcs of RSA and of ECDSA with it. ECDSA has no MD5.
    fn arcs(self) -> [&'static str; 3] {
        match self {
            Self::Md5 => ["1.2.840.113549.2.5", "4", "1"],
            Self::Sha1 => ["1.3.14.3.2.26", "5", "1"],
            Self::Sha224 => ["2.16.840.1.101.3.4.2.4", "14", "3.1"],
            Self::Sha256 => ["2.16.840.1.101.3.4.2.1", "11", "3.2"],
            Self::Sha384 => ["2.16.840.1.101.3.4.2.2", "12", "3.3"],
            Self::Sha512 => ["2.16.840.1.101.3.4.2.3", "13", "3.4"],
        }
    }

    fn tlv(self) -> Tlv {
        identifier(self.arcs()[0], Some(tlv::null()))
    }
}

impl Pss {
    pub const OID: &str = "1.2.840.113549.1.1.10";
    const MGF1: &str = "1.2.840.113549.1.1.8";

    pub fn tlv(&self) -> Tlv {
        self.flaw.apply(tlv::present([
            self.hash.map(|hash| hash.tlv().explicit(0)),
            self.mask_hash.map(|hash| identifier(Self::MGF1, Some(hash.tlv())).explicit(1)),
            self.salt_len.map(|len| tlv::integer(len.value(64) as i64).explicit(2)),
            self.trailer.map(|trailer| tlv::integer(trailer.value(64) as i64).explicit(3)),
        ]))
    }
}
