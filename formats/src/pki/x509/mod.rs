//! X.509 certificates. Section numbers are those of RFC 5280.

pub(super) mod algorithm;
pub(super) mod curves;
pub(super) mod distribution;
pub(super) mod extension;
mod key;
pub(super) mod name;
mod policy;
mod purpose;
mod resources;
pub(super) mod signature;

use quickfuzz_generate::Generate;

use self::extension::Extensions;
use self::key::PublicKey;
use self::name::{GeneralName, Name};
use self::purpose::Purpose;
use self::signature::Signature;
use super::asn1::Rules;
use super::asn1::number::Integer;
use super::asn1::time::{Moment, Time};
use super::signing::Authority;
use super::tlv::{self, Flaw, Tlv};
use crate::parts::{Blob, Ending, Fill, Order};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<X509>("x509", "X.509 certificate in DER")
    .with_family("pki")
    .with_extension("der")
    .with_aliases(&["x.509", "der", "cer"])
    .with_density(20);

#[derive(Generate)]
struct X509 {
    certificate: Certificate,
    ending: Ending,
}

/// §4.1.
#[derive(Generate)]
pub(super) struct Certificate {
    version: Version,
    #[generate(lie, weight = 0.5)]
    stated_version: Option<Integer>,
    serial: Serial,
    signature: Signature,
    issuer: Issuer,
    validity: (Validity, Flaw),
    subject: Name,
    key: PublicKey,
    /// Of the fields that are signed.
    order: Order,
    flaw: Flaw,
}

#[derive(Generate)]
enum Version {
    V1,
    V2(UniqueIds),
    #[generate(weight = 12)]
    V3 {
        #[generate(chance = 0.15)]
        unique_ids: Option<UniqueIds>,
        /// The subject's other names (§4.2.1.6), which are what makes a certificate long.
        #[generate(weight = 6)]
        alternative_names: Vec<GeneralName>,
        extensions: Extensions<Purpose>,
        /// It may issue certificates, unless its extensions say otherwise.
        #[generate(chance = 0.7)]
        is_authority: bool,
    },
}

/// §4.1.2.8.
#[derive(Generate)]
struct UniqueIds {
    issuer: Option<Blob>,
    subject: Option<Blob>,
}

/// §4.1.2.2.
#[derive(Generate)]
pub(super) enum Serial {
    Counted(u16),
    Random(#[generate(range = 8..=19)] usize, Fill),
    /// Negative, zero or too long, which readers are asked to bear with.
    #[generate(exotic)]
    Any(Integer),
}

#[derive(Generate)]
enum Issuer {
    /// The subject of the next certificate in a chain, or else its own.
    #[generate(weight = 3)]
    Next,
    /// The made-up authority for the signature's algorithm.
    Authority,
    #[generate(weight = 0.5)]
    Other(Name),
}

/// §4.1.2.5.
#[derive(Generate)]
pub(super) struct Validity {
    dates: [Date; 2],
    /// The dates give way to 2000 and the end of time, so that it is valid whenever it is read.
    #[generate(chance = 0.5)]
    is_lasting: bool,
    #[generate(lie, weight = 0.3)]
    backwards: bool,
}

#[derive(Generate)]
pub(super) enum Date {
    #[generate(weight = 4)]
    Shortest(Moment),
    Generalized(Moment),
    /// With an offset or a fraction, or without seconds.
    #[generate(exotic)]
    Loose(Time),
}

impl Encode for X509 {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            self.certificate.tlv(&self.certificate, PathRole::None, out).write(out)
        });
    }
}

/// A certificate's place in a path that is to be valid (§6.1). It overrides the choices of the
/// model that would make the path fail.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathRole {
    None,
    /// It is issued by the next, and is valid now.
    EndEntity,
    /// It is also an authority, with a key that signs.
    Issuer,
}

impl Certificate {
    /// `next` is the certificate after this one in its chain.
    pub fn tlv(&self, next: &Self, role: PathRole, out: &Output) -> Tlv {
        let (number, last_fields) = self.version.fields(role);
        let version = self.stated_version.as_ref().map(Integer::tlv);
        let version = version.or((number > 0).then(|| tlv::integer(number)));
        let authority = self.signature.authority();
        let (issuer, signer) = match &self.issuer {
            _ if role != PathRole::None => (next.subject.tlv(), next.key.fit_to_issue().signer()),
            Issuer::Next => (next.subject.tlv(), next.key.signer()),
            Issuer::Authority => authority.unwrap_or(Authority::Ecdsa).identity(),
            Issuer::Other(name) => (name.tlv(), authority.map(Authority::signer)),
        };
        let signing = self.signature.by(signer);
        let key = if role == PathRole::Issuer { self.key.fit_to_issue() } else { &self.key };
        let validity = self.validity.1.apply(tlv::sequence(self.validity.0.dates(role)));

        let mut fields = Vec::from_iter(version.map(|version| version.explicit(0)));
        fields.extend([self.serial.tlv(), signing.algorithm(), issuer]);
        fields.extend([validity, self.subject.tlv(), key.tlv()]);
        fields.extend(last_fields);
        self.order.apply(&mut fields);
        signing.sign(tlv::sequence(fields), self.flaw, out)
    }

    pub fn public_key(&self) -> Tlv {
        self.key.tlv()
    }
}

impl Version {
    /// Its number, and the fields that it adds.
    fn fields(&self, role: PathRole) -> (u8, Vec<Tlv>) {
        const BASIC_CONSTRAINTS: &str = "2.5.29.19";

        let authority = || (BASIC_CONSTRAINTS, tlv::sequence([tlv::boolean(true)]));
        match self {
            Self::V1 | Self::V2(_) if role == PathRole::Issuer => {
                (2, vec![tlv::sequence([extension::non_critical(authority())]).explicit(3)])
            }
            Self::V1 => (0, Vec::new()),
            Self::V2(ids) => (1, ids.fields().collect()),
            Self::V3 { unique_ids, alternative_names: names, extensions, is_authority } => {
                let is_kept = |it: &Purpose| role == PathRole::None || it.allows(role);
                let is_constrained = extensions
                    .has(|it| matches!(it, Purpose::BasicConstraints { .. }) && is_kept(it));
                let authority = ((*is_authority || role == PathRole::Issuer) && !is_constrained)
                    .then(authority);
                let names = (!names.is_empty()).then(|| ("2.5.29.17", name::general_names(names)));
                let extensions = extensions.filtered(names.into_iter().chain(authority), &is_kept);
                let ids = unique_ids.iter().flat_map(UniqueIds::fields);
                (2, ids.chain(extensions.map(|list| list.explicit(3))).collect())
            }
        }
    }
}

impl UniqueIds {
    fn fields(&self) -> impl Iterator<Item = Tlv> {
        let field = |(id, tag): (Option<Blob>, _)| Some(tlv::bits(&id?.bytes(), 0).implicit(tag));
        [(self.issuer, 1), (self.subject, 2)].into_iter().filter_map(field)
    }
}

impl Serial {
    pub fn tlv(&self) -> Tlv {
        match self {
            Self::Counted(number) => tlv::integer(u32::from(*number) + 1),
            Self::Random(len, fill) => tlv::unsigned(&[fill.bytes(*len), vec![1]].concat()),
            Self::Any(integer) => integer.tlv(),
        }
    }
}

impl Validity {
    /// The earlier and the later date.
    pub fn dates(&self, role: PathRole) -> [Tlv; 2] {
        const LASTING: [Date; 2] = [
            Date::Shortest(Moment::Edge("20000101000000")),
            Date::Shortest(Moment::Edge("99991231235959")),
        ];
        let is_odd = |date: &Date| {
            matches!(
                date,
                Date::Loose(_)
                    | Date::Shortest(Moment::Impossible(_))
                    | Date::Generalized(Moment::Impossible(_))
            )
        };
        let is_lasting =
            (self.is_lasting || role != PathRole::None) && !self.dates.iter().any(is_odd);
        let mut dates = if is_lasting { &LASTING } else { &self.dates }.each_ref();
        dates.sort_by_key(|date| date.digits());
        if self.backwards {
            dates.reverse();
        }
        dates.map(Date::tlv)
    }
}

impl Date {
    fn digits(&self) -> Option<String> {
        match self {
            Self::Shortest(moment) | Self::Generalized(moment) => Some(moment.digits()),
            Self::Loose(_) => None,
        }
    }

    pub fn tlv(&self) -> Tlv {
        match self {
            Self::Shortest(moment) => moment.shortest(),
            Self::Generalized(moment) => moment.generalized(),
            Self::Loose(time) => time.tlv(Rules::Ber),
        }
    }
}
