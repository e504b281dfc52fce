//! TCP (RFC 9293): connections whose sequence numbers let a reader put their streams together.

use quickfuzz_generate::Generate;

use super::dns::Dns;
use super::http::{Request, Response};
use super::tls::{ClientHello, ServerHello};
use super::transport::{DISCARD, DOMAIN, EPHEMERAL, TCP};
use super::{Emit, Route};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Checksum, Claim, Order};

const FIN: u8 = 1;
const SYN: u8 = 2;
const RST: u8 = 4;
const PSH: u8 = 8;
const ACK: u8 = 0x10;
const URG: u8 = 0x20;
const ECE: u8 = 0x40;
const CWR: u8 = 0x80;

const HTTP: u16 = 80;
const HTTPS: u16 = 443;

const LONGEST_HEADER: usize = 60;
const MOST_PIECES: usize = 3;

/// FTP, SSH, Telnet, SMTP, NetBIOS, BGP, SMB, RTSP, LDP, PPTP, NFS, Redis and OpenFlow.
const SERVICES: &[u16] = &[21, 22, 23, 25, 139, 179, 445, 554, 646, 1723, 2049, 6379, 6653];

#[derive(Generate)]
pub(super) struct Connection {
    /// The client's, above the first that is ephemeral.
    port: u8,
    /// Of the client and of the server.
    first_numbers: [u32; 2],
    window: u16,
    /// Without it, the capture began later.
    handshake: Option<Options>,
    options: Options,
    streams: Streams,
    /// The most bytes in a segment.
    #[generate(chance = 0.3, range = 1..=100)]
    segment_size: Option<usize>,
    #[generate(chance = 0.1)]
    is_urgent: bool,
    #[generate(chance = 0.2)]
    notifies_congestion: bool,
    #[generate(chance = 0.4)]
    close: Option<Close>,
    /// Of each segment with data, which can so overlap the last or leave a gap.
    sequence_number: Claim,
    order: Order,
    checksum: Checksum,
    flaw: Flaw,
}

/// As many as fit are written.
#[derive(Generate)]
struct Options(#[generate(mean = 1.5)] Vec<TcpOption>, Flaw);

#[derive(Generate)]
enum TcpOption {
    NoOperation,
    SegmentSize(u16),
    WindowScale(#[generate(range = 0..=14)] u8),
    SackPermitted,
    /// A block, by its distance from what is acknowledged and its length.
    Sack(u16, u16),
    Timestamps([u32; 2]),
    /// Echo, its reply, and the three counts of T/TCP.
    Historic(#[generate(with = |source| *source.pick(&[6, 7, 11, 12, 13]))] u8, u32),
    Md5Signature,
    UserTimeout(u16),
    Authentication([u8; 2]),
    /// A cookie, or the request for one.
    FastOpen {
        cookie: Option<u64>,
        is_experimental: bool,
    },
    Multipath(Multipath),
}

/// RFC 6824.
#[derive(Generate)]
enum Multipath {
    Capable(u64),
    Join(u32),
    Acknowledgement(u32),
    RemoveAddress(u8),
    Priority,
    Fail(u64),
    FastClose(u64),
}

#[derive(Generate)]
enum Streams {
    Data([Blob; 2]),
    Http(Box<Request>, Option<Box<Response>>),
    Tls(ClientHello, Option<ServerHello>),
    #[generate(weight = 0.3)]
    Dns(Dns),
    /// For a service whose rules it does not follow.
    #[generate(lie, weight = 3)]
    Misdirected(#[generate(with = |source| *source.pick(SERVICES))] u16, Blob),
}

#[derive(Generate)]
enum Close {
    Finish,
    Reset,
}

#[derive(Clone)]
struct Segment<'a> {
    is_reply: bool,
    flags: u8,
    /// The next of the client and of the server.
    numbers: [u32; 2],
    data: &'a [u8],
}

impl Connection {
    pub fn segments(&self, out: &mut Record, route: Route, emit: &mut Emit<'_>) {
        let mut streams = [out.sibling(), out.sibling()];
        let service = self.streams.encode(&mut streams);
        let mut segments = self.exchange(&streams);
        self.order.apply(&mut segments);
        for segment in segments {
            let ports = [EPHEMERAL + u16::from(self.port), service];
            let [from, to] = [segment.is_reply, !segment.is_reply].map(usize::from);
            let claim = if segment.data.is_empty() { Claim::True } else { self.sequence_number };
            let acknowledged = if segment.flags & ACK == 0 { 0 } else { segment.numbers[to] };
            let options = self.handshake.as_ref().filter(|_| segment.flags & SYN != 0);
            out.clear();
            out.flawed(self.flaw, |out| {
                out.u16(ports[from]).u16(ports[to]).u32(claim.of(segment.numbers[from].into(), 32));
                out.u32(acknowledged).u8(0).u8(segment.flags).u16(self.window).u16(0);
                options.unwrap_or(&self.options).encode(
                    out.u16(segment.flags & URG != 0),
                    segment.flags,
                    acknowledged,
                );
                out.patch(12, 1, out.len() << 2);
            });
            out.put(segment.data);
            out.patch(16, 2, self.checksum.of(route.checksum(TCP, out).into()));
            emit(segment.is_reply, out);
        }
    }

    fn exchange<'a>(&self, streams: &'a [Record; 2]) -> Vec<Segment<'a>> {
        let (mut segments, mut numbers) = (Vec::new(), self.first_numbers);
        let mut send = |is_reply: bool, flags: u8, data: &'a [u8]| {
            segments.push(Segment { is_reply, flags, numbers, data });
            let own = &mut numbers[usize::from(is_reply)];
            *own = own.wrapping_add(data.len() as u32 + u32::from(flags & (SYN | FIN) != 0));
        };
        let when = |is_so: bool, flags: u8| if is_so { flags } else { 0 };
        if self.handshake.is_some() {
            send(false, SYN | when(self.notifies_congestion, ECE | CWR), &[]);
            send(true, SYN | ACK | when(self.notifies_congestion, ECE), &[]);
            send(false, ACK, &[]);
        }
        for (stream, is_reply) in streams.iter().zip([false, true]) {
            let size = self
                .segment_size
                .map_or(usize::MAX, |it| it.max(stream.len().div_ceil(MOST_PIECES)));
            stream
                .chunks(size)
                .for_each(|data| send(is_reply, PSH | ACK | when(self.is_urgent, URG), data));
        }
        match self.close {
            Some(Close::Finish) => {
                send(false, FIN | ACK, &[]);
                send(true, FIN | ACK, &[]);
                send(false, ACK, &[]);
            }
            Some(Close::Reset) => send(true, RST | ACK, &[]),
            None => {}
        }
        segments
    }
}

impl Streams {
    /// Writes what the client and the server send, and gives the server's port.
    fn encode(&self, [client, server]: &mut [Record; 2]) -> u16 {
        match self {
            Self::Data([sent, received]) => {
                client.put(sent.bytes());
                server.put(received.bytes());
                DISCARD
            }
            Self::Http(request, response) => {
                request.encode(client);
                response.iter().for_each(|response| response.encode(server));
                HTTP
            }
            Self::Tls(hello, answer) => {
                hello.encode(client);
                answer.iter().for_each(|answer| answer.encode(server, hello));
                HTTPS
            }
            Self::Dns(dns) => {
                if dns.is_response() { server } else { client }.measured(2, |out| dns.encode(out));
                DOMAIN
            }
            Self::Misdirected(port, data) => {
                client.put(data.bytes());
                *port
            }
        }
    }
}

impl Options {
    fn encode(&self, out: &mut Record, flags: u8, acknowledged: u32) {
        out.flawed(self.1, |out| {
            for option in self.0.iter().filter(|option| option.suits(flags)) {
                let start = out.len();
                option.encode(out, acknowledged);
                if out.len() > LONGEST_HEADER {
                    return out.truncate(start);
                }
            }
        });
        out.truncate(LONGEST_HEADER);
        out.pad(0, 4);
    }
}

impl TcpOption {
    fn suits(&self, flags: u8) -> bool {
        match self {
            Self::Multipath(Multipath::Capable(_)) => flags & SYN != 0,
            Self::Multipath(Multipath::Join(_)) => flags & (SYN | ACK) == SYN,
            Self::Multipath(_) => flags & SYN == 0,
            _ => true,
        }
    }

    fn encode(&self, out: &mut Record, acknowledged: u32) {
        match *self {
            Self::NoOperation => out.u8(1),
            Self::SegmentSize(size) => out.u8(2).u8(4).u16(size),
            Self::WindowScale(shift) => out.u8(3).u8(3).u8(shift),
            Self::SackPermitted => out.u8(4).u8(2),
            Self::Sack(gap, len) => {
                let start = u64::from(acknowledged) + u64::from(gap);
                out.u8(5).u8(10).u32(start).u32(start + u64::from(len))
            }
            Self::Timestamps([own, echoed]) => out.u8(8).u8(10).u32(own).u32(echoed),
            Self::Historic(kind, value) => out.u8(kind).u8(6).u32(value),
            Self::Md5Signature => out.u8(19).u8(18).bytes([0xa5; 16]),
            Self::UserTimeout(timeout) => out.u8(28).u8(4).u16(timeout),
            Self::Authentication(keys) => out.u8(29).u8(16).bytes(keys).bytes([0xa5; 12]),
            Self::FastOpen { cookie, is_experimental } => {
                let len = if cookie.is_some() { 10 } else { 2 };
                if is_experimental {
                    out.u8(254).u8(len + 2).u16(0xf989)
                } else {
                    out.u8(34).u8(len)
                };
                cookie.into_iter().fold(out, Record::u64)
            }
            Self::Multipath(ref option) => match *option {
                Multipath::Capable(key) => out.u8(30).u8(12).u8(0).u8(1).u64(key),
                Multipath::Join(token) => out.u8(30).u8(12).u8(0x10).u8(1).u32(token).u32(!token),
                Multipath::Acknowledgement(number) => out.u8(30).u8(8).u8(0x20).u8(1).u32(number),
                Multipath::RemoveAddress(id) => out.u8(30).u8(4).u8(0x40).u8(id),
                Multipath::Priority => out.u8(30).u8(3).u8(0x51),
                Multipath::Fail(number) => out.u8(30).u8(12).u8(0x60).u8(0).u64(number),
                Multipath::FastClose(key) => out.u8(30).u8(12).u8(0x70).u8(0).u64(key),
            },
        };
    }
}
