//! Certificate revocation lists. Section numbers are those of RFC 5280.

use quickfuzz_generate::Generate;

use super::asn1::number::Integer;
use super::asn1::time::Moment;
use super::signing::Authority;
use super::tlv::{self, Flaw, Tlv};
use super::x509::distribution::{DistributionPoint, Place, Reasons};
use super::x509::extension::{
    Access, AuthorityKey, Contents, Extensions, Private, internet, standard,
};
use super::x509::name::{GeneralName, Name, general_names};
use super::x509::signature::Signature;
use super::x509::{Date, PathRole, Serial, Validity};
use crate::parts::{Ending, Number, Order};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format =
    Format::new::<Crl>("crl", "X.509 certificate revocation list in DER")
        .with_family("pki")
        .with_density(20);

/// §5.1.
#[derive(Generate)]
struct Crl {
    version: Version,
    #[generate(lie, weight = 0.5)]
    stated_version: Option<Integer>,
    signature: Signature,
    issuer: Name,
    /// The issuer gives way to the made-up authority that signs it.
    #[generate(chance = 0.5)]
    names_authority: bool,
    updates: Validity,
    #[generate(chance = 0.8)]
    has_next_update: bool,
    #[generate(weight = 6)]
    revoked: Vec<Revoked>,
    /// Of the fields that are signed.
    order: Order,
    flaws: (Flaw, Flaw),
    ending: Ending,
}

#[derive(Generate)]
enum Version {
    /// It has no extensions, not even in its entries.
    V1,
    #[generate(weight = 5)]
    V2(Extensions<Scope>),
}

/// §5.1.2.6.
#[derive(Generate)]
struct Revoked {
    serial: Serial,
    date: Date,
    #[generate(chance = 0.4)]
    extensions: Option<Extensions<Detail>>,
    flaw: Flaw,
}

/// The extensions of a list (§5.2).
#[derive(Generate)]
enum Scope {
    #[generate(weight = 3)]
    Number(Serial),
    #[generate(weight = 2)]
    AuthorityKey(AuthorityKey),
    IssuerNames(#[generate(len = 1..=2)] Vec<GeneralName>),
    DeltaOf(Serial),
    #[generate(weight = 2)]
    IssuingPoint {
        place: Option<Place>,
        only: Option<Subjects>,
        reasons: Reasons,
        indirect: bool,
    },
    Freshest(#[generate(len = 1..=2)] Vec<DistributionPoint>),
    Access(#[generate(len = 1..=2)] Vec<Access>),
    /// X.509 §9.5.2.8.
    KeepsExpiredSince(Moment),
    #[generate(weight = 0.5)]
    Private(Private),
}

#[derive(Generate, PartialEq)]
enum Subjects {
    Users,
    Authorities,
    Attributes,
    #[generate(lie)]
    EachOfThem,
}

/// The extensions of an entry (§5.3).
#[derive(Generate)]
enum Detail {
    #[generate(weight = 6)]
    Reason(Number<0, 9>),
    #[generate(weight = 2)]
    InvalidSince(Moment),
    Issuer(GeneralName),
    /// RFC 3280 §5.3.2.
    HoldInstruction(#[generate(range = 1..=3)] u8),
}

impl Encode for Crl {
    fn encode(&self, out: &mut Output) {
        let extensions = if let Version::V2(list) = &self.version { Some(list) } else { None };
        let version = self.stated_version.as_ref().map(Integer::tlv);
        let [this_update, next_update] = self.updates.dates(PathRole::None);
        let revoked = self.revoked.iter().map(|entry| entry.tlv(extensions.is_some()));

        let authority = self.signature.authority();
        let (issuer, signer) = match authority.filter(|_| self.names_authority) {
            Some(authority) => authority.identity(),
            None => (self.issuer.tlv(), authority.map(Authority::signer)),
        };
        let signing = self.signature.by(signer);

        let mut fields = Vec::from_iter(version.or(extensions.map(|_| tlv::integer(1))));
        fields.extend([signing.algorithm(), issuer, this_update]);
        fields.extend(self.has_next_update.then_some(next_update));
        fields.extend((!self.revoked.is_empty()).then(|| tlv::sequence(revoked)));
        fields.extend(extensions.and_then(Extensions::tlv).map(|list| list.explicit(0)));
        self.order.apply(&mut fields);
        let signed = signing.sign(self.flaws.0.apply(tlv::sequence(fields)), self.flaws.1, out);
        self.ending.write(out, |out| signed.write(out));
    }
}

impl Revoked {
    fn tlv(&self, has_extensions: bool) -> Tlv {
        let extensions = self.extensions.as_ref().filter(|_| has_extensions);
        let extensions = extensions.and_then(Extensions::tlv);
        self.flaw.apply(tlv::present([Some(self.serial.tlv()), Some(self.date.tlv()), extensions]))
    }
}

impl Contents for Scope {
    fn contents(&self) -> (String, Tlv) {
        match self {
            Self::Number(number) => standard(20, number.tlv()),
            Self::AuthorityKey(key) => key.contents(),
            Self::IssuerNames(names) => standard(18, general_names(names)),
            Self::DeltaOf(number) => standard(27, number.tlv()),
            Self::IssuingPoint { place, only, reasons, indirect } => {
                let flag = |value, tag| tlv::flag(value).map(|flag| flag.implicit(tag));
                let only = |subjects, tag| {
                    flag(*only == Some(subjects) || *only == Some(Subjects::EachOfThem), tag)
                };
                let fields = [
                    place.as_ref().map(Place::tlv),
                    only(Subjects::Users, 1),
                    only(Subjects::Authorities, 2),
                    reasons.tlv(3),
                    flag(*indirect, 4),
                    only(Subjects::Attributes, 5),
                ];
                standard(28, tlv::present(fields))
            }
            Self::Freshest(points) => standard(46, DistributionPoint::list(points)),
            Self::Access(list) => internet(1, Access::list(list)),
            Self::KeepsExpiredSince(moment) => standard(60, moment.generalized()),
            Self::Private(private) => private.contents(),
        }
    }
}

impl Contents for Detail {
    fn contents(&self) -> (String, Tlv) {
        match self {
            Self::Reason(reason) => {
                // The codes run to 10, and leave out 7.
                let code = reason.value(32) as i32;
                standard(21, tlv::enumerated(if code == 7 { 10 } else { code }))
            }
            Self::InvalidSince(moment) => standard(24, moment.generalized()),
            Self::Issuer(name) => standard(29, tlv::sequence([name.tlv()])),
            Self::HoldInstruction(arc) => standard(23, tlv::oid(&format!("1.2.840.10040.2.{arc}"))),
        }
    }
}
