//! The layers of a packet, whose lengths and checksums are mended: IP, TCP, UDP and ICMP.

use crate::binary::pcap::link::{IPV4, IPV6, SERVICE_VLAN, VLAN, link_type};
use crate::binary::pcap::net::{ICMP, ICMPV6, TCP, UDP, checksum};
use crate::tree::ByteOrder::Big;
use crate::tree::{Bytes, Cursor, Node, Part, Writer};

type Fields = &'static [(&'static str, usize)];

#[rustfmt::skip]
const IPV4_FIELDS: Fields = &[
    ("ip version", 1), ("traffic class", 1), ("ip length", 2), ("ip id", 2), ("fragment", 2),
    ("hop limit", 1), ("protocol", 1), ("checksum", 2), ("ipv4 address", 4), ("ipv4 address", 4),
];

#[rustfmt::skip]
const IPV6_FIELDS: Fields = &[
    ("flow", 4), ("ip length", 2), ("protocol", 1), ("hop limit", 1), ("ipv6 address", 16),
    ("ipv6 address", 16),
];

#[rustfmt::skip]
const TCP_FIELDS: Fields = &[
    ("port", 2), ("port", 2), ("sequence number", 4), ("sequence number", 4), ("data offset", 1),
    ("tcp flags", 1), ("window", 2), ("checksum", 2), ("urgent pointer", 2),
];

const UDP_FIELDS: Fields = &[("port", 2), ("port", 2), ("udp length", 2), ("checksum", 2)];
const ICMP_FIELDS: Fields = &[("icmp type", 1), ("icmp code", 1), ("checksum", 2)];

/// A packet of this type of link.
pub(super) fn frame(link: u16, bytes: Bytes) -> Part {
    let read = move |bytes: &Bytes| {
        let mut cursor = Cursor::big(bytes);
        let header = cursor.take(header_len(link, bytes)?)?;
        let parts =
            vec![Part::leaf("link header", header), Part::framed("ip packet", cursor.rest(), ip)];
        Some(Node::plain(parts))
    };
    Part::framed("frame", bytes, read).named(link)
}

/// `None` unless IP follows.
fn header_len(link: u16, bytes: &Bytes) -> Option<usize> {
    let mut cursor = Cursor::big(bytes);
    match link {
        link_type::NULL | link_type::PPP | link_type::LOOP => return Some(4),
        link_type::RAW | link_type::IPV4 | link_type::IPV6 => return Some(0),
        link_type::LINUX_SLL2 => return Some(20),
        link_type::ETHERNET => cursor.skip(12)?,
        link_type::LINUX_SLL => cursor.skip(14)?,
        _ => return None,
    }
    loop {
        match cursor.number(2)? as u16 {
            IPV4 | IPV6 => return Some(cursor.position()),
            VLAN | SERVICE_VLAN => cursor.skip(2)?,
            _ => return None,
        }
    }
}

/// `None` for a packet that was not captured whole.
fn ip(bytes: &Bytes) -> Option<Node> {
    let (mut cursor, first) = (Cursor::big(bytes), *bytes.first()?);
    let is_ipv6 = first >> 4 == 6;
    let mut parts = cursor.fields(if is_ipv6 { IPV6_FIELDS } else { IPV4_FIELDS })?;
    let (header_len, len, protocol) = match first >> 4 {
        4 => {
            let is_fragment = parts[4].number() & 0x3fff != 0;
            (
                4 * usize::from(first & 15),
                parts[2].number(),
                Some(parts[6].number() as u8).filter(|_| !is_fragment),
            )
        }
        6 => (40, 40 + parts[1].number(), Some(parts[2].number() as u8)),
        _ => return None,
    };
    let len_of_options = header_len.checked_sub(cursor.position())?;
    parts.extend(options(&mut cursor, "ip options", len_of_options as u64)?);
    let payload = cursor.take((len as usize).checked_sub(header_len)?)?;
    parts.push(
        Part::framed("ip payload", payload, move |it| transport(it, protocol?)).named(protocol),
    );
    let padding = cursor.rest();
    Some(Node::new(parts, move |parts, out| {
        out.parts(parts);
        let (at, len, addresses) =
            if is_ipv6 { (4, out.len() - 40, 8..40) } else { (2, out.len(), 12..20) };
        let claim = out.claim(len);
        Big.write(claim, &mut out[at..at + 2]);
        if !is_ipv6 {
            mend_checksum(&mut out[..header_len], 10, &[]);
        }
        let (header, payload) = out.split_at_mut(header_len);
        let len = (payload.len() as u32).to_be_bytes();
        let pseudo = [&header[addresses], &[0, protocol.unwrap_or(0)], &len].concat();
        match protocol {
            Some(ICMP) => mend_checksum(payload, 2, &[]),
            Some(ICMPV6) => mend_checksum(payload, 2, &pseudo),
            Some(TCP) => mend_checksum(payload, 16, &pseudo),
            Some(UDP) if payload.get(6..8) != Some(&[0, 0]) => mend_checksum(payload, 6, &pseudo),
            _ => {}
        }
        out.put(&padding);
    }))
}

/// So many bytes as words, which keep the length of their header.
fn options(cursor: &mut Cursor, kind: &'static str, len: u64) -> Option<Vec<Part>> {
    (0..len / 4).map(|_| cursor.field(kind, 4)).collect()
}

fn mend_checksum(bytes: &mut [u8], at: usize, pseudo_header: &[u8]) {
    if at + 2 <= bytes.len() {
        bytes[at..at + 2].fill(0);
        let sum = checksum(&[pseudo_header, bytes]);
        bytes[at..at + 2].copy_from_slice(&sum.to_be_bytes());
    }
}

fn transport(bytes: &Bytes, protocol: u8) -> Option<Node> {
    let mut cursor = Cursor::big(bytes);
    let mut parts = cursor.fields(match protocol {
        TCP => TCP_FIELDS,
        UDP => UDP_FIELDS,
        ICMP | ICMPV6 => ICMP_FIELDS,
        _ => return None,
    })?;
    if protocol == TCP {
        let len = (4 * (parts[4].number() >> 4)).checked_sub(20)?;
        parts.extend(options(&mut cursor, "tcp options", len)?);
    }
    parts.push(Part::data("payload", cursor.rest()));
    Some(Node::new(parts, move |parts, out: &mut Writer<'_>| {
        out.parts(parts);
        if protocol == UDP {
            let claim = out.claim(out.len());
            Big.write(claim, &mut out[4..6]);
        }
    }))
}
