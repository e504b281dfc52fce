//! The link layer.

use quickfuzz_generate::Generate;

use super::net::{Datagram, Station, packet};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Times};

pub(super) const IPV4: u16 = 0x0800;
pub(super) const IPV6: u16 = 0x86dd;
const ARP: u16 = 0x0806;
pub(super) const VLAN: u16 = 0x8100;
pub(super) const SERVICE_VLAN: u16 = 0x88a8;
const MPLS: u16 = 0x8847;
const PPPOE: u16 = 0x8864;

/// The numbers by which a file names its link.
pub(super) mod link_type {
    pub const NULL: u16 = 0;
    pub const ETHERNET: u16 = 1;
    pub const PPP: u16 = 9;
    pub const RAW: u16 = 101;
    pub const LOOP: u16 = 108;
    pub const LINUX_SLL: u16 = 113;
    pub const RADIOTAP: u16 = 127;
    pub const IPV4: u16 = 228;
    pub const IPV6: u16 = 229;
    pub const LINUX_SLL2: u16 = 276;
}

/// The LLC and SNAP headers before a type of Ethernet.
const SNAP: [u8; 6] = [0xaa, 0xaa, 3, 0, 0, 0];
const LONGEST_PAYLOAD: usize = 1500;

#[derive(Clone, Copy, Generate)]
pub(super) enum Link {
    #[generate(weight = 8)]
    Ethernet,
    LinuxCooked,
    LinuxCooked2,
    /// IEEE 802.11 data after a radiotap header.
    Radio,
    /// These three carry IP alone.
    #[generate(weight = 0.5)]
    Raw,
    #[generate(weight = 0.5)]
    Loopback,
    #[generate(weight = 0.5)]
    Ppp,
    /// With frames of Ethernet.
    #[generate(lie, weight = 3)]
    Other(#[generate(range = 0..=290)] u16),
}

#[derive(Generate)]
pub(super) struct Traffic {
    stations: [Station; 2],
    #[generate(chance = 0.3)]
    shim: Option<Shim>,
    network: Network,
    /// To the least length of Ethernet.
    is_padded: bool,
    flaw: Flaw,
}

/// What stands between the link's header and the network's.
#[derive(Generate)]
enum Shim {
    /// Tags of 802.1Q, inside those of 802.1ad.
    #[generate(weight = 3)]
    Vlan(#[generate(len = 1..=3)] Vec<u16>),
    /// An 802.3 length, with LLC and SNAP.
    Snap,
    Mpls(#[generate(len = 1..=3)] Vec<u16>),
    /// A session.
    Pppoe(u16),
    #[generate(extreme)]
    ManyVlans(Times),
    #[generate(extreme)]
    ManyLabels(Times),
}

#[derive(Generate)]
enum Network {
    #[generate(weight = 12)]
    Ip(Box<Datagram>),
    /// RFC 826, with the operations of RARP and of inverse ARP.
    Arp(#[generate(with = |source| *source.pick(&[1, 1, 2, 2, 3, 4, 8, 9]))] u16, Flaw),
    /// Of a type whose rules it does not follow.
    #[generate(lie, weight = 2)]
    Other(#[generate(with = |source| *source.pick(OTHER_TYPES))] u16, Blob),
}

/// A length, DECnet, AppleTalk, IPX, flow control, LACP, PPPoE, EAPOL, AoE, LLDP, MACsec, PTP, CFM.
#[rustfmt::skip]
const OTHER_TYPES: &[u16] = &[
    16, 0x6003, 0x809b, 0x8137, 0x8808, 0x8809, 0x8863, 0x888e, 0x88a2, 0x88cc, 0x88e5,
    0x88f7, 0x8902,
];

impl Link {
    pub fn number(self) -> u16 {
        match self {
            Self::Ethernet => link_type::ETHERNET,
            Self::LinuxCooked => link_type::LINUX_SLL,
            Self::LinuxCooked2 => link_type::LINUX_SLL2,
            Self::Radio => link_type::RADIOTAP,
            Self::Raw => link_type::RAW,
            Self::Loopback => link_type::LOOP,
            Self::Ppp => link_type::PPP,
            Self::Other(number) => number,
        }
    }
}

fn ppp_protocol(kind: u16) -> u16 {
    if kind == IPV6 { 0x57 } else { 0x21 }
}

impl Traffic {
    /// Gives `emit` each frame. There is none if the link cannot carry it.
    pub fn frames(&self, link: Link, room: usize, emit: &mut dyn FnMut(&[u8])) {
        let mut out = packet(room);
        let mut frame = |kind, is_reply: bool, payload: &[u8]| {
            let is_ip = matches!(kind, IPV4 | IPV6);
            if is_ip || !matches!(link, Link::Raw | Link::Loopback | Link::Ppp) {
                out.clear();
                out.flawed(self.flaw, |out| self.frame(out, link, is_reply, kind, payload));
                emit(&out);
            }
        };
        match &self.network {
            Network::Ip(datagram) => {
                datagram.packets(self.stations, room, &mut |is_reply, bytes| {
                    frame(datagram.ether_type(), is_reply, bytes);
                })
            }
            Network::Arp(operation, flaw) => {
                let mut out = packet(room);
                out.flawed(*flaw, |out| {
                    out.u16(1).u16(IPV4).u8(6).u8(4).u16(*operation);
                    self.stations.iter().for_each(|it| out.bytes(it.mac()).put(it.ipv4()));
                });
                frame(ARP, false, &out);
            }
            Network::Other(kind, payload) => frame(*kind, false, &payload.bytes()),
        }
    }

    fn frame(&self, out: &mut Record, link: Link, is_reply: bool, kind: u16, payload: &[u8]) {
        let [source, destination] =
            [is_reply, !is_reply].map(|at| self.stations[usize::from(at)].mac());
        let direction = if is_reply { 0 } else { 4 };
        match link {
            Link::Ethernet | Link::Other(_) => {
                self.shimmed(out.bytes(destination).bytes(source), kind, payload);
                let len = out.len().max(if self.is_padded { 60 } else { 0 });
                return out.resize(len, 0);
            }
            Link::LinuxCooked => out.u16(direction).u16(1).u16(6).bytes(source).u16(0).u16(kind),
            Link::LinuxCooked2 => {
                out.u16(kind).u16(0).u32(0).u16(1).u8(direction).u8(6).bytes(source).u16(0)
            }
            Link::Radio => {
                // Little-endian: the length, the fields that are present, flags, rate and channel.
                out.u16(0).u16(0x0e00).u32(0x0e00_0000).u8(0).u8(22).u16(0x6c09).u16(0xa000);
                out.u8(0x08)
                    .u8(0)
                    .u16(0)
                    .bytes(destination)
                    .bytes(source)
                    .bytes(destination)
                    .u16(0);
                out.bytes(SNAP).u16(kind)
            }
            Link::Raw => out,
            Link::Loopback => out.u32(if kind == IPV6 { 24 } else { 2 }),
            Link::Ppp => out.u8(0xff).u8(3).u16(ppp_protocol(kind)),
        }
        .put(payload);
    }

    fn shimmed(&self, out: &mut Record, kind: u16, payload: &[u8]) {
        let label =
            |label: u16, is_last: bool| u32::from(label) << 12 | u32::from(is_last) << 8 | 64;
        match (&self.shim, kind) {
            (Some(Shim::Vlan(tags)), _) => {
                for (&tag, position) in tags.iter().zip(1..) {
                    out.u16(if position == tags.len() { VLAN } else { SERVICE_VLAN }).u16(tag);
                }
                out.u16(kind)
            }
            (Some(Shim::ManyVlans(times)), _) => {
                out.many(*times, |out| _ = out.u16(VLAN).u16(1));
                out.u16(kind)
            }
            (Some(Shim::Snap), _) if payload.len() + 8 <= LONGEST_PAYLOAD => {
                out.u16(payload.len() + 8).bytes(SNAP).u16(kind)
            }
            (Some(Shim::Mpls(labels)), IPV4 | IPV6) => (labels.iter().zip(1..))
                .fold(out.u16(MPLS), |out, (&it, position)| {
                    out.u32(label(it, position == labels.len()))
                }),
            (Some(Shim::ManyLabels(times)), IPV4 | IPV6) => {
                out.u16(MPLS).many(*times, |out| _ = out.u32(label(16, false)));
                out.u32(label(16, true))
            }
            (Some(Shim::Pppoe(session)), IPV4 | IPV6) => out
                .u16(PPPOE)
                .u8(0x11)
                .u8(0)
                .u16(*session)
                .u16(payload.len() + 2)
                .u16(ppp_protocol(kind)),
            _ => out.u16(kind),
        }
        .put(payload);
    }
}
