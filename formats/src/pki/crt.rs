//! Chains of certificates as text. Section numbers are those of RFC 7468.

use base64::prelude::{BASE64_STANDARD, Engine};
use quickfuzz_generate::Generate;

use super::tlv::{self, Flaw, Tlv};
use super::x509::{Certificate, PathRole};
use crate::parts::{Ending, Order, Part, Phrase, Times, Word};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Crt>("crt", "Chain of X.509 certificates in PEM")
    .with_family("pki")
    .with_aliases(&["pem"])
    .with_density(30);

#[derive(Generate)]
struct Crt {
    #[generate(exotic, weight = 0.5)]
    byte_order_mark: bool,
    /// Each is issued by the next.
    #[generate(len = 1.., weight = 3)]
    chain: Vec<Block>,
    /// Its certificates do what a valid path asks of them.
    #[generate(chance = 0.5)]
    is_valid_path: bool,
    /// The last is issued by the first.
    #[generate(lie)]
    cycle: bool,
    order: Order,
    line_end: LineEnd,
    #[generate(chance = 0.1)]
    unfinished_line: bool,
    ending: Ending,
}

#[derive(Generate)]
enum LineEnd {
    #[generate(weight = 4)]
    Lf,
    CrLf,
    #[generate(weight = 0.3)]
    SpaceLf,
    #[generate(exotic, weight = 0.5)]
    Cr,
}

#[derive(Generate)]
struct Block {
    /// §5.2.
    #[generate(chance = 0.2)]
    explanation: Option<Phrase>,
    /// A block with its public key comes first, for readers to pass over.
    #[generate(chance = 0.05)]
    after_key: bool,
    label: Label,
    certificate: Certificate,
    armour: Armour,
    #[generate(extreme)]
    repeated: Option<Times>,
}

#[derive(Generate)]
enum Label {
    #[generate(weight = 20)]
    Certificate,
    /// §5.1.
    Historical,
    /// OpenSSL's, with what the certificate is trusted for after it.
    Trusted { rejects: bool, alias: Option<Word>, flaw: Flaw },
    #[generate(lie, weight = 0.5)]
    Wrong(
        #[generate(with = |s| *s.pick(&["", "X509 CRL", "PKCS7", "CERTIFICATE REQUEST", "certificate"]))]
         &'static str,
    ),
}

/// §2.
#[derive(Generate)]
struct Armour {
    begin: Part,
    #[generate(lie, weight = 1.5)]
    encryption: Option<Encryption>,
    width: Width,
    #[generate(lie, weight = 2)]
    typo: Option<Typo>,
    #[generate(lie, weight = 0.5)]
    end_label: Option<Word>,
    end: Part,
}

/// The headers of RFC 1421 §4.6, on data that is not encrypted.
#[derive(Generate)]
struct Encryption {
    #[generate(with = |s| *s.pick(&["DES-CBC", "DES-EDE3-CBC", "AES-128-CBC", "AES-256-CBC", "AES-", "X"]))]
    cipher: &'static str,
    #[generate(with = |source| *source.pick(&[16, 32, 0, 15, 200]))]
    iv_digits: usize,
}

#[derive(Generate)]
enum Width {
    #[generate(weight = 10)]
    Pem,
    Mime,
    #[generate(exotic, weight = 0.5)]
    Other(#[generate(range = 1..=300)] usize),
    #[generate(exotic, weight = 0.5)]
    OneLine,
}

#[derive(Generate)]
enum Typo {
    #[generate(weight = 3)]
    Inserted(
        u16,
        #[generate(with = |s| *s.pick(&["=", " ", "\n\n", "A", "-", ":", "é", "\0"]))] &'static str,
    ),
    Unpadded,
    Overpadded,
    Empty,
}

impl Encode for Crt {
    fn encode(&self, out: &mut Output) {
        let line_end = match self.line_end {
            LineEnd::Lf => "\n",
            LineEnd::CrLf => "\r\n",
            LineEnd::SpaceLf => " \n",
            LineEnd::Cr => "\r",
        };
        let root = if self.cycle { self.chain.first() } else { self.chain.last() };
        let issuers = self.chain.iter().skip(1).chain(root);
        let encode = |(at, (block, issuer)): (usize, (&Block, &Block))| {
            let role = match at {
                _ if !self.is_valid_path => PathRole::None,
                0 if self.chain.len() > 1 && !self.cycle => PathRole::EndEntity,
                _ => PathRole::Issuer,
            };
            out.nested(|out| block.encode(out, &issuer.certificate, role, line_end))
        };
        let mut blocks: Vec<_> = self.chain.iter().zip(issuers).enumerate().map(encode).collect();
        self.order.apply(&mut blocks);
        let text = blocks.concat();
        let unfinished = text.strip_suffix(line_end.as_bytes()).filter(|_| self.unfinished_line);
        self.ending.write(out, |out| {
            out.put(if self.byte_order_mark { "\u{feff}" } else { "" });
            out.put(unfinished.unwrap_or(&text));
        });
    }
}

impl Block {
    fn encode(&self, out: &mut Output, issuer: &Certificate, role: PathRole, line_end: &str) {
        self.explanation.iter().for_each(|text| write!(out, "Subject: {text}{line_end}"));
        if self.after_key {
            self.armour.write(out, "PUBLIC KEY", &[self.certificate.public_key()], line_end);
        }
        let mut values = vec![self.certificate.tlv(issuer, role, out)];
        let label = match &self.label {
            Label::Certificate => "CERTIFICATE",
            Label::Historical => "X509 CERTIFICATE",
            Label::Trusted { rejects, alias, flaw } => {
                let uses = |arc| tlv::sequence([tlv::oid(&format!("1.3.6.1.5.5.7.3.{arc}"))]);
                let rejected = rejects.then(|| uses(4).implicit(0));
                let trust = tlv::present([Some(uses(1)), rejected, alias.as_ref().map(tlv::utf8)]);
                values.push(flaw.apply(trust));
                "TRUSTED CERTIFICATE"
            }
            Label::Wrong(label) => label,
        };
        (self.repeated.map_or(Part::Once, Part::Many))
            .write(out, |out| self.armour.write(out, label, &values, line_end));
    }
}

impl Armour {
    fn write(&self, out: &mut Output, label: &str, values: &[Tlv], line_end: &str) {
        self.begin.write(out, |out| write!(out, "-----BEGIN {label}-----{line_end}"));
        if let Some(Encryption { cipher, iv_digits }) = self.encryption {
            write!(out, "Proc-Type: 4,ENCRYPTED{line_end}");
            write!(out, "DEK-Info: {cipher},{}{line_end}{line_end}", "A".repeat(iv_digits));
        }
        let mut text =
            BASE64_STANDARD.encode(out.nested(|out| values.iter().for_each(|it| it.write(out))));
        match self.typo {
            Some(Typo::Inserted(at, typo)) => {
                text.insert_str(usize::from(at) % (text.len() + 1), typo)
            }
            Some(Typo::Unpadded) => text.retain(|char| char != '='),
            Some(Typo::Overpadded) => text += "===",
            Some(Typo::Empty) => text.clear(),
            None => {}
        }
        let width = match self.width {
            Width::Pem => 64,
            Width::Mime => 76,
            Width::Other(width) => width,
            Width::OneLine => usize::MAX,
        };
        for line in text.as_bytes().chunks(width) {
            out.put(line);
            out.put(line_end);
        }
        let label = self.end_label.as_deref().unwrap_or(label);
        self.end.write(out, |out| write!(out, "-----END {label}-----{line_end}"));
    }
}
