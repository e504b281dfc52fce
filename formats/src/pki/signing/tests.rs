//! Writes the authorities' certificates, which users give their verifier to trust.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;
use crate::Output;
use crate::pki::x509::algorithm::Hash;

const AUTHORITIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus/authorities.pem");

fn pem(label: &str, der: &[u8]) -> String {
    let lines: String = der.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// The authority's own, or that of a host which has the same key.
fn certificate(authority: Authority, host: Option<&str>) -> String {
    let identifier = |oid, parameters: Option<Tlv>| tlv::present([Some(tlv::oid(oid)), parameters]);
    let (algorithm, key) = match authority.signer() {
        Signer::Rsa(key) | Signer::RsaPss(key, _) => {
            let numbers =
                tlv::sequence([tlv::unsigned(&key.modulus()), tlv::integer(key.exponent)]);
            let [signing, kind] = ["1.2.840.113549.1.1.11", "1.2.840.113549.1.1.1"];
            (
                identifier(signing, Some(tlv::null())),
                [identifier(kind, Some(tlv::null())), numbers.in_bits()],
            )
        }
        Signer::Ecdsa(curve) => {
            let point = tlv::bits(&[vec![4], curves::bytes(curve.base_point)].concat(), 0);
            let kind = identifier("1.2.840.10045.2.1", Some(tlv::oid(curve.oid)));
            (identifier("1.2.840.10045.4.3.2", None), [kind, point])
        }
        Signer::Ed25519 => (
            identifier("1.3.101.112", None),
            [identifier("1.3.101.112", None), tlv::bits(&ED25519_KEY, 0)],
        ),
    };
    let (issuer, _) = authority.identity();
    let dates =
        [(tlv::tag::UTC_TIME, "000101000000Z"), (tlv::tag::GENERALIZED_TIME, "99991231235959Z")];
    let constraints = tlv::present([tlv::flag(host.is_none())]).in_octets();
    let signed = tlv::sequence([
        tlv::integer(2).explicit(0),
        tlv::integer(1 + u8::from(host.is_some())),
        algorithm.clone(),
        issuer.clone(),
        tlv::sequence(dates.map(|(tag, date)| tlv::primitive(tag, date))),
        host.map_or(issuer, common_name),
        tlv::sequence(key),
        tlv::sequence([tlv::sequence([tlv::oid("2.5.29.19"), tlv::boolean(true), constraints])])
            .explicit(3),
    ]);
    let der = |tlv: &Tlv| Output::new(usize::MAX).nested(|out| tlv.write(out));
    let signature = match (authority.signer(), der(&signed)) {
        (Signer::Rsa(key) | Signer::RsaPss(key, _), it) => {
            tlv::bits(&key.sign(&Hash::Sha256.digest_info(&it)).unwrap(), 0)
        }
        (Signer::Ecdsa(curve), it) => {
            tlv::sequence(ecdsa(curve, &Hash::Sha256.of(&it)).chunks(32).map(tlv::unsigned))
                .in_bits()
        }
        (Signer::Ed25519, it) => tlv::bits(&ed25519(&it), 0),
    };
    pem("CERTIFICATE", &der(&tlv::sequence([signed, algorithm, signature])))
}

/// `UPDATE_CORPUS=1` writes it anew.
#[test]
fn the_file_of_the_authorities_has_each_and_then_a_host_for_each() {
    let all = [Authority::Rsa, Authority::Ecdsa, Authority::Ed25519];
    let certificates = [None, Some("host.invalid")].map(|host| all.map(|it| certificate(it, host)));
    let text = certificates.as_flattened().concat();
    if std::env::var_os("UPDATE_CORPUS").is_some() {
        fs::write(AUTHORITIES, &text).unwrap();
    }
    assert_eq!(fs::read_to_string(AUTHORITIES).unwrap(), text);
}
