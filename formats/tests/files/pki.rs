//! OpenSSL checks the signatures.

use std::fs;
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use quickfuzz_formats::Profile;

use crate::support::Files;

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

/// OpenSSL takes lines of any length.
fn pem(der: &[u8]) -> String {
    let text = BASE64_STANDARD.encode(der);
    format!("-----BEGIN CERTIFICATE-----\n{text}\n-----END CERTIFICATE-----\n")
}

/// So many files, without these constructions and with that lie alone.
fn files(format: &str, count: u64, without: &[&str], lie: Option<&str>) -> Vec<Vec<u8>> {
    let profile = if lie.is_some() { Profile::Hostile } else { Profile::Valid };
    let size = if format == "crt" { 25 } else { 5 };
    let model = Files::of(format).profile(profile).size(size).without(without).model();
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

#[test]
fn each_authority_vouches_for_its_host() {
    let text = fs::read_to_string(AUTHORITIES).unwrap();
    let certificates: Vec<_> = text.split_inclusive("-----END CERTIFICATE-----\n").collect();
    let (roots, hosts) = certificates.split_at(3);
    let verdicts = verify(hosts.iter().zip(roots).map(|(&host, &root)| [host, root].concat()));
    assert_eq!(count(&verdicts, "depth=1"), 3, "{verdicts:?}");
}

#[test]
fn certificates_verify_unless_they_are_forged() {
    let without = [UNSIGNED, &["Issuer::Other"]].concat();
    let verdicts =
        |count, lie| verify(files("x509", count, &without, lie).iter().map(|it| pem(it)));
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
