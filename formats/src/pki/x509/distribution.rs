//! Where revocation lists are to be had (§4.2.1.13, §5.2.5).

use quickfuzz_generate::Generate;

use super::name::{GeneralName, RelativeName, Uri};
use crate::pki::tlv::{self, Tlv};

#[derive(Generate)]
pub(crate) struct DistributionPoint {
    place: Place,
    #[generate(chance = 0.2)]
    issuer: Option<GeneralName>,
    reasons: Reasons,
}

#[derive(Generate)]
pub(crate) enum Place {
    #[generate(weight = 4)]
    Uri(Uri),
    Named(GeneralName),
    BelowIssuer(RelativeName),
}

/// The bits of the reasons that a list covers, if not all.
#[derive(Generate)]
pub(crate) struct Reasons(#[generate(chance = 0.3, range = 1..512)] Option<u16>);

impl DistributionPoint {
    pub fn list(points: &[Self]) -> Tlv {
        tlv::sequence(points.iter().map(|point| {
            let issuer = point.issuer.as_ref().map(|name| name.tlv().explicit(2));
            tlv::present([Some(point.place.tlv()), point.reasons.tlv(1), issuer])
        }))
    }
}

impl Place {
    pub fn tlv(&self) -> Tlv {
        let name = match self {
            Self::Uri(uri) => uri.tlv().implicit(6).explicit(0),
            Self::Named(name) => name.tlv().explicit(0),
            Self::BelowIssuer(name) => name.tlv().implicit(1),
        };
        name.explicit(0)
    }
}

impl Reasons {
    pub fn tlv(&self, tag: u32) -> Option<Tlv> {
        self.0.map(|flags| tlv::named_bits(flags).implicit(tag))
    }
}
