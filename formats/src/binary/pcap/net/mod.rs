//! The protocols from IP up.

mod dhcp;
mod dns;
mod http;
mod icmp;
mod ip;
mod tcp;
mod tls;
mod transport;

use std::fmt;

use arrayvec::ArrayVec;
use quickfuzz_generate::Generate;

pub(super) use self::ip::Datagram;
pub(super) use self::transport::{ICMP, ICMPV6, TCP, UDP};
use crate::binary::record::Record;
use crate::parts::Word;
use crate::tree::ByteOrder;

/// What an extreme may fill, so that the lengths of IP and of the layers around it still fit.
const LONGEST_PACKET: usize = 60_000;

/// A machine, by the last byte of its addresses (RFC 5737, RFC 3849, RFC 7042).
#[derive(Clone, Copy, Generate)]
pub(super) struct Station(#[generate(range = 1..=6)] u8);

#[derive(Generate)]
pub(super) struct Host(#[generate(len = 1..=2)] Vec<Word>);

/// The two ends of a datagram.
#[derive(Clone, Copy)]
struct Route {
    stations: [Station; 2],
    is_ipv6: bool,
}

/// Takes each packet, with whether it goes from the second station to the first.
type Emit<'a> = dyn FnMut(bool, &[u8]) + 'a;

/// An empty packet.
pub(super) fn packet(room: usize) -> Record {
    let mut packet = Record::new(room.min(LONGEST_PACKET), ByteOrder::Big, 4);
    packet.reserve(256);
    packet
}

/// The Internet's checksum (RFC 1071). Only the last piece may have an odd length.
pub(super) fn checksum(pieces: &[&[u8]]) -> u16 {
    let mut sum = 0;
    for (words, rest) in pieces.iter().map(|piece| piece.as_chunks()) {
        sum += words.iter().map(|&word| u64::from(u16::from_be_bytes(word))).sum::<u64>();
        sum += rest.first().map_or(0, |&byte| u64::from(byte) << 8);
    }
    while sum > 0xffff {
        sum = (sum & 0xffff) + (sum >> 16);
    }
    !(sum as u16)
}

impl Station {
    pub fn mac(self) -> [u8; 6] {
        [0, 0, 0x5e, 0, 0x53, self.0]
    }

    pub fn ipv4(self) -> [u8; 4] {
        [192, 0, 2, self.0]
    }

    pub fn ipv6(self) -> [u8; 16] {
        (0x2001_0db8 << 96 | u128::from(self.0)).to_be_bytes()
    }

    pub fn address(self, is_ipv6: bool) -> ArrayVec<u8, 16> {
        if is_ipv6 { self.ipv6().into() } else { self.ipv4().into_iter().collect() }
    }
}

impl Route {
    /// The source and the destination.
    fn addresses(self, is_reply: bool) -> [ArrayVec<u8, 16>; 2] {
        [is_reply, !is_reply].map(|at| self.stations[usize::from(at)].address(self.is_ipv6))
    }

    /// With the pseudo-header, whose sum is the same in both directions.
    fn checksum(self, protocol: u8, bytes: &[u8]) -> u16 {
        let [source, destination] = self.addresses(false);
        checksum(&[
            &source,
            &destination,
            &[0, protocol],
            &(bytes.len() as u32).to_be_bytes(),
            bytes,
        ])
    }
}

impl Host {
    /// As the DNS writes it. No flaw can take its end away.
    fn labels(&self, out: &mut Record) {
        self.0.iter().for_each(|label| out.u8(label.len()).put(label));
        out.put(b"\x07invalid\0");
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|label| write!(f, "{label}."))?;
        f.write_str("invalid")
    }
}
