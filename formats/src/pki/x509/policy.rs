//! Policies (§4.2.1.4) and name constraints (§4.2.1.10).

use quickfuzz_generate::Generate;

use super::name::{GeneralName, Uri};
use crate::parts::{Number, Phrase};
use crate::pki::asn1::number::Integer;
use crate::pki::tlv::{self, Tlv, tag};

/// The length of a path, or a number of certificates to skip.
pub(super) type Distance = Number<0, 5>;

pub(super) fn distance(distance: Distance) -> Tlv {
    tlv::integer(distance.value(64) as i64)
}

#[derive(Generate)]
pub(super) struct Policy {
    id: PolicyId,
    #[generate(len = 0..=2)]
    qualifiers: Vec<Qualifier>,
}

#[derive(Generate)]
pub(super) enum PolicyId {
    Any,
    /// The CA/Browser Forum's, for a validated domain.
    DomainValidated,
    Private(#[generate(range = 1..=4)] u8),
}

#[derive(Generate)]
enum Qualifier {
    Statement(Uri),
    Notice { reference: Option<Reference>, text: Option<DisplayText> },
}

#[derive(Generate)]
struct Reference {
    organization: DisplayText,
    #[generate(len = 1..=2)]
    numbers: Vec<Integer>,
}

#[derive(Generate)]
enum DisplayText {
    Ia5(Phrase),
    Visible(Phrase),
    Bmp(Phrase),
    Utf8(Phrase),
}

#[derive(Generate)]
pub(super) struct Subtree {
    base: GeneralName,
    /// The least and the greatest distance, which this profile does not use.
    #[generate(chance = 0.1)]
    range: Option<[Distance; 2]>,
}

impl Policy {
    pub fn tlv(&self) -> Tlv {
        let qualifiers = self.qualifiers.iter().map(Qualifier::tlv);
        let qualifiers = (!self.qualifiers.is_empty()).then(|| tlv::sequence(qualifiers));
        tlv::present([Some(self.id.tlv()), qualifiers])
    }
}

impl PolicyId {
    pub fn tlv(&self) -> Tlv {
        match self {
            Self::Any => tlv::oid("2.5.29.32.0"),
            Self::DomainValidated => tlv::oid("2.23.140.1.2.1"),
            Self::Private(arc) => tlv::oid(&format!("2.999.1.{arc}")),
        }
    }
}

impl Qualifier {
    fn tlv(&self) -> Tlv {
        tlv::sequence(match self {
            Self::Statement(uri) => [tlv::oid("1.3.6.1.5.5.7.2.1"), uri.tlv()],
            Self::Notice { reference, text } => {
                let reference = reference.as_ref().map(|Reference { organization, numbers }| {
                    tlv::sequence([
                        organization.tlv(),
                        tlv::sequence(numbers.iter().map(Integer::tlv)),
                    ])
                });
                let notice = tlv::present([reference, text.as_ref().map(DisplayText::tlv)]);
                [tlv::oid("1.3.6.1.5.5.7.2.2"), notice]
            }
        })
    }
}

impl DisplayText {
    fn tlv(&self) -> Tlv {
        match self {
            Self::Ia5(text) => tlv::ia5(text),
            Self::Visible(text) => tlv::primitive(tag::VISIBLE_STRING, text),
            Self::Bmp(text) => {
                let wide: Vec<_> = text.bytes().flat_map(|byte| [0, byte]).collect();
                tlv::primitive(tag::BMP_STRING, wide)
            }
            Self::Utf8(text) => tlv::utf8(text),
        }
    }
}

impl Subtree {
    /// `None` for an empty list, which is left out.
    pub fn list(subtrees: &[Self], tag: u32) -> Option<Tlv> {
        let subtree = |Self { base, range }: &Self| {
            let range =
                range.iter().flatten().zip(0..).map(|(it, tag)| distance(*it).implicit(tag));
            tlv::sequence([base.subtree()].into_iter().chain(range))
        };
        (!subtrees.is_empty()).then(|| tlv::sequence(subtrees.iter().map(subtree)).implicit(tag))
    }
}
