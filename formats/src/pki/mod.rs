//! ASN.1, and the certificates that are written in it.

mod asn1;
mod crl;
mod crt;
mod signing;
mod tlv;
mod x509;

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    asn1::FORMAT,
    x509::FORMAT,
    crt::FORMAT,
    crl::FORMAT,
    // One a line.
];

pub(crate) const READERS: &[Reader] = &[tlv::tree::read_pem, tlv::tree::read];
