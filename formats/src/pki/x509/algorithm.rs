//! Signature algorithms (RFC 3279, RFC 4055, RFC 5758, RFC 8410).

use md5::Md5;
use quickfuzz_generate::Generate;
use sha1::Sha1;
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};

use crate::Output;
use crate::parts::{Fill, Number};
use crate::pki::asn1::number::Oid;
use crate::pki::signing::{self, Signer};
use crate::pki::tlv::{self, Flaw, Tlv};

#[derive(Generate)]
pub(super) enum Algorithm {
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
pub(crate) enum Hash {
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
#[derive(Clone, Copy, Generate)]
pub(crate) struct Pss {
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

impl Algorithm {
    /// The nearest that `signer` has, unless it has this one.
    pub fn substitute(&self, signer: Signer) -> Option<Self> {
        /// What PKCS #1 puts around a digest, at most.
        const PADDING: usize = 30;
        let hash = match *self {
            Self::Rsa(hash) | Self::Ecdsa(hash) => hash,
            _ => Hash::Sha256,
        };
        Some(match (signer, self) {
            (_, Self::Other(_)) => return None,
            (Signer::RsaPss(_, Some(limits)), _) => Self::RsaPss(limits),
            (Signer::Rsa(key) | Signer::RsaPss(key, _), Self::RsaPss(it))
                if it.len() <= key.len =>
            {
                return None;
            }
            (Signer::RsaPss(..), _) => Self::RsaPss(Pss::DEFAULT),
            (Signer::Rsa(key), _) if hash.len() + PADDING > key.len => Self::Rsa(Hash::Sha256),
            (Signer::Rsa(_), _) => Self::Rsa(hash),
            (Signer::Ecdsa(_), _) => Self::Ecdsa(if hash == Hash::Md5 { Hash::Sha1 } else { hash }),
            (Signer::Ed25519, _) => Self::Ed25519,
        })
    }

    pub fn sign(&self, signer: Signer, message: &[u8], salt: Fill) -> Option<Vec<u8>> {
        match (self, signer) {
            (Self::Rsa(hash), Signer::Rsa(key)) => key.sign(&hash.digest_info(message)),
            (Self::RsaPss(it), Signer::Rsa(key) | Signer::RsaPss(key, _)) => {
                key.sign_pss(message, it.hashes(), &salt.bytes(it.salt_len()))
            }
            (Self::Ecdsa(hash), Signer::Ecdsa(curve)) => {
                Some(signing::ecdsa(curve, &hash.of(message)))
            }
            (Self::Ed25519, Signer::Ed25519) => Some(signing::ed25519(message)),
            _ => None,
        }
    }

    pub fn tlv(&self) -> Tlv {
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

    pub fn of(self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::Md5 => Md5::digest(message).to_vec(),
            Self::Sha1 => Sha1::digest(message).to_vec(),
            Self::Sha224 => Sha224::digest(message).to_vec(),
            Self::Sha256 => Sha256::digest(message).to_vec(),
            Self::Sha384 => Sha384::digest(message).to_vec(),
            Self::Sha512 => Sha512::digest(message).to_vec(),
        }
    }

    fn len(self) -> usize {
        match self {
            Self::Md5 => 16,
            Self::Sha1 => 20,
            Self::Sha224 => 28,
            Self::Sha256 => 32,
            Self::Sha384 => 48,
            Self::Sha512 => 64,
        }
    }

    /// RFC 8017 §9.2.
    pub fn digest_info(self, message: &[u8]) -> Vec<u8> {
        let info = tlv::sequence([self.tlv(), tlv::octets(self.of(message))]);
        Output::new(usize::MAX).nested(|out| info.write(out))
    }
}

impl Pss {
    pub const OID: &str = "1.2.840.113549.1.1.10";
    const MGF1: &str = "1.2.840.113549.1.1.8";
    const DEFAULT: Self =
        Self { hash: None, mask_hash: None, salt_len: None, trailer: None, flaw: Flaw::None };

    /// That of the message, and that of the mask.
    fn hashes(&self) -> [Hash; 2] {
        [self.hash, self.mask_hash].map(|hash| hash.unwrap_or(Hash::Sha1))
    }

    fn salt_len(&self) -> usize {
        self.salt_len.map_or(20, |len| len.usual() as usize)
    }

    /// The fewest bytes in a modulus that it can be used with.
    fn len(&self) -> usize {
        self.hashes()[0].len() + self.salt_len() + 2
    }

    pub fn tlv(&self) -> Tlv {
        self.flaw.apply(tlv::present([
            self.hash.map(|hash| hash.tlv().explicit(0)),
            self.mask_hash.map(|hash| identifier(Self::MGF1, Some(hash.tlv())).explicit(1)),
            self.salt_len.map(|len| tlv::integer(len.value(64) as i64).explicit(2)),
            self.trailer.map(|trailer| tlv::integer(trailer.value(64) as i64).explicit(3)),
        ]))
    }
}
