//! Messages of the DNS (RFC 1035), with EDNS (RFC 6891) and the records of DNSSEC (RFC 4034).

use quickfuzz_generate::Generate;

use super::{Host, Station};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Index, Times, Word};

const POINTER: usize = 0xc000;
const FARTHEST: usize = 0x3fff;
const INTERNET: u16 = 1;

/// Types of records, the two transfers of a zone, and any type.
const QUESTIONS: &[u16] = &[1, 2, 5, 6, 12, 15, 16, 28, 33, 48, 65, 251, 252, 255];

#[derive(Generate)]
pub(super) struct Dns {
    id: u16,
    /// A query, its inverse, a status, a notification or an update.
    #[generate(with = |source| *source.pick(&[0, 0, 0, 0, 1, 2, 4, 5]))]
    opcode: u16,
    /// From authoritative to checking disabled.
    #[generate(range = 0..128)]
    flags: u16,
    #[generate(len = 1..=2)]
    questions: Vec<Question>,
    #[generate(chance = 0.7)]
    response: Option<Response>,
    #[generate(chance = 0.4)]
    extension: Option<Edns>,
    flaw: Flaw,
}

#[derive(Generate)]
struct Question {
    name: Name,
    #[generate(with = |source| *source.pick(QUESTIONS))]
    kind: u16,
    /// Internet, Chaos, any, or Internet with a wish for a unicast answer.
    #[generate(with = |source| *source.pick(&[1, 1, 1, 3, 255, 0x8001]))]
    class: u16,
}

#[derive(Generate)]
struct Response {
    #[generate(chance = 0.3, range = 1..=10)]
    error: Option<u16>,
    answers: Vec<Resource>,
    #[generate(len = 0..=1)]
    authorities: Vec<Resource>,
    #[generate(len = 0..=1)]
    additions: Vec<Resource>,
}

#[derive(Generate)]
struct Resource {
    name: Name,
    lifetime: u32,
    data: Data,
    flaw: Flaw,
}

#[derive(Generate)]
enum Name {
    Whole(Host),
    /// A pointer to an earlier name, after a label or none.
    #[generate(weight = 2)]
    Compressed(Option<Word>, Index),
    #[generate(weight = 0.3)]
    Root,
    /// A label, and a pointer to that label.
    #[generate(lie)]
    Cyclic(Option<Word>),
    /// So many labels.
    #[generate(lie, weight = 0.5)]
    Long(Times),
    /// A label of so many bits (RFC 2673).
    #[generate(exotic)]
    Bits(u8),
}

#[derive(Generate)]
enum Data {
    Ipv4(Station),
    Ipv6(Station),
    /// A name server, a canonical name, a pointer or a delegation.
    Name(#[generate(with = |source| *source.pick(&[2, 5, 12, 39]))] u16, Name),
    Authority([Name; 2], [u32; 5]),
    Mail(u16, Name),
    Text(#[generate(len = 1..=3)] Vec<Word>),
    Service([u16; 3], Host),
    Signature {
        key: u16,
        times: [u32; 2],
        signer: Host,
        signature: Blob,
    },
    /// With the first byte of the bitmap of types.
    NextSecure(Host, u8),
    Key(u16, Blob),
    /// With its port.
    Https(Host, u16),
    Uri([u16; 2], Host),
    Issuer(Host),
    #[generate(lie, weight = 2)]
    Any(#[generate(range = 0..=260)] u16, Blob),
}

#[derive(Generate)]
struct Edns {
    payload_size: u16,
    wants_signatures: bool,
    #[generate(len = 0..=3)]
    options: Vec<EdnsOption>,
}

#[derive(Generate)]
enum EdnsOption {
    ServerId(Word),
    /// Those of signatures, of digests, or of NSEC3.
    Algorithms(#[generate(range = 5..=7)] u16, #[generate(range = 1..=16)] [u8; 2]),
    Subnet {
        is_ipv6: bool,
    },
    Expire(u32),
    Cookie(u64, Option<u64>),
    Keepalive(u16),
    Padding(u8),
    Chain(Host),
    KeyTag(u16),
    Error(u8, Word),
}

/// Where a message and the names in it begin.
struct Names {
    start: usize,
    offsets: Vec<usize>,
}

impl Dns {
    pub fn is_response(&self) -> bool {
        self.response.is_some()
    }

    pub fn encode(&self, out: &mut Record) {
        let names = &mut Names { start: out.len(), offsets: Vec::new() };
        let response = self.response.as_ref();
        let sections =
            response.map_or([&[][..]; 3], |it| [&it.answers, &it.authorities, &it.additions]);
        let outcome = response.map_or(0, |it| 1 << 15 | it.error.unwrap_or(0));
        out.flawed(self.flaw, |out| {
            out.u16(self.id)
                .u16(outcome | self.opcode << 11 | self.flags << 4)
                .u16(self.questions.len());
            out.u16(sections[0].len()).u16(sections[1].len());
            out.u16(sections[2].len() + usize::from(self.extension.is_some()));
            for question in &self.questions {
                names.write(out, &question.name).u16(question.kind).u16(question.class);
            }
            sections
                .into_iter()
                .flatten()
                .for_each(|it| out.flawed(it.flaw, |out| it.encode(out, names)));
            self.extension.iter().for_each(|extension| extension.encode(out));
        });
    }
}

impl Names {
    fn write<'a>(&mut self, out: &'a mut Record, name: &Name) -> &'a mut Record {
        let own = out.len() - self.start;
        match name {
            Name::Whole(host) => host.labels(out),
            Name::Compressed(label, earlier) => {
                label.iter().for_each(|label| out.u8(label.len()).put(label));
                match (earlier, earlier.of(self.offsets.len(), 14) as usize) {
                    (Index::Within(_), _) if self.offsets.is_empty() => {
                        Host(Vec::new()).labels(out)
                    }
                    (_, at) => _ = out.u16(POINTER | self.offsets.get(at).unwrap_or(&at)),
                }
            }
            Name::Root => return out.u8(0),
            Name::Cyclic(label) => {
                label.iter().for_each(|label| out.u8(label.len()).put(label));
                out.u16(POINTER | own);
            }
            Name::Long(labels) => {
                out.many(*labels, |out| out.put(b"\x01a"));
                Host(Vec::new()).labels(out);
            }
            Name::Bits(bits) => {
                out.u8(0x41).u8(*bits).put(vec![0xa5; usize::from(bits.wrapping_sub(1)) / 8 + 1]);
                Host(Vec::new()).labels(out);
            }
        }
        self.offsets.extend((own <= FARTHEST).then_some(own));
        out
    }
}

impl Resource {
    fn encode(&self, out: &mut Record, names: &mut Names) {
        names.write(out, &self.name).u16(self.data.kind()).u16(INTERNET).u32(self.lifetime);
        out.measured(2, |out| match &self.data {
            Data::Ipv4(station) => out.put(station.ipv4()),
            Data::Ipv6(station) => out.put(station.ipv6()),
            Data::Name(_, name) => _ = names.write(out, name),
            Data::Authority(pair, numbers) => {
                for name in pair {
                    names.write(out, name);
                }
                for &number in numbers {
                    out.u32(number);
                }
            }
            Data::Mail(preference, name) => _ = names.write(out.u16(*preference), name),
            Data::Text(texts) => texts.iter().for_each(|text| out.u8(text.len()).put(text)),
            Data::Service(numbers, host) => {
                host.labels(numbers.iter().copied().fold(out, Record::u16))
            }
            Data::Signature { key, times: [end, start], signer, signature } => {
                signer.labels(
                    out.u16(1).u8(13).u8(2).u32(self.lifetime).u32(*end).u32(*start).u16(*key),
                );
                out.put(signature.bytes());
            }
            Data::NextSecure(host, types) => {
                host.labels(out);
                out.u8(0).u8(1).u8(types | 1);
            }
            Data::Key(flags, key) => out.u16(*flags).u8(3).u8(13).put(key.bytes()),
            Data::Https(host, port) => {
                host.labels(out.u16(1));
                out.u16(1).u16(3).u8(2).bytes("h2").u16(3).u16(2).u16(*port);
            }
            Data::Uri([priority, weight], host) => {
                write!(out.u16(*priority).u16(*weight), "https://{host}/")
            }
            Data::Issuer(host) => write!(out.u8(0).u8(5), "issue{host}"),
            Data::Any(_, data) => out.put(data.bytes()),
        });
    }
}

impl Data {
    fn kind(&self) -> u16 {
        match self {
            Self::Ipv4(_) => 1,
            Self::Authority(..) => 6,
            Self::Mail(..) => 15,
            Self::Text(_) => 16,
            Self::Ipv6(_) => 28,
            Self::Service(..) => 33,
            Self::Signature { .. } => 46,
            Self::NextSecure(..) => 47,
            Self::Key(..) => 48,
            Self::Https(..) => 65,
            Self::Uri(..) => 256,
            Self::Issuer(_) => 257,
            Self::Name(kind, _) | Self::Any(kind, _) => *kind,
        }
    }
}

impl Edns {
    fn encode(&self, out: &mut Record) {
        out.u8(0).u16(41).u16(self.payload_size).u16(0).u16(u16::from(self.wants_signatures) << 15);
        out.measured(2, |out| self.options.iter().for_each(|option| option.encode(out)));
    }
}

impl EdnsOption {
    fn encode(&self, out: &mut Record) {
        match *self {
            Self::ServerId(ref id) => out.u16(3).u16(id.len()).bytes(id),
            Self::Algorithms(code, algorithms) => out.u16(code).u16(2).bytes(algorithms),
            Self::Subnet { is_ipv6: false } => {
                out.u16(8).u16(7).u16(1).u8(24).u8(0).bytes(&Station(0).ipv4()[..3])
            }
            Self::Subnet { is_ipv6: true } => {
                out.u16(8).u16(8).u16(2).u8(32).u8(0).bytes(&Station(0).ipv6()[..4])
            }
            Self::Expire(seconds) => out.u16(9).u16(4).u32(seconds),
            Self::Cookie(client, None) => out.u16(10).u16(8).u64(client),
            Self::Cookie(client, Some(server)) => out.u16(10).u16(16).u64(client).u64(server),
            Self::Keepalive(timeout) => out.u16(11).u16(2).u16(timeout),
            Self::Padding(len) => out.u16(12).u16(len).bytes(vec![0; len.into()]),
            Self::Chain(ref host) => out.u16(13).measured(2, |out| host.labels(out)),
            Self::KeyTag(tag) => out.u16(14).u16(2).u16(tag),
            Self::Error(code, ref text) => out.u16(15).u16(2 + text.len()).u16(code).bytes(text),
        };
    }
}
