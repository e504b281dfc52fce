//! ASN.1 values of any type, in BER or DER. Section numbers are those of X.690.

pub(super) mod number;
pub(super) mod text;
pub(super) mod time;

use quickfuzz_generate::Generate;

use self::number::{Integer, Oid, Real};
use self::text::Text;
use self::time::{IsoTime, Time};
use super::tlv::{self, Ber, Excess, Fault, Tlv, tag};
use crate::parts::{Blob, Ending, Number, Word};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Asn1>("asn1", "ASN.1 values in BER or DER")
    .with_family("pki")
    .with_extension("ber")
    .with_aliases(&["asn.1", "ber"]);

#[derive(Generate)]
struct Asn1 {
    rules: Rules,
    root: Root,
    ending: Ending,
}

#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum Rules {
    Der,
    Ber,
}

#[derive(Generate)]
enum Root {
    #[generate(weight = 8)]
    Sequence(#[generate(len = 1.., weight = 4)] Vec<Value>, Encoding),
    /// One after another, as in a stream of messages.
    Values(#[generate(len = 1..)] Vec<Value>),
}

#[derive(Generate)]
pub(super) struct Value {
    #[generate(chance = 0.2)]
    tag: Option<Tag>,
    kind: Kind,
    encoding: Encoding,
}

#[derive(Generate)]
struct Encoding {
    /// It has no effect under DER.
    #[generate(chance = 0.4)]
    ber: Option<Ber>,
    #[generate(lie, weight = 8)]
    fault: Option<Fault>,
    #[generate(extreme, weight = 2)]
    excess: Option<Excess>,
}

/// §8.14.
#[derive(Generate)]
struct Tag {
    class: Class,
    number: TagNumber,
    explicit: bool,
}

#[derive(Generate)]
enum Class {
    #[generate(weight = 3)]
    Context,
    Application,
    Private,
}

#[derive(Generate)]
enum TagNumber {
    #[generate(weight = 4)]
    Short(#[generate(range = 0..=30)] u32),
    /// Of up to so many bits (§8.1.2.4).
    Long(#[generate(range = 5..=28)] u32, u8),
}

#[derive(Generate)]
enum Kind {
    /// Any byte but zero is true in BER (§8.2.2).
    Boolean(Option<u8>),
    #[generate(weight = 2)]
    Integer(Integer),
    Enumerated(Integer),
    Real(Real),
    BitString {
        bits: Blob,
        unused: Number<0, 7>,
    },
    NamedBits(u16),
    OctetString(Blob),
    Null,
    #[generate(weight = 2)]
    Oid(Oid),
    RelativeOid(#[generate(len = 1..=4)] Vec<u32>),
    Iri {
        relative: bool,
        label: Word,
    },
    #[generate(weight = 2)]
    Text(Text),
    Time(Time),
    IsoTime(IsoTime),
    #[generate(weight = 2)]
    Sequence(#[generate(mean = 2)] Vec<Value>),
    Set(#[generate(mean = 2)] Vec<Value>),
    /// A string that holds another value's encoding.
    Encapsulated {
        in_bits: bool,
        value: Box<Value>,
    },
    /// §8.18.
    #[generate(weight = 0.3)]
    External {
        syntax: Oid,
        context: Option<u8>,
        descriptor: Option<Word>,
        data: Blob,
    },
    /// §8.17, and §8.24 for characters.
    #[generate(weight = 0.3)]
    EmbeddedPdv {
        of_characters: bool,
        syntax: Option<Oid>,
        data: Blob,
    },
    /// Where no indefinite length has to end.
    #[generate(lie)]
    EndOfContents,
}

impl Encode for Asn1 {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| match &self.root {
            Root::Sequence(values, encoding) => {
                let sequence = tlv::sequence(values.iter().map(|value| value.tlv(self.rules)));
                encoding.apply(sequence, self.rules).write(out);
            }
            Root::Values(values) => values.iter().for_each(|it| it.tlv(self.rules).write(out)),
        });
    }
}

impl Encoding {
    fn apply(&self, mut tlv: Tlv, rules: Rules) -> Tlv {
        tlv.ber = self.ber.filter(|_| rules == Rules::Ber);
        (tlv.fault, tlv.excess) = (self.fault, self.excess);
        tlv
    }
}

impl Value {
    pub fn tlv(&self, rules: Rules) -> Tlv {
        let mut tlv = self.kind.tlv(rules);
        if let Some(Tag { class, number, explicit }) = &self.tag {
            let class = match class {
                Class::Context => tag::CONTEXT,
                Class::Application => tag::APPLICATION,
                Class::Private => tag::PRIVATE,
            };
            let number = match *number {
                TagNumber::Short(number) => number,
                TagNumber::Long(bits, above) => (1 << bits) - 1 + u32::from(above),
            };
            tlv = if *explicit { tlv::sequence([tlv]) } else { tlv }.with_tag(class, number);
        }
        self.encoding.apply(tlv, rules)
    }
}

impl Kind {
    fn tlv(&self, rules: Rules) -> Tlv {
        let universal = |tlv: Tlv, number| tlv.with_tag(tag::UNIVERSAL, number);
        match self {
            Self::Boolean(Some(byte)) if rules == Rules::Ber => {
                tlv::primitive(tag::BOOLEAN, [*byte])
            }
            Self::Boolean(byte) => tlv::boolean(byte.is_some()),
            Self::Integer(integer) => integer.tlv(),
            Self::Enumerated(integer) => universal(integer.tlv(), tag::ENUMERATED),
            Self::Real(real) => real.tlv(rules),
            Self::BitString { bits, unused } => tlv::bits(&bits.bytes(), unused.u8()),
            Self::NamedBits(flags) => tlv::named_bits(*flags),
            Self::OctetString(bytes) => tlv::octets(bytes.bytes()),
            Self::Null => tlv::null(),
            Self::Oid(oid) => oid.tlv(),
            Self::RelativeOid(arcs) => {
                let bytes: Vec<_> = arcs.iter().flat_map(|&arc| tlv::base128(arc.into())).collect();
                tlv::primitive(tag::RELATIVE_OID, bytes)
            }
            Self::Iri { relative: true, label } => tlv::primitive(tag::RELATIVE_OID_IRI, label),
            Self::Iri { label, .. } => tlv::primitive(tag::OID_IRI, format!("/Example/{label}")),
            Self::Text(text) => text.tlv(),
            Self::Time(time) => time.tlv(rules),
            Self::IsoTime(time) => time.tlv(),
            Self::Sequence(values) => tlv::sequence(values.iter().map(|value| value.tlv(rules))),
            Self::Set(values) => tlv::set(values.iter().map(|value| value.tlv(rules))),
            Self::Encapsulated { in_bits: true, value } => value.tlv(rules).in_bits(),
            Self::Encapsulated { value, .. } => value.tlv(rules).in_octets(),
            Self::External { syntax, context, descriptor, data } => {
                let descriptor =
                    descriptor.as_ref().map(|text| tlv::primitive(tag::OBJECT_DESCRIPTOR, text));
                let data = tlv::octets(data.bytes()).implicit(1);
                let fields =
                    [Some(syntax.tlv()), context.map(tlv::integer), descriptor, Some(data)];
                universal(tlv::present(fields), tag::EXTERNAL)
            }
            Self::EmbeddedPdv { of_characters, syntax, data } => {
                let named =
                    syntax.as_ref().map_or(tlv::null().implicit(5), |it| it.tlv().implicit(1));
                let fields = [named.explicit(0), tlv::octets(data.bytes()).implicit(2)];
                let number = if *of_characters { tag::CHARACTER_STRING } else { tag::EMBEDDED_PDV };
                universal(tlv::sequence(fields), number)
            }
            Self::EndOfContents => tlv::primitive(0, []),
        }
    }
}
