//! Lists of extensions (§4.2), and the extensions that certificates and revocation lists share.

use std::collections::HashSet;

use quickfuzz_generate::Generate;

use super::Serial;
use super::name::{GeneralName, Uri, general_names};
use crate::parts::{Fill, Order};
use crate::pki::asn1::{Rules, Value};
use crate::pki::tlv::{self, Flaw, Tlv};

/// What one kind of list can hold.
pub(crate) trait Contents {
    /// The extension's identifier, dotted, and its value.
    fn contents(&self) -> (String, Tlv);
}

#[derive(Generate)]
pub(crate) struct Extensions<T> {
    /// Only the first with each identifier is written.
    #[generate(mean = 3)]
    list: Vec<Extension<T>>,
    order: Order,
}

#[derive(Generate)]
struct Extension<T> {
    criticality: Criticality,
    value: T,
    /// Several, so that extensions get the share of the lies that their code in readers has.
    flaws: (Flaw, Flaw, Flaw),
}

#[derive(Generate)]
enum Criticality {
    #[generate(weight = 15)]
    Optional,
    Critical,
    /// DER leaves out a default.
    #[generate(exotic, weight = 0.3)]
    StatedFalse,
}

/// One of a few, so that a certificate's authority key is often its issuer's subject key.
#[derive(Generate)]
pub(crate) struct KeyId(#[generate(range = 1..=2)] u8);

/// §4.2.1.1.
#[derive(Generate)]
pub(crate) struct AuthorityKey {
    #[generate(chance = 0.8)]
    key: Option<KeyId>,
    #[generate(chance = 0.3)]
    certificate: Option<(GeneralName, Serial)>,
}

/// §4.2.2.1.
#[derive(Generate)]
pub(crate) struct Access {
    /// OCSP, issuers, time stamps or a repository.
    #[generate(with = |source| *source.pick(&[1, 2, 3, 5]))]
    method: u8,
    location: Uri,
}

/// An extension of no standard, whose value is any DER.
#[derive(Generate)]
pub(crate) struct Private {
    arc: u32,
    value: Value,
}

impl<T: Contents> Extensions<T> {
    pub fn has(&self, is_it: impl Fn(&T) -> bool) -> bool {
        self.list.iter().any(|extension| is_it(&extension.value))
    }

    /// `None` if it is empty.
    pub fn tlv(&self) -> Option<Tlv> {
        self.filtered([], &|_| true)
    }

    /// `first`, and then the extensions that are kept. `None` if that leaves the list empty.
    pub fn filtered(
        &self,
        first: impl IntoIterator<Item = (&'static str, Tlv)>,
        is_kept: &dyn Fn(&T) -> bool,
    ) -> Option<Tlv> {
        let (mut list, mut seen) =
            (Vec::from_iter(first.into_iter().map(non_critical)), HashSet::new());
        for extension in self.list.iter().filter(|it| is_kept(&it.value)) {
            let (oid, value) = extension.value.contents();
            let tlv = extension.tlv(&oid, value);
            list.extend(seen.insert(oid).then_some(tlv));
        }
        let is_wanted = !list.is_empty();
        self.order.apply(&mut list);
        is_wanted.then(|| tlv::sequence(list))
    }
}

impl<T> Extension<T> {
    fn tlv(&self, oid: &str, value: Tlv) -> Tlv {
        let critical = match self.criticality {
            Criticality::Optional => None,
            Criticality::Critical => tlv::flag(true),
            Criticality::StatedFalse => Some(tlv::boolean(false)),
        };
        let (whole, first, second) = self.flaws;
        let value = first.apply(second.apply(value)).in_octets();
        whole.apply(tlv::present([Some(tlv::oid(oid)), critical, Some(value)]))
    }
}

pub(super) fn non_critical((oid, value): (&str, Tlv)) -> Tlv {
    tlv::sequence([tlv::oid(oid), value.in_octets()])
}

/// An extension under `id-ce`.
pub(crate) fn standard(arc: u8, value: Tlv) -> (String, Tlv) {
    (format!("2.5.29.{arc}"), value)
}

/// An extension under `id-pe`.
pub(crate) fn internet(arc: u8, value: Tlv) -> (String, Tlv) {
    (format!("1.3.6.1.5.5.7.1.{arc}"), value)
}

impl KeyId {
    pub fn tlv(&self) -> Tlv {
        tlv::octets(Fill::Ramp { start: self.0, step: 13 }.bytes(20))
    }
}

impl AuthorityKey {
    pub fn names_certificate(&self) -> bool {
        self.certificate.is_some()
    }
}

impl Contents for AuthorityKey {
    fn contents(&self) -> (String, Tlv) {
        let key = self.key.as_ref().map(|key| key.tlv().implicit(0));
        let certificate = self.certificate.iter().flat_map(|(issuer, serial)| {
            [general_names(std::slice::from_ref(issuer)).implicit(1), serial.tlv().implicit(2)]
        });
        standard(35, tlv::sequence(key.into_iter().chain(certificate)))
    }
}

impl Access {
    pub fn list(list: &[Self]) -> Tlv {
        tlv::sequence(list.iter().map(|Self { method, location }| {
            let method = tlv::oid(&format!("1.3.6.1.5.5.7.48.{method}"));
            tlv::sequence([method, location.tlv().implicit(6)])
        }))
    }
}

impl Contents for Private {
    fn contents(&self) -> (String, Tlv) {
        (format!("2.999.{}", self.arc), self.value.tlv(Rules::Der))
    }
}
