//! The extensions of a certificate (§4.2.1, §4.2.2), but for its subject's alternative names.

use quickfuzz_generate::Generate;

use super::PathRole;
use super::distribution::DistributionPoint;
use super::extension::{Access, AuthorityKey, Contents, KeyId, Private, internet, standard};
use super::name::{GeneralName, Uri, general_names};
use super::policy::{Distance, Policy, PolicyId, Subtree, distance};
use super::resources::{AddressFamily, Blocks, Timestamp};
use crate::parts::{Claim, Phrase, Word};
use crate::pki::asn1::text::DirectoryString;
use crate::pki::asn1::time::Moment;
use crate::pki::tlv::{self, Tlv, null, oid, present, sequence};

/// Servers, clients, code, mail, time stamps, OCSP, anything, and Microsoft's smart cards.
#[rustfmt::skip]
const USES: &[&str] = &[
    "1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2", "1.3.6.1.5.5.7.3.3", "1.3.6.1.5.5.7.3.4",
    "1.3.6.1.5.5.7.3.8", "1.3.6.1.5.5.7.3.9", "2.5.29.37.0", "1.3.6.1.4.1.311.20.2.2",
];

#[derive(Generate)]
pub(super) enum Purpose {
    #[generate(weight = 4)]
    BasicConstraints {
        is_authority: bool,
        path_len: Option<Distance>,
    },
    #[generate(weight = 4)]
    KeyUsage(#[generate(range = 1..512)] u16),
    #[generate(weight = 3)]
    ExtendedKeyUsage(#[generate(len = 1..=3)] Vec<Use>),
    #[generate(weight = 2)]
    SubjectKey(KeyId),
    #[generate(weight = 2)]
    AuthorityKey(AuthorityKey),
    IssuerNames(#[generate(len = 1..=2)] Vec<GeneralName>),
    #[generate(weight = 2)]
    Policies(#[generate(len = 1..=2)] Vec<Policy>),
    PolicyMappings(#[generate(len = 1..=2)] Vec<[PolicyId; 2]>),
    PolicyConstraints {
        require_explicit: Distance,
        inhibit_mapping: Option<Distance>,
    },
    InhibitAnyPolicy(Distance),
    NameConstraints {
        #[generate(len = 1..=2)]
        subtrees: Vec<Subtree>,
        /// So many of them are permitted, and the rest excluded.
        #[generate(range = 0..=2)]
        permitted: usize,
    },
    DistributionPoints {
        for_deltas: bool,
        #[generate(len = 1..=2)]
        points: Vec<DistributionPoint>,
    },
    Access {
        of_subject: bool,
        #[generate(len = 1..=2)]
        list: Vec<Access>,
    },
    /// A directory attribute (RFC 3739 §3.2.2).
    DateOfBirth(Moment),
    PrivateKeyPeriod(Option<Moment>, Moment),
    #[generate(weight = 2)]
    NetscapeType(#[generate(range = 1..256)] u16),
    NetscapeComment(Phrase),
    NetscapeUrl(#[generate(with = |source| *source.pick(&[2, 3, 4, 7, 8]))] u8, Uri),
    /// RFC 7633.
    TlsFeature(#[generate(with = |source| *source.pick(&[5, 17, 0, u16::MAX]))] u16),
    /// RFC 6960 §4.2.2.2.1.
    OcspNoCheck,
    /// RFC 6962 §3.1.
    Precertificate,
    Timestamps(#[generate(len = 1..=2)] Vec<Timestamp>, Claim),
    Addresses(#[generate(len = 1..=2)] Vec<AddressFamily>),
    Systems(Blocks, Option<Blocks>),
    /// RFC 3820 §3.8.
    Proxy {
        path_len: Option<Distance>,
        #[generate(range = 0..=2)]
        language: u8,
        policy: Option<Phrase>,
    },
    /// RFC 3739 §3.2.6.
    Qualified(Option<Uri>),
    /// Common PKI's professions.
    Admission {
        authority: Option<GeneralName>,
        profession: DirectoryString,
        has_naming: bool,
    },
    /// Thawte's strong extranet.
    Extranet {
        zone: u32,
        user: Word,
    },
    #[generate(weight = 2)]
    Private(Private),
}

#[derive(Generate)]
pub(super) struct Use(#[generate(with = |source| *source.pick(USES))] &'static str);

impl Purpose {
    /// Whether a valid path can have it. Constraints on names, lengths and policies stay, although
    /// they may fail the path, since checking them is what a validator is for.
    pub fn allows(&self, role: PathRole) -> bool {
        const SIGNS_CERTIFICATES: u16 = 1 << 5;
        match self {
            Self::BasicConstraints { is_authority: false, path_len } => {
                role != PathRole::Issuer && path_len.is_none()
            }
            Self::KeyUsage(flags) => role != PathRole::Issuer || flags & SIGNS_CERTIFICATES != 0,
            Self::AuthorityKey(key) => !key.names_certificate(),
            Self::Proxy { .. } | Self::Addresses(_) | Self::Systems(..) => false,
            _ => true,
        }
    }
}

impl Contents for Purpose {
    fn contents(&self) -> (String, Tlv) {
        let netscape = |arc: u8, value| (format!("2.16.840.1.113730.1.{arc}"), value);
        let other = |oid: &str, value| (oid.to_owned(), value);
        match self {
            Self::BasicConstraints { is_authority, path_len } => {
                standard(19, present([tlv::flag(*is_authority), path_len.map(distance)]))
            }
            Self::KeyUsage(flags) => standard(15, tlv::named_bits(*flags)),
            Self::ExtendedKeyUsage(uses) => standard(37, sequence(uses.iter().map(|it| oid(it.0)))),
            Self::SubjectKey(id) => standard(14, id.tlv()),
            Self::AuthorityKey(key) => key.contents(),
            Self::IssuerNames(names) => standard(18, general_names(names)),
            Self::Policies(policies) => standard(32, sequence(policies.iter().map(Policy::tlv))),
            Self::PolicyMappings(pairs) => standard(
                33,
                sequence(pairs.iter().map(|it| sequence(it.iter().map(PolicyId::tlv)))),
            ),
            Self::PolicyConstraints { require_explicit, inhibit_mapping } => {
                let inhibit = inhibit_mapping.map(|it| distance(it).implicit(1));
                standard(36, present([Some(distance(*require_explicit).implicit(0)), inhibit]))
            }
            Self::InhibitAnyPolicy(skip) => standard(54, distance(*skip)),
            Self::NameConstraints { subtrees, permitted } => {
                let (permitted, excluded) = subtrees.split_at(subtrees.len().min(*permitted));
                standard(30, present([Subtree::list(permitted, 0), Subtree::list(excluded, 1)]))
            }
            Self::DistributionPoints { for_deltas, points } => {
                standard(if *for_deltas { 46 } else { 31 }, DistributionPoint::list(points))
            }
            Self::Access { of_subject, list } => {
                internet(if *of_subject { 11 } else { 1 }, Access::list(list))
            }
            Self::DateOfBirth(date) => {
                let attribute = [oid("1.3.6.1.5.5.7.9.1"), tlv::set([date.generalized()])];
                standard(9, sequence([sequence(attribute)]))
            }
            Self::PrivateKeyPeriod(start, end) => {
                let start = start.as_ref().map(|start| start.generalized().implicit(0));
                standard(16, present([start, Some(end.generalized().implicit(1))]))
            }
            Self::NetscapeType(flags) => netscape(1, tlv::named_bits(*flags)),
            Self::NetscapeComment(text) => netscape(13, tlv::ia5(text)),
            Self::NetscapeUrl(arc, uri) => netscape(*arc, uri.tlv()),
            Self::TlsFeature(feature) => internet(24, sequence([tlv::integer(*feature)])),
            Self::OcspNoCheck => other("1.3.6.1.5.5.7.48.1.5", null()),
            Self::Precertificate => other("1.3.6.1.4.1.11129.2.4.3", null()),
            Self::Timestamps(list, len) => {
                other("1.3.6.1.4.1.11129.2.4.2", Timestamp::list(list, *len))
            }
            Self::Addresses(families) => {
                internet(7, sequence(families.iter().map(AddressFamily::tlv)))
            }
            Self::Systems(systems, domains) => {
                let domains = domains.as_ref().map(|blocks| blocks.systems().explicit(1));
                internet(8, present([Some(systems.systems().explicit(0)), domains]))
            }
            Self::Proxy { path_len, language, policy } => {
                let language = oid(&format!("1.3.6.1.5.5.7.21.{language}"));
                let policy = present([Some(language), policy.as_ref().map(tlv::octets)]);
                internet(14, present([path_len.map(distance), Some(policy)]))
            }
            Self::Qualified(authority) => internet(3, qualified(authority.as_ref())),
            Self::Admission { authority, profession, has_naming } => {
                other("1.3.36.8.3.3", admission(authority.as_ref(), profession, *has_naming))
            }
            Self::Extranet { zone, user } => {
                let ids = sequence([sequence([tlv::integer(*zone), tlv::octets(user)])]);
                other("1.3.101.1.4.1", sequence([tlv::integer(0), ids]))
            }
            Self::Private(private) => private.contents(),
        }
    }
}

fn qualified(authority: Option<&Uri>) -> Tlv {
    let semantics = authority.map(|uri| sequence([sequence([uri.tlv().implicit(6)])]));
    sequence([present([Some(oid("1.3.6.1.5.5.7.11.2")), semantics])])
}

fn admission(
    authority: Option<&GeneralName>,
    profession: &DirectoryString,
    has_naming: bool,
) -> Tlv {
    let authority = authority.map(GeneralName::tlv);
    let naming = sequence([oid("2.999.2"), tlv::ia5("https://naming.invalid/"), profession.tlv()]);
    let naming = |tag| has_naming.then(|| naming.clone().explicit(tag));
    let number = tlv::primitive(tlv::tag::PRINTABLE_STRING, "1");
    let details =
        [sequence([profession.tlv()]), sequence([oid("2.999.3")]), number, tlv::octets("a")];
    let professions = sequence([sequence(naming(0).into_iter().chain(details))]);
    let admission =
        present([authority.clone().map(|it| it.explicit(0)), naming(1), Some(professions)]);
    present([authority, Some(sequence([admission]))])
}
