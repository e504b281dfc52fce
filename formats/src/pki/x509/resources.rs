//! Blocks of addresses and of autonomous systems (RFC 3779), and signed timestamps (RFC 6962).

use quickfuzz_generate::Generate;

use super::name::{ipv4, ipv6};
use crate::parts::{Claim, Fill, Number, Put};
use crate::pki::tlv::{self, Tlv};

/// The first of the systems that are kept for documentation (RFC 5398).
const FIRST_SYSTEM: u32 = 64496;

#[derive(Generate)]
pub(super) struct AddressFamily {
    is_ipv6: bool,
    #[generate(range = 1..=4)]
    subsequent: Option<u8>,
    blocks: Blocks,
    /// The bytes in each address.
    len: Claim,
}

#[derive(Generate)]
pub(super) enum Blocks {
    Inherited,
    #[generate(weight = 3)]
    Listed(#[generate(len = 1..=3)] Vec<Block>),
}

#[derive(Generate)]
pub(super) enum Block {
    Single(#[generate(range = 0..8)] u8),
    Range(#[generate(range = 0..8)] [u8; 2]),
}

/// RFC 6962 §3.2, in the notation of TLS.
#[derive(Generate)]
pub(super) struct Timestamp {
    len: Claim,
    version: Number<0, 0>,
    milliseconds: u64,
    extensions_len: Claim,
    is_rsa: bool,
    signature_len: Claim,
    noise: Fill,
}

impl AddressFamily {
    pub fn tlv(&self) -> Tlv {
        let family = [0, 1 + u8::from(self.is_ipv6)].into_iter().chain(self.subsequent);
        let prefix = |number: u8| {
            let mut address = if self.is_ipv6 { ipv6 } else { ipv4 }(number << 5);
            address.resize(self.len.u8(address.len()).into(), 0xff);
            tlv::bits(&address, 5)
        };
        tlv::sequence([tlv::octets(family.collect::<Vec<_>>()), self.blocks.tlv(prefix)])
    }
}

impl Blocks {
    pub fn systems(&self) -> Tlv {
        self.tlv(|number| tlv::integer(FIRST_SYSTEM + u32::from(number)))
    }

    fn tlv(&self, item: impl Fn(u8) -> Tlv) -> Tlv {
        let block = |block: &Block| match *block {
            Block::Single(number) => item(number),
            Block::Range([a, b]) => tlv::sequence([a.min(b), a.max(b)].map(&item)),
        };
        match self {
            Self::Inherited => tlv::null(),
            Self::Listed(blocks) => tlv::sequence(blocks.iter().map(block)),
        }
    }
}

impl Timestamp {
    pub fn list(timestamps: &[Self], len: Claim) -> Tlv {
        let list: Vec<_> = timestamps.iter().flat_map(Self::bytes).collect();
        tlv::octets(counted(&list, len))
    }

    fn bytes(&self) -> Vec<u8> {
        const SHA_256: u8 = 4;
        let mut bytes = [vec![self.version.u8()], self.noise.bytes(32)].concat();
        bytes.be64(self.milliseconds);
        bytes.extend(counted(&[], self.extensions_len));
        bytes.extend([SHA_256, if self.is_rsa { 1 } else { 3 }]);
        bytes.extend(counted(&self.noise.bytes(64), self.signature_len));
        counted(&bytes, self.len)
    }
}

fn counted(bytes: &[u8], len: Claim) -> Vec<u8> {
    [&len.u16(bytes.len()).to_be_bytes(), bytes].concat()
}
