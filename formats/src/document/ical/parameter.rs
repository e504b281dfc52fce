//! Parameters (§3.2), and the addresses that they and properties hold.

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::line::{Line, line, list};
use crate::parts::{Unicode, Word};

/// Those of a person that take one of a few words (§3.2, RFC 6638 §7).
#[rustfmt::skip]
const KEYWORDS: &[(&str, &[&str])] = &[
    ("CUTYPE", &["INDIVIDUAL", "GROUP", "RESOURCE", "ROOM", "UNKNOWN", "X-A"]),
    ("ROLE", &["CHAIR", "REQ-PARTICIPANT", "OPT-PARTICIPANT", "NON-PARTICIPANT", "X-A"]),
    ("PARTSTAT", &["NEEDS-ACTION", "ACCEPTED", "DECLINED", "TENTATIVE", "DELEGATED", "X-A"]),
    ("RSVP", &["TRUE", "FALSE"]),
    ("SCHEDULE-AGENT", &["SERVER", "CLIENT", "NONE"]),
    ("SCHEDULE-FORCE-SEND", &["REQUEST", "REPLY"]),
    ("SCHEDULE-STATUS", &["2.0", "\"1.2\",\"3.7\""]),
];

#[derive(Generate)]
pub(super) struct Address {
    user: Word,
    host: Word,
}

#[derive(Generate)]
pub(super) struct Uri {
    host: Word,
    path: Word,
}

/// An attendee or an organizer (§3.8.4.1, §3.8.4.3).
#[derive(Generate)]
pub(super) struct Person {
    address: Address,
    #[generate(mean = 2)]
    details: Vec<Detail>,
}

#[derive(Generate)]
enum Detail {
    #[generate(weight = 2)]
    CommonName(Value),
    #[generate(weight = 5)]
    Keyword(#[generate(with = keyword)] (&'static str, &'static str)),
    Others(
        #[generate(with = |s| *s.pick(&["MEMBER", "DELEGATED-TO", "DELEGATED-FROM"]))] &'static str,
        #[generate(len = 1..=2)] Vec<Address>,
    ),
    SentBy(Address),
    Directory(Uri),
}

/// A parameter of any text.
#[derive(Generate)]
pub(super) enum Remark {
    Language(#[generate(with = |s| *s.pick(&["en", "de-CH", "zh-Hant-TW"]))] &'static str),
    Alternative(Uri),
    Experimental(Word, #[generate(len = 1..=2)] Vec<Value>),
    Unregistered(Word, Value),
}

#[derive(Generate)]
pub(super) struct Value {
    text: Unicode,
    /// Even where it need not be.
    quoted: bool,
    #[generate(chance = 0.15)]
    has_line_break: bool,
}

fn keyword(source: &mut quickfuzz_generate::Source<'_>) -> (&'static str, &'static str) {
    let (name, values) = *source.pick(KEYWORDS);
    (name, *source.pick(values))
}

fn quoted(value: impl Display) -> String {
    format!("\"{value}\"")
}

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "mailto:{}@{}.invalid", self.user, self.host)
    }
}

impl Display for Uri {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "https://{}.invalid/{}", self.host, self.path)
    }
}

impl Display for Value {
    /// With the escapes of RFC 6868. Readers disagree on backslashes here, so it has none.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.text.replace('^', "^^").replace('"', "^'").replace('\\', "/");
        text += if self.has_line_break { "^n" } else { "" };
        f.write_str(&if self.quoted || text.contains([':', ';', ',']) {
            quoted(text)
        } else {
            text
        })
    }
}

impl Person {
    /// With the first of its details of each name.
    pub fn line(&self, name: &str) -> Line {
        let mut details: Vec<_> = self.details.iter().map(Detail::parameter).collect();
        details.sort_by_key(|detail| detail.0);
        details.dedup_by_key(|detail| detail.0);
        details.iter().fold(line(name, &self.address), |line, (name, value)| line.with(name, value))
    }
}

impl Detail {
    fn parameter(&self) -> (&'static str, String) {
        match self {
            Self::CommonName(name) => ("CN", name.to_string()),
            Self::Keyword((name, value)) => (name, (*value).to_owned()),
            Self::Others(name, addresses) => (name, list(addresses.iter().map(quoted))),
            Self::SentBy(address) => ("SENT-BY", quoted(address)),
            Self::Directory(uri) => ("DIR", quoted(uri)),
        }
    }
}

impl Remark {
    pub fn add_to(&self, line: Line) -> Line {
        match self {
            Self::Language(tag) => line.with("LANGUAGE", tag),
            Self::Alternative(uri) => line.with("ALTREP", quoted(uri)),
            Self::Experimental(name, values) => line.with(&format!("X-{name}"), list(values)),
            Self::Unregistered(name, value) => line.with(&format!("NEW-{name}"), value),
        }
    }
}
