//! DHCP (RFC 2131) and its options (RFC 2132).

use quickfuzz_generate::Generate;

use super::{Host, Station};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Part, Word};

const COOKIE: u32 = 0x6382_5363;
const END: u8 = 255;

/// The codes of the options of each type.
const ADDRESS: &[u8] = &[16, 28, 32, 50, 54, 118];
const ADDRESSES: &[u8] = &[3, 4, 5, 6, 7, 9, 41, 42, 44, 45, 48, 69, 150];
const TEXTS: &[u8] = &[12, 14, 17, 18, 40, 47, 56, 60, 67];
const HOSTS: &[u8] = &[15, 64, 66];
const TIMES: &[u8] = &[2, 24, 35, 38, 51, 58, 59];
const SIZES: &[u8] = &[13, 22, 25, 26, 57, 93];
const SWITCHES: &[u8] = &[19, 20, 23, 27, 29, 30, 31, 34, 36, 37, 39, 46, 116];

#[derive(Generate)]
pub(super) struct Dhcp {
    pub is_reply: bool,
    /// Without it, this is BOOTP.
    #[generate(chance = 0.9, range = 1..=8)]
    kind: Option<u8>,
    transaction: u32,
    seconds: u16,
    is_broadcast: bool,
    relay: Option<Station>,
    #[generate(chance = 0.3)]
    server: Option<Host>,
    file: File,
    options: Vec<(DhcpOption, Flaw)>,
    end: Part,
    flaw: Flaw,
}

#[derive(Generate)]
enum File {
    #[generate(weight = 2)]
    None,
    Name(Word),
    /// The field holds an option.
    Overloaded(DhcpOption),
}

#[derive(Generate)]
enum DhcpOption {
    Pad,
    Mask(#[generate(range = 0..32)] u32),
    Address(#[generate(with = |source| *source.pick(ADDRESS))] u8, Station),
    Addresses(#[generate(with = |source| *source.pick(ADDRESSES))] u8, [Station; 2]),
    Text(#[generate(with = |source| *source.pick(TEXTS))] u8, Word),
    Host(#[generate(with = |source| *source.pick(HOSTS))] u8, Host),
    Time(#[generate(with = |source| *source.pick(TIMES))] u8, u32),
    Size(#[generate(with = |source| *source.pick(SIZES))] u8, u16),
    Switch(#[generate(with = |source| *source.pick(SWITCHES))] u8, bool),
    Requests(#[generate(len = 1..=6, range = 1..=254)] Vec<u8>),
    StaticRoute([Station; 2]),
    ClientId(Station),
    UserClass(Word),
    /// RFC 4702.
    FullName(#[generate(range = 0..4)] u8, Host),
    /// One suboption (RFC 3046).
    Agent(#[generate(range = 1..=6)] u8, Word),
    /// RFC 3397.
    SearchList(Host),
    /// RFC 3442.
    ClasslessRoute(#[generate(range = 24..=32)] usize, Station),
    #[generate(lie, weight = 2)]
    Any(#[generate(range = 1..=254)] u8, Blob),
}

impl Dhcp {
    pub fn encode(&self, out: &mut Record, [client, server]: [Station; 2]) {
        let given = |station: Station| if self.is_reply { station.ipv4() } else { [0; 4] };
        out.flawed(self.flaw, |out| {
            out.u8(1 + u8::from(self.is_reply)).u8(1).u8(6).u8(self.relay.is_some());
            out.u32(self.transaction).u16(self.seconds).u16(u16::from(self.is_broadcast) << 15);
            out.bytes([0; 4]).bytes(given(client)).bytes(given(server));
            out.put(self.relay.map_or([0; 4], Station::ipv4));
            fixed(out, 16, |out| out.put(client.mac()));
            fixed(out, 64, |out| self.server.iter().for_each(|host| write!(out, "{host}")));
            fixed(out, 128, |out| match &self.file {
                File::None => {}
                File::Name(name) => out.put(name),
                File::Overloaded(option) => {
                    option.encode(out);
                    out.u8(END);
                }
            });
            out.u32(COOKIE);
            if let Some(kind) = self.kind {
                out.u8(53).u8(1).u8(kind);
            }
            if let File::Overloaded(_) = self.file {
                out.u8(52).u8(1).u8(1);
            }
            self.options
                .iter()
                .for_each(|(option, flaw)| out.flawed(*flaw, |out| option.encode(out)));
            self.end.write(out, |out| out.push(END));
        });
    }
}

fn fixed(out: &mut Record, len: usize, write: impl FnOnce(&mut Record)) {
    let end = out.len() + len;
    write(out);
    out.resize(end, 0);
}

impl DhcpOption {
    fn encode(&self, out: &mut Record) {
        let pair = |stations: [Station; 2]| stations.map(Station::ipv4).concat();
        let mut option =
            |code: u8, write: &dyn Fn(&mut Record)| _ = out.u8(code).measured(1, write);
        match *self {
            Self::Pad => out.push(0),
            Self::Mask(host_bits) => option(1, &|out| _ = out.u32(u32::MAX << host_bits)),
            Self::Address(code, station) => option(code, &|out| out.put(station.ipv4())),
            Self::Addresses(code, stations) => option(code, &|out| out.put(pair(stations))),
            Self::Text(code, ref text) => option(code, &|out| out.put(text)),
            Self::Host(code, ref host) => option(code, &|out| write!(out, "{host}")),
            Self::Time(code, seconds) => option(code, &|out| _ = out.u32(seconds)),
            Self::Size(code, size) => option(code, &|out| _ = out.u16(size)),
            Self::Switch(code, is_on) => option(code, &|out| _ = out.u8(is_on)),
            Self::Requests(ref codes) => option(55, &|out| out.put(codes)),
            Self::StaticRoute(stations) => option(33, &|out| out.put(pair(stations))),
            Self::ClientId(station) => option(61, &|out| out.u8(1).put(station.mac())),
            Self::UserClass(ref class) => option(77, &|out| out.u8(class.len()).put(class)),
            Self::FullName(flags, ref host) => {
                option(81, &|out| write!(out.u8(flags).u16(0), "{host}"))
            }
            Self::Agent(code, ref id) => option(82, &|out| out.u8(code).u8(id.len()).put(id)),
            Self::SearchList(ref host) => option(119, &|out| host.labels(out)),
            Self::ClasslessRoute(bits, router) => option(121, &|out| {
                out.u8(bits).bytes(&Station(0).ipv4()[..bits.div_ceil(8)]).put(router.ipv4());
            }),
            Self::Any(code, data) => option(code, &|out| out.put(data.bytes())),
        }
    }
}
