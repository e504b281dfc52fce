//! What IP carries: UDP (RFC 768), tunnels, and the protocols that have modules of their own.

use quickfuzz_generate::Generate;

use super::dhcp::Dhcp;
use super::dns::Dns;
use super::icmp::Icmp;
use super::ip::{Datagram, IN_IP};
use super::tcp::Connection;
use super::{Emit, Route, checksum, packet};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Checksum, Claim};

pub(in crate::binary::pcap) const ICMP: u8 = 1;
pub(in crate::binary::pcap) const TCP: u8 = 6;
pub(in crate::binary::pcap) const UDP: u8 = 17;
const IPV6_IN_IP: u8 = 41;
const GRE: u8 = 47;
const ESP: u8 = 50;
pub(in crate::binary::pcap) const ICMPV6: u8 = 58;

/// The first port that no service has (RFC 6335).
pub(super) const EPHEMERAL: u16 = 49152;
pub(super) const DISCARD: u16 = 9;
pub(super) const DOMAIN: u16 = 53;
const MULTICAST_DNS: u16 = 5353;
const BOOTP_SERVER: u16 = 67;
const BOOTP_CLIENT: u16 = 68;
const VXLAN: u16 = 4789;

/// TFTP, Kerberos, NTP, NetBIOS, SNMP, IKE, syslog, RIP, DHCPv6, LDP, L2TP, RADIUS, HSRP, BFD,
/// SIP, Geneve, sFlow and Babel.
#[rustfmt::skip]
const SERVICES: &[u16] = &[
    69, 88, 123, 137, 161, 500, 514, 520, 521, 547, 646, 1701, 1812, 1985, 3784, 5060, 6081,
    6343, 6696,
];

#[derive(Generate)]
pub(super) enum Transport {
    Tcp(Box<Connection>),
    #[generate(weight = 2)]
    Udp(Box<Udp>),
    Icmp(Icmp),
    #[generate(weight = 0.5)]
    Tunnel(Tunnel, Box<Datagram>, Flaw),
    /// RFC 4303.
    #[generate(weight = 0.3)]
    Encrypted {
        index: u32,
        sequence: u32,
        data: Blob,
    },
    /// Of a protocol whose rules it does not follow.
    #[generate(lie, weight = 2)]
    Other(#[generate(range = 0..=140)] u8, Blob),
}

#[derive(Generate)]
pub(super) struct Udp {
    /// The client's, above the first that is ephemeral.
    port: u8,
    payload: Payload,
    len: Claim,
    /// IPv4 allows that.
    #[generate(chance = 0.1)]
    lacks_checksum: bool,
    checksum: Checksum,
}

#[derive(Generate)]
enum Payload {
    Data(Blob),
    #[generate(weight = 2)]
    Dns(Dns),
    #[generate(weight = 0.3)]
    MulticastDns(Dns),
    Dhcp(Dhcp),
    /// RFC 7348, with the id of the network.
    #[generate(weight = 0.3)]
    Vxlan(u16, Box<Datagram>),
    /// For a service whose rules it does not follow.
    #[generate(lie, weight = 3)]
    Misdirected(#[generate(with = |source| *source.pick(SERVICES))] u16, Blob),
}

#[derive(Generate)]
pub(super) enum Tunnel {
    Plain,
    /// RFC 2784 and RFC 2890.
    Gre {
        has_checksum: bool,
        key: Option<u32>,
        sequence: Option<u32>,
    },
}

impl Transport {
    pub fn protocol(&self, route: Route) -> u8 {
        match self {
            Self::Tcp(_) => TCP,
            Self::Udp(_) => UDP,
            Self::Icmp(_) if route.is_ipv6 => ICMPV6,
            Self::Icmp(_) => ICMP,
            Self::Tunnel(Tunnel::Plain, inner, _) if inner.is_ipv6() => IPV6_IN_IP,
            Self::Tunnel(Tunnel::Plain, ..) => IN_IP,
            Self::Tunnel(Tunnel::Gre { .. }, ..) => GRE,
            Self::Encrypted { .. } => ESP,
            Self::Other(protocol, _) => *protocol,
        }
    }

    pub fn segments(&self, route: Route, room: usize, emit: &mut Emit<'_>) {
        let out = &mut packet(room);
        match self {
            Self::Tcp(connection) => connection.segments(out, route, emit),
            Self::Udp(udp) => udp.datagrams(out, route, emit),
            Self::Icmp(icmp) => {
                icmp.encode(out, route);
                emit(false, out);
            }
            Self::Tunnel(tunnel, inner, flaw) => {
                inner.packets(route.stations, room, &mut |is_reply, bytes| {
                    out.clear();
                    out.flawed(*flaw, |out| tunnel.encode(out, inner.ether_type(), bytes));
                    emit(is_reply, out);
                })
            }
            Self::Encrypted { index, sequence, data } => {
                emit(
                    false,
                    out.u32(*index).u32(*sequence).bytes(data.bytes()).bytes([0xa5; 16]).pad(0, 4),
                );
            }
            Self::Other(_, data) => emit(false, &data.bytes()),
        }
    }
}

impl Tunnel {
    fn encode(&self, out: &mut Record, ether_type: u16, inner: &[u8]) {
        let Self::Gre { has_checksum, key, sequence } = *self else { return out.put(inner) };
        let flags = u8::from(has_checksum) << 7
            | u8::from(key.is_some()) << 5
            | u8::from(sequence.is_some()) << 4;
        let fields = [has_checksum.then_some(0), key, sequence].into_iter().flatten();
        fields.fold(out.u8(flags).u8(0).u16(ether_type), Record::u32).put(inner);
        if has_checksum {
            out.patch(4, 2, checksum(&[out]));
        }
    }
}

impl Udp {
    fn datagrams(&self, out: &mut Record, route: Route, emit: &mut Emit<'_>) {
        let (client, room) = (EPHEMERAL + u16::from(self.port), out.room());
        let mut send = |is_reply, mut ports: [u16; 2], write: &dyn Fn(&mut Record)| {
            ports.rotate_left(usize::from(is_reply));
            out.clear();
            write(out.u16(ports[0]).u16(ports[1]).u32(0));
            out.patch(4, 2, self.len.u16(out.len()));
            if route.is_ipv6 || !self.lacks_checksum {
                // Zero would mean that there is none.
                let sum =
                    Some(route.checksum(UDP, out)).filter(|&sum| sum != 0).unwrap_or(u16::MAX);
                out.patch(6, 2, self.checksum.of(sum.into()));
            }
            emit(is_reply, out);
        };
        match &self.payload {
            Payload::Data(data) => send(false, [client, DISCARD], &|out| out.put(data.bytes())),
            Payload::Misdirected(port, data) => {
                send(false, [client, *port], &|out| out.put(data.bytes()))
            }
            Payload::Dns(dns) => send(dns.is_response(), [client, DOMAIN], &|out| dns.encode(out)),
            Payload::MulticastDns(dns) => {
                send(dns.is_response(), [MULTICAST_DNS; 2], &|out| dns.encode(out))
            }
            Payload::Dhcp(dhcp) => send(dhcp.is_reply, [BOOTP_CLIENT, BOOTP_SERVER], &|out| {
                dhcp.encode(out, route.stations)
            }),
            Payload::Vxlan(network, inner) => {
                inner.packets(route.stations, room, &mut |is_reply, bytes| {
                    let [source, destination] = route.stations.map(|station| station.mac());
                    send(is_reply, [VXLAN; 2], &|out| {
                        out.u32(1 << 27).u32(u32::from(*network) << 8);
                        out.bytes(destination).bytes(source).u16(inner.ether_type()).put(bytes);
                    });
                })
            }
        }
    }
}
