//! Integers, reals and object identifiers.

use quickfuzz_generate::Generate;

use super::Rules;
use crate::parts::{Boundary, Fill};
use crate::pki::tlv::{self, Tlv, tag};

/// From PKCS, X.500, CMS, SNMP and others, so that readers find them in their tables.
#[rustfmt::skip]
const KNOWN_OIDS: &[&str] = &[
    "2.5.4.3", "2.5.4.6", "2.5.29.15", "2.5.29.17", "2.5.29.19", "2.5.29.32.0", "1.3.14.3.2.26",
    "1.2.840.113549.1.1.1", "1.2.840.113549.1.1.11", "1.2.840.113549.1.7.1", "1.3.101.112",
    "1.2.840.113549.1.7.2", "1.2.840.113549.1.9.1", "1.2.840.113549.1.5.13", "1.3.6.1.2.1.1.1.0",
    "1.2.840.10045.2.1", "1.2.840.10045.3.1.7", "2.16.840.1.101.3.4.2.1", "1.3.6.1.5.5.7.3.1",
    "1.3.6.1.4.1.311.20.2", "2.16.840.1.113730.1.1", "2.5.29.1", "0.9.2342.19200300.100.1.25",
];

/// §8.3.
#[derive(Generate)]
pub(crate) enum Integer {
    #[generate(weight = 2)]
    Small(i16),
    /// In a field of so many bytes, read as signed or not.
    Edge {
        boundary: Boundary,
        #[generate(range = 1..=8)]
        width: usize,
        signed: bool,
    },
    Big(#[generate(range = 5..=140)] usize, Fill),
}

/// §8.5.
#[derive(Generate)]
pub(super) enum Real {
    Zero,
    /// The infinities, not a number, and minus zero.
    Special(#[generate(range = 0x40..=0x43)] u8),
    #[generate(weight = 2)]
    Binary {
        negative: bool,
        /// 2, 8 or 16. DER has only the first, and no scale (§11.3.1).
        #[generate(range = 0..=2)]
        base: u8,
        #[generate(range = 0..=3)]
        scale: u8,
        exponent: i32,
        mantissa: u64,
    },
    /// In one of the three forms of ISO 6093, of which DER has only the last.
    Decimal {
        #[generate(range = 1..=3)]
        form: u8,
        digits: i32,
        exponent: i16,
    },
}

/// §8.19.
#[derive(Generate)]
pub(crate) enum Oid {
    #[generate(weight = 3)]
    Known(#[generate(with = |source| *source.pick(KNOWN_OIDS))] &'static str),
    #[generate(weight = 2)]
    Arcs {
        #[generate(range = 0..=2)]
        root: u8,
        #[generate(range = 0..40)]
        second: u8,
        #[generate(len = 0..=8)]
        rest: Vec<u32>,
    },
    /// One arc of up to 128 bits (X.667).
    Uuid(#[generate(range = 0..128)] u32, u8),
}

impl Integer {
    pub fn tlv(&self) -> Tlv {
        match *self {
            Self::Small(value) => tlv::integer(value),
            Self::Edge { boundary, width, signed } => {
                let bytes = &boundary.value(8 * width as u32).to_be_bytes()[8 - width..];
                if signed { tlv::signed(bytes) } else { tlv::unsigned(bytes) }
            }
            Self::Big(len, fill) => tlv::signed(&fill.bytes(len)),
        }
    }
}

impl Real {
    pub fn tlv(&self, rules: Rules) -> Tlv {
        let is_ber = rules == Rules::Ber;
        let contents = match *self {
            Self::Zero => Vec::new(),
            Self::Special(byte) => vec![byte],
            Self::Binary { negative, base, scale, exponent, mantissa } => {
                let magnitude = (exponent ^ exponent >> 31) as u32;
                let len = (u32::BITS - magnitude.leading_zeros()) as usize / 8 + 1;
                let freedoms = if is_ber { base << 4 | scale << 2 } else { 0 };
                let mut bytes = vec![0x80 | u8::from(negative) << 6 | freedoms | (len as u8 - 1)];
                bytes.extend((len == 4).then_some(4));
                bytes.extend(&exponent.to_be_bytes()[4 - len..]);
                bytes.extend((mantissa | 1).to_be_bytes().into_iter().skip_while(|&it| it == 0));
                bytes
            }
            Self::Decimal { form, digits, exponent } => match form {
                1 if is_ber => format!("\x01 {digits}1"),
                2 if is_ber => format!("\x02{digits},5"),
                _ if exponent == 0 => format!("\x03{}.E+0", digits | 1),
                _ => format!("\x03{}.E{exponent}", digits | 1),
            }
            .into_bytes(),
        };
        tlv::primitive(tag::REAL, contents)
    }
}

impl Oid {
    pub fn tlv(&self) -> Tlv {
        match self {
            Self::Known(dotted) => tlv::oid(dotted),
            Self::Arcs { root, second, rest } => tlv::oid(
                &rest.iter().fold(format!("{root}.{second}"), |it, arc| format!("{it}.{arc}")),
            ),
            Self::Uuid(shift, low) => {
                tlv::oid(&format!("2.25.{}", u128::MAX >> shift ^ u128::from(*low)))
            }
        }
    }
}
