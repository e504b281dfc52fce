//! Distinguished names (§4.1.2.4) and general names (§4.2.1.6).
//!
//! Each host ends in `.invalid`, and each address is in a range that is kept for documentation.

use std::fmt;

use quickfuzz_generate::Generate;

use crate::parts::{Blob, Word};
use crate::pki::asn1::number::Oid;
use crate::pki::asn1::text::{DirectoryString, Text};
use crate::pki::tlv::{self, Flaw, Tlv, tag};

/// The last arcs of X.520's attributes that take any directory string, but for the common name.
const TEXT_ATTRIBUTES: &[u8] = &[10, 10, 11, 7, 8, 4, 9, 12, 13, 15, 17, 41, 42, 43, 44, 65, 97];

#[derive(Generate)]
pub(crate) struct Name {
    #[generate(len = 1..=3)]
    parts: Vec<RelativeName>,
    flaw: Flaw,
}

#[derive(Generate)]
pub(crate) struct RelativeName {
    first: Attribute,
    #[generate(chance = 0.1)]
    second: Option<Attribute>,
}

#[derive(Generate)]
enum Attribute {
    #[generate(weight = 2)]
    CommonName(DirectoryString),
    HostName(Host),
    #[generate(weight = 3)]
    Text(#[generate(with = |source| *source.pick(TEXT_ATTRIBUTES))] u8, DirectoryString),
    Country(#[generate(range = b'A'..=b'Z')] [u8; 2]),
    SerialNumber(u32),
    Email(Word, Host),
    DomainComponent(Word),
    #[generate(weight = 0.3)]
    UniqueIdentifier(Blob),
    #[generate(weight = 0.5)]
    Other(u32, DirectoryString),
    /// A type of string that the attribute does not take.
    #[generate(lie)]
    Mistyped(Text),
}

#[derive(Generate)]
pub(crate) enum Host {
    #[generate(weight = 3)]
    Plain(Word),
    Subdomain(Word, Word),
    Wildcard(Word),
    Punycode(Word),
    #[generate(lie)]
    Malformed(
        #[generate(with = |s| *s.pick(&["", ".a", "a..b", "*.*", "a*b", "xn--", "a.invalid\0b", "é"]))]
         &'static str,
    ),
    #[generate(extreme)]
    Long(#[generate(range = 60..=5000)] usize),
}

#[derive(Generate)]
pub(crate) struct Uri {
    #[generate(with = |source| *source.pick(&["http://", "https://", "ldap://", "ftp://user@"]))]
    start: &'static str,
    host: Host,
    #[generate(chance = 0.2)]
    port: Option<u16>,
    path: Word,
}

#[derive(Generate)]
pub(crate) enum GeneralName {
    #[generate(weight = 0.7)]
    Other(OtherName),
    Email(Word, Host),
    #[generate(weight = 4)]
    Dns(Host),
    #[generate(weight = 0.2)]
    X400(Word),
    #[generate(weight = 0.3)]
    Directory(Name),
    #[generate(weight = 0.2)]
    EdiParty(Option<DirectoryString>, DirectoryString),
    Uri(Uri),
    Ipv4(u8),
    Ipv6(u8),
    #[generate(weight = 0.5)]
    Registered(Oid),
    #[generate(lie, weight = 0.5)]
    OddAddress(#[generate(range = 0..=33)] usize),
}

#[derive(Generate)]
pub(crate) enum OtherName {
    /// Microsoft's user principal name.
    Principal(Word, Host),
    /// RFC 8398.
    Utf8Mailbox(Word, Host),
    /// RFC 6120.
    Xmpp(Word, Host),
    /// RFC 4985.
    Service(Word, Host),
    /// RFC 4108.
    #[generate(weight = 2)]
    HardwareModule(Oid, Blob, Flaw),
}

impl Name {
    pub fn tlv(&self) -> Tlv {
        self.flaw.apply(tlv::sequence(self.parts.iter().map(RelativeName::tlv)))
    }
}

impl RelativeName {
    pub fn tlv(&self) -> Tlv {
        tlv::set([&self.first].into_iter().chain(&self.second).map(Attribute::tlv))
    }
}

impl Attribute {
    fn tlv(&self) -> Tlv {
        let x520 = |arc: u8| tlv::oid(&format!("2.5.4.{arc}"));
        let printable = |text: &[u8]| tlv::primitive(tag::PRINTABLE_STRING, text);
        tlv::sequence(match self {
            Self::CommonName(text) => [x520(3), text.tlv()],
            Self::HostName(host) => [x520(3), tlv::utf8(host.to_string())],
            Self::Text(arc, text) => [x520(*arc), text.tlv()],
            Self::Country(code) => [x520(6), printable(code)],
            Self::SerialNumber(number) => [x520(5), printable(number.to_string().as_bytes())],
            Self::Email(user, host) => {
                [tlv::oid("1.2.840.113549.1.9.1"), tlv::ia5(format!("{user}@{host}"))]
            }
            Self::DomainComponent(label) => {
                [tlv::oid("0.9.2342.19200300.100.1.25"), tlv::ia5(label)]
            }
            Self::UniqueIdentifier(bits) => [x520(45), tlv::bits(&bits.bytes(), 0)],
            Self::Other(arc, text) => [tlv::oid(&format!("2.999.{arc}")), text.tlv()],
            Self::Mistyped(text) => [x520(6), text.tlv()],
        })
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(label) => write!(f, "{label}"),
            Self::Subdomain(inner, outer) => write!(f, "{inner}.{outer}"),
            Self::Wildcard(label) => write!(f, "*.{label}"),
            Self::Punycode(label) => write!(f, "xn--{label}-9ra"),
            Self::Malformed(labels) => f.write_str(labels),
            Self::Long(len) => f.write_str(&"a".repeat(*len)),
        }?;
        f.write_str(".invalid")
    }
}

impl Uri {
    pub fn tlv(&self) -> Tlv {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        tlv::ia5(format!("{}{}{port}/{}", self.start, self.host, self.path))
    }
}

pub(crate) fn general_names(names: &[GeneralName]) -> Tlv {
    tlv::sequence(names.iter().map(GeneralName::tlv))
}

pub(super) fn ipv4(last: u8) -> Vec<u8> {
    vec![192, 0, 2, last]
}

pub(super) fn ipv6(last: u8) -> Vec<u8> {
    [&[0x20, 0x01, 0x0d, 0xb8][..], &[0; 11], &[last]].concat()
}

impl GeneralName {
    pub fn tlv(&self) -> Tlv {
        match self {
            Self::Other(name) => name.tlv().implicit(0),
            Self::Email(user, host) => tlv::ia5(format!("{user}@{host}")).implicit(1),
            Self::Dns(host) => tlv::ia5(host.to_string()).implicit(2),
            Self::X400(organization) => {
                tlv::sequence([tlv::sequence([tlv::ia5(organization).implicit(3)])]).implicit(3)
            }
            Self::Directory(name) => name.tlv().explicit(4),
            Self::EdiParty(assigner, party) => {
                let assigner = assigner.as_ref().map(|name| name.tlv().explicit(0));
                tlv::present([assigner, Some(party.tlv().explicit(1))]).implicit(5)
            }
            Self::Uri(uri) => uri.tlv().implicit(6),
            Self::Ipv4(last) => tlv::octets(ipv4(*last)).implicit(7),
            Self::Ipv6(last) => tlv::octets(ipv6(*last)).implicit(7),
            Self::OddAddress(len) => {
                tlv::octets(&if *len < 16 { ipv4(1) } else { ipv6(1) }.repeat(4)[..*len])
                    .implicit(7)
            }
            Self::Registered(oid) => oid.tlv().implicit(8),
        }
    }

    /// As the base of a name constraint, where an address has a mask (§4.2.1.10).
    pub fn subtree(&self) -> Tlv {
        let masked = |mut address: Vec<u8>| {
            address.extend(vec![0xff; address.len() - 1]);
            tlv::octets([address, vec![0]].concat()).implicit(7)
        };
        match self {
            Self::Ipv4(_) => masked(ipv4(0)),
            Self::Ipv6(_) => masked(ipv6(0)),
            Self::Uri(uri) => tlv::ia5(format!(".{}", uri.host)).implicit(6),
            _ => self.tlv(),
        }
    }
}

impl OtherName {
    fn tlv(&self) -> Tlv {
        let mailbox = |user: &str, host| tlv::utf8(format!("{user}@{host}"));
        let (oid, value) = match self {
            Self::Principal(user, host) => ("1.3.6.1.4.1.311.20.2.3", mailbox(user, host)),
            Self::Utf8Mailbox(user, host) => {
                ("1.3.6.1.5.5.7.8.9", mailbox(&format!("é{user}"), host))
            }
            Self::Xmpp(user, host) => ("1.3.6.1.5.5.7.8.5", mailbox(user, host)),
            Self::Service(name, host) => ("1.3.6.1.5.5.7.8.7", tlv::ia5(format!("_{name}.{host}"))),
            Self::HardwareModule(kind, serial, flaw) => {
                let module = tlv::sequence([kind.tlv(), tlv::octets(serial.bytes())]);
                ("1.3.6.1.5.5.7.8.4", flaw.apply(module))
            }
        };
        tlv::sequence([tlv::oid(oid), value.explicit(0)])
    }
}
