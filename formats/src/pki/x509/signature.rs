//! The signature of a certificate or of a revocation list.
//!
//! It verifies if its issuer's key is one that can [sign](crate::pki::signing). Those of DSA and
//! Ed448 only have the right form.

use quickfuzz_generate::Generate;

use super::algorithm::Algorithm;
use crate::Output;
use crate::parts::{Fill, Number};
use crate::pki::signing::{Authority, Signer};
use crate::pki::tlv::{self, Flaw, Tlv};

#[derive(Generate)]
pub(crate) struct Signature {
    /// It gives way to one that the issuer's key has.
    algorithm: Algorithm,
    /// In both of the places that name the algorithm.
    flaw: Flaw,
    /// The second of them names another.
    #[generate(lie)]
    outer: Option<Algorithm>,
    /// A salt, or all of a signature that cannot be made.
    value: Fill,
    #[generate(lie, weight = 2)]
    forgery: Option<Forgery>,
    unused_bits: Number<0, 0>,
}

#[derive(Clone, Copy, Generate)]
enum Forgery {
    OfOtherData,
    BitFlipped(u16),
    /// It only has the right form.
    Noise,
}

/// A [`Signature`] with the key that makes it.
pub(crate) struct Signing<'a> {
    signature: &'a Signature,
    signer: Option<Signer>,
    /// The algorithm, if the signer does not have the model's.
    substitute: Option<Algorithm>,
}

impl Signature {
    /// The authority that has its algorithm.
    pub fn authority(&self) -> Option<Authority> {
        match self.algorithm {
            Algorithm::Rsa(_) | Algorithm::RsaPss(_) => Some(Authority::Rsa),
            Algorithm::Ecdsa(_) => Some(Authority::Ecdsa),
            Algorithm::Ed25519 => Some(Authority::Ed25519),
            Algorithm::Dsa | Algorithm::Ed448 | Algorithm::Other(_) => None,
        }
    }

    pub fn by(&self, signer: Option<Signer>) -> Signing<'_> {
        let substitute = signer.and_then(|signer| self.algorithm.substitute(signer));
        Signing { signature: self, signer, substitute }
    }
}

impl Signing<'_> {
    fn chosen(&self) -> &Algorithm {
        self.substitute.as_ref().unwrap_or(&self.signature.algorithm)
    }

    pub fn algorithm(&self) -> Tlv {
        self.signature.flaw.apply(self.chosen().tlv())
    }

    /// `signed`, the algorithm and the signature (§4.1.1, §5.1.1). `flaw` is put in before the
    /// signature is made, so that it verifies all the same.
    pub fn sign(&self, signed: Tlv, flaw: Flaw, out: &Output) -> Tlv {
        let Signature { outer, value, forgery, .. } = self.signature;
        let algorithm = outer.as_ref().map_or_else(|| self.algorithm(), Algorithm::tlv);
        let len = match self.chosen() {
            Algorithm::Rsa(_) | Algorithm::RsaPss(_) => 128,
            Algorithm::Ed448 => 114,
            _ => 64,
        };
        let whole = flaw.apply(tlv::sequence([signed, algorithm, self.value(&value.bytes(len))]));
        whole.sealed(out, |signed| {
            let sign = |message| self.chosen().sign(self.signer?, message, *value);
            let mut bytes = match forgery {
                Some(Forgery::Noise) => None,
                Some(Forgery::OfOtherData) => sign(b"other data"),
                _ => sign(signed),
            }?;
            if let &Some(Forgery::BitFlipped(bit)) = forgery {
                let at = usize::from(bit / 8) % bytes.len();
                bytes[at] ^= 1 << (bit % 8);
            }
            Some(self.value(&bytes))
        })
    }

    fn value(&self, bytes: &[u8]) -> Tlv {
        match (self.chosen(), self.signature.unused_bits.u8()) {
            (Algorithm::Ecdsa(_) | Algorithm::Dsa, 0) => {
                tlv::sequence(bytes.chunks(bytes.len() / 2).map(tlv::unsigned)).in_bits()
            }
            (_, unused) => tlv::bits(bytes, unused),
        }
    }
}
