//! OpenSSL checks the signatures.

use std::fs;
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;
use crate::pki::x509::algorithm::Hash;
use crate::{Options, Output, Profile};

const AUTHORITIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus/authorities.pem");

/// The keys that cannot sign, or cannot with all of their parameters.
const UNSIGNED: &[&str] = &[
    "Key::Dsa",
    "Key::DiffieHellman",
    "ModernCurve::Ed448",
    "ModernCurve::X25519",
    "ModernCurve::X448",
    "Key::RsaPss",
];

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

/// So many files, without these constructions and with that lie alone.
fn files(format: &str, count: u64, without: &[&str], lie: Option<&str>) -> Vec<Vec<u8>> {
    let options = Options {
        profile: if lie.is_some() { Profile::Hostile } else { Profile::Valid },
        size: if format == "crt" { 25 } else { 5 },
        without: without.iter().map(|&name| name.into()).collect(),
        ..Options::default()
    };
    let model = crate::all().find(|it| it.name() == format).unwrap().model(&options).unwrap();
    let is_wanted = |&seed: &u64| lie.is_none_or(|lie| model.lies(&model.record(seed)) == [lie]);
    (0..).filter(is_wanted).take(count as usize).map(|seed| model.generate(seed).unwrap()).collect()
}

/// What it prints, and whether it succeeds.
fn openssl(folder: &Path, arguments: &str) -> (String, bool) {
    let output =
        Command::new("openssl").args(arguments.split(' ')).current_dir(folder).output().unwrap();
    (
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        output.status.success(),
    )
}

/// Verifies the first certificate of each file, trusting its last and the authorities.
fn verify(files: impl IntoIterator<Item = String>) -> Vec<(String, bool)> {
    let folder = tempfile::tempdir().unwrap();
    let authorities = fs::read_to_string(AUTHORITIES).unwrap();
    let verify = |chain: String| {
        let root = &chain[chain.rfind("-----BEGIN").unwrap()..];
        fs::write(folder.path().join("trusted"), [root, "\n", &authorities].join("")).unwrap();
        fs::write(folder.path().join("chain"), chain).unwrap();
        let options =
            "-check_ss_sig -no_check_time -ignore_critical -show_chain -no-CApath -no-CAstore";
        openssl(folder.path(), &format!("verify {options} -CAfile trusted -untrusted chain chain"))
    };
    files.into_iter().map(verify).collect()
}

fn count(verdicts: &[(String, bool)], text: &str) -> usize {
    verdicts.iter().filter(|verdict| verdict.0.contains(text)).count()
}

/// `UPDATE_CORPUS=1` writes it anew.
#[test]
fn the_file_of_the_authorities_has_each_with_a_host_that_it_vouches_for() {
    let all = [Authority::Rsa, Authority::Ecdsa, Authority::Ed25519];
    let [roots, hosts] =
        [None, Some("host.invalid")].map(|host| all.map(|it| certificate(it, host)));
    let text = roots.concat() + &hosts.concat();
    if std::env::var_os("UPDATE_CORPUS").is_some() {
        fs::write(AUTHORITIES, &text).unwrap();
    }
    assert_eq!(fs::read_to_string(AUTHORITIES).unwrap(), text);
    let verdicts = verify(hosts.into_iter().zip(roots).map(|(host, root)| host + &root));
    assert_eq!(count(&verdicts, "depth=1"), 3, "{verdicts:?}");
}

#[test]
fn certificates_verify_unless_they_are_forged() {
    let without = [UNSIGNED, &["Issuer::Other"]].concat();
    let verdicts = |count, lie| {
        verify(files("x509", count, &without, lie).iter().map(|it| pem("CERTIFICATE", it)))
    };
    let (valid, forged) = (verdicts(40, None), verdicts(6, Some("Signature::forgery")));
    assert_eq!(count(&valid, "signature failure"), 0, "{valid:?}");
    assert!(count(&valid, ": OK") >= 25, "{valid:?}");
    assert!(count(&forged, ": OK") == 0 && count(&forged, "signature failure") >= 3, "{forged:?}");
}

#[test]
fn chains_verify() {
    let without = [UNSIGNED, &["Issuer::Other", "Label::Trusted", "Block::after_key"]].concat();
    let verdicts = verify(
        files("crt", 40, &without, None).into_iter().map(|it| String::from_utf8(it).unwrap()),
    );
    assert_eq!(count(&verdicts, "signature failure"), 0, "{verdicts:?}");
    assert!(count(&verdicts, ": OK") >= 15 && count(&verdicts, "depth=2") >= 2, "{verdicts:?}");
}

#[test]
fn revocation_lists_verify_unless_they_are_forged() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(AUTHORITIES, folder.path().join("trusted")).unwrap();
    let verify = |list: Vec<u8>| {
        let names_authority = memchr::memmem::find(&list, b".authority.invalid").is_some();
        fs::write(folder.path().join("list"), list).unwrap();
        names_authority.then(|| {
            openssl(folder.path(), "crl -inform DER -in list -noout -verify -CAfile trusted")
        })
    };
    let lists = |count, lie| files("crl", count, &["Crl::names_authority::false"], lie);
    let verdicts = |count, lie| Vec::from_iter(lists(count, lie).into_iter().filter_map(verify));
    let (valid, forged) = (verdicts(25, None), verdicts(8, Some("Signature::forgery")));
    assert!(valid.len() >= 10 && count(&valid, "verify OK") == valid.len(), "{valid:?}");
    assert!(!forged.is_empty() && count(&forged, "verify failure") == forged.len(), "{forged:?}");
}
