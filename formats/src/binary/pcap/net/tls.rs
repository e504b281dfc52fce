//! The hellos of TLS 1.0 to 1.3 (RFC 5246, RFC 8446).

use quickfuzz_generate::Generate;

use super::Host;
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Fill, Index, words};

const CHANGE_CIPHER_SPEC: u8 = 20;
const ALERT: u8 = 21;
const HANDSHAKE: u8 = 22;
const APPLICATION_DATA: u8 = 23;

const TLS_1_3: u16 = 0x0304;
const X25519: u16 = 29;

/// Those of TLS 1.3, older ones, the two signals, and one of GREASE (RFC 8701).
#[rustfmt::skip]
const SUITES: &[u16] = &[
    0x1301, 0x1302, 0x1303, 0xc02b, 0xc02f, 0xc030, 0xcca8, 0x009c, 0x002f, 0x0035, 0x000a, 0x0005,
    0x00ff, 0x5600, 0x0a0a,
];
const SCHEMES: &[u16] = &[0x0401, 0x0403, 0x0501, 0x0503, 0x0804, 0x0807, 0x0201];

words! {
    pub(super) Protocol = "http/1.1 h2 dot imap";
}

#[derive(Generate)]
pub(super) struct ClientHello {
    #[generate(len = 1..=6)]
    suites: Vec<Suite>,
    #[generate(chance = 0.1)]
    offers_deflate: bool,
    hello: Hello,
}

#[derive(Generate)]
pub(super) struct ServerHello {
    /// One of the client's.
    suite: Index,
    hello: Hello,
    #[generate(len = 0..=2)]
    rest: Vec<Further>,
}

#[derive(Generate)]
struct Suite(#[generate(with = |source| *source.pick(SUITES))] u16);

#[derive(Generate)]
struct Hello {
    #[generate(range = 0x0301..=0x0303)]
    version: u16,
    random: Fill,
    has_session: bool,
    /// Only the first of each type is written.
    #[generate(mean = 4)]
    extensions: Vec<(Extension, Flaw)>,
    /// The most bytes in a record.
    #[generate(chance = 0.15, range = 16..=128)]
    record_size: Option<usize>,
    /// Of the message, and of the records.
    flaws: (Flaw, Flaw),
}

#[derive(Generate)]
enum Extension {
    #[generate(weight = 2)]
    ServerName(Host),
    FragmentLen(#[generate(range = 1..=4)] u8),
    StatusRequest,
    Groups(#[generate(len = 1..=3, range = 23..=30)] Vec<u16>),
    PointFormats,
    SignatureScheme(#[generate(with = |source| *source.pick(SCHEMES))] u16),
    Heartbeat,
    Protocols(Protocol, Option<Protocol>),
    Padding(u8),
    /// Timestamps, encrypt-then-MAC, the extended secret, a ticket, early data, or late
    /// authentication.
    Empty(#[generate(with = |source| *source.pick(&[18, 22, 23, 35, 42, 49]))] u16),
    RecordSizeLimit(u16),
    Versions,
    KeyExchangeModes,
    KeyShare(Fill),
    Renegotiation,
    #[generate(lie, weight = 2)]
    Any(#[generate(range = 0..=60)] u16, Blob),
}

#[derive(Generate)]
enum Further {
    HelloDone,
    ChangeCipherSpec,
    Alert { is_fatal: bool, description: u8 },
    Data(Blob),
}

fn record(out: &mut Record, kind: u8, version: u16, contents: &[u8]) {
    out.u8(kind).u16(version).u16(contents.len()).put(contents);
}

impl ClientHello {
    pub fn encode(&self, out: &mut Record) {
        self.hello.encode(out, false, &|out| {
            out.measured(2, |out| self.suites.iter().for_each(|suite| _ = out.u16(suite.0)));
            out.measured(1, |out| out.put(if self.offers_deflate { &[1, 0][..] } else { &[0] }));
        });
    }
}

impl ServerHello {
    pub fn encode(&self, out: &mut Record, client: &ClientHello) {
        let at = self.suite.of(client.suites.len(), 16);
        let suite = client.suites.get(at as usize).map_or(at as u16, |suite| suite.0);
        self.hello.encode(out, true, &|out| _ = out.u16(suite).u8(0));
        let version = self.hello.version;
        for further in &self.rest {
            match *further {
                Further::HelloDone => record(out, HANDSHAKE, version, &[14, 0, 0, 0]),
                Further::ChangeCipherSpec => record(out, CHANGE_CIPHER_SPEC, version, &[1]),
                Further::Alert { is_fatal, description } => {
                    record(out, ALERT, version, &[1 + u8::from(is_fatal), description]);
                }
                Further::Data(data) => record(out, APPLICATION_DATA, version, &data.bytes()),
            }
        }
    }
}

impl Hello {
    /// `choices` writes the suites and the methods of compression.
    fn encode(&self, out: &mut Record, is_server: bool, choices: &dyn Fn(&mut Record)) {
        let (mut message, random) = (out.sibling(), self.random.bytes(32));
        message.flawed(self.flaws.0, |out| {
            out.u8(1 + u8::from(is_server)).measured(3, |out| {
                let session = if self.has_session { &random[..] } else { &[] };
                choices(out.u16(self.version).bytes(&random).u8(session.len()).bytes(session));
                if !self.extensions.is_empty() {
                    out.measured(2, |out| self.extensions(out, is_server));
                }
            });
        });
        out.flawed(self.flaws.1, |out| {
            let pieces = message.chunks(self.record_size.unwrap_or(1 << 14));
            pieces.for_each(|piece| record(out, HANDSHAKE, self.version, piece));
        });
    }

    fn extensions(&self, out: &mut Record, is_server: bool) {
        for (at, (extension, flaw)) in self.extensions.iter().enumerate() {
            if self.extensions[..at].iter().all(|(earlier, _)| earlier.kind() != extension.kind()) {
                out.flawed(*flaw, |out| {
                    _ = out
                        .u16(extension.kind())
                        .measured(2, |out| extension.encode(out, is_server))
                });
            }
        }
    }
}

impl Extension {
    fn kind(&self) -> u16 {
        match self {
            Self::ServerName(_) => 0,
            Self::FragmentLen(_) => 1,
            Self::StatusRequest => 5,
            Self::Groups(_) => 10,
            Self::PointFormats => 11,
            Self::SignatureScheme(_) => 13,
            Self::Heartbeat => 15,
            Self::Protocols(..) => 16,
            Self::Padding(_) => 21,
            Self::RecordSizeLimit(_) => 28,
            Self::Versions => 43,
            Self::KeyExchangeModes => 45,
            Self::KeyShare(_) => 51,
            Self::Renegotiation => 0xff01,
            Self::Empty(kind) | Self::Any(kind, _) => *kind,
        }
    }

    fn encode(&self, out: &mut Record, is_server: bool) {
        match self {
            Self::ServerName(_) | Self::StatusRequest if is_server => out,
            Self::ServerName(host) => {
                out.measured(2, |out| _ = out.u8(0).measured(2, |out| write!(out, "{host}")))
            }
            Self::FragmentLen(code) => out.u8(*code),
            Self::StatusRequest => out.u8(1).u16(0).u16(0),
            Self::Groups(groups) => {
                groups.iter().copied().fold(out.u16(2 * groups.len()), Record::u16)
            }
            Self::PointFormats => out.u8(1).u8(0),
            Self::SignatureScheme(scheme) => out.u16(2).u16(*scheme),
            Self::Heartbeat => out.u8(1),
            Self::Protocols(first, second) => out.measured(2, |out| {
                let names = [*first].into_iter().chain(second.filter(|_| !is_server));
                names.for_each(|name| out.u8(name.0.len()).put(name.0));
            }),
            Self::Padding(len) => out.bytes(vec![0; usize::from(*len)]),
            Self::Empty(_) => out,
            Self::RecordSizeLimit(limit) => out.u16(*limit),
            Self::Versions if is_server => out.u16(TLS_1_3),
            Self::Versions => out.u8(4).u16(TLS_1_3).u16(TLS_1_3 - 1),
            Self::KeyExchangeModes => out.u8(1).u8(1),
            Self::KeyShare(key) if is_server => out.u16(X25519).u16(32).bytes(key.bytes(32)),
            Self::KeyShare(key) => out.u16(36).u16(X25519).u16(32).bytes(key.bytes(32)),
            Self::Renegotiation => out.u8(0),
            Self::Any(_, data) => out.bytes(data.bytes()),
        };
    }
}
