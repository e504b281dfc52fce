//! The records of pax extended headers: POSIX's, and those of star and libarchive.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use quickfuzz_generate::Generate;

use crate::Output;
use crate::archive::node::{Owner, Time};
use crate::parts::{Blob, Claim, Part, Phrase, Times, Unicode, Word};

const TIMES: &[&str] = &["mtime", "atime", "ctime", "LIBARCHIVE.creationtime"];
const TEXTS: &[&str] = &["uname", "gname", "comment", "RHT.security.selinux", "GNU.volume.label"];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "uid", "gid", "SCHILY.dev", "SCHILY.ino", "SCHILY.nlink", "SCHILY.devminor", "SCHILY.realsize",
];

/// No flag here would make an unpacked file impossible to delete.
#[rustfmt::skip]
const SETTINGS: &[(&str, &str)] = &[
    ("hdrcharset", "BINARY"), ("hdrcharset", "ISO-IR 10646 2000 UTF-8"),
    ("charset", "ISO-IR 8859 1 1998"), ("LIBARCHIVE.symlinktype", "file"),
    ("LIBARCHIVE.symlinktype", "dir"), ("SCHILY.fflags", "nodump"),
    ("SCHILY.fflags", "dump,noatime,hidden"), ("SCHILY.archtype", "exustar"),
];

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "size", "mtime", "uid", "path", "linkpath", "hdrcharset", "", "SCHILY.realsize",
    "SCHILY.acl.access", "SCHILY.acl.ace", "SCHILY.xattr.", "LIBARCHIVE.xattr.%", "SUN.holesdata",
    "GNU.sparse.size", "GNU.sparse.numblocks", "GNU.sparse.offset", "GNU.sparse.numbytes",
    "GNU.sparse.map", "GNU.sparse.major", "GNU.dumpdir", "GNU.volume.size", "GNU.volume.offset",
];
#[rustfmt::skip]
const MISFITS: &[&str] = &[
    "", "-1", "0", "x", "1,", "1,2,3", " 0 512 1024", "1e9", "0.", "-0.5", "9223372036854775807",
    "-9223372036854775809", "99999999999999999999999", "user:", "a\0b", "\u{fffe}",
];

const JUNK: &[&str] = &[
    "",
    "u",
    "g",
    "o",
    "m",
    "default:user",
    "defaultother",
    "#",
    " ",
    "rwz",
    "a:b:c",
    "9999999999",
];

#[derive(Generate)]
pub(super) struct Extended {
    #[generate(mean = 2)]
    records: Vec<Record>,
    pub size: Claim,
    pub present: Part,
}

#[derive(Generate)]
struct Record {
    keyword: Keyword,
    len: Claim,
}

#[derive(Generate)]
enum Keyword {
    #[generate(weight = 2)]
    Time {
        #[generate(with = |source| *source.pick(TIMES))]
        key: &'static str,
        #[generate(chance = 0.1)]
        before_1970: bool,
        time: Time,
        fraction: Option<u32>,
    },
    #[generate(weight = 2)]
    Text(#[generate(with = |source| *source.pick(TEXTS))] &'static str, Unicode),
    #[generate(weight = 2)]
    Number(#[generate(with = |source| *source.pick(NUMBERS))] &'static str, Owner),
    #[generate(weight = 2)]
    Setting(#[generate(with = |source| *source.pick(SETTINGS))] (&'static str, &'static str)),
    Attribute(Word, Blob),
    /// The name is escaped as in a URL, and the value is in Base64.
    EscapedAttribute(Word, u8, Blob),
    #[generate(weight = 2)]
    Acl(Acl),
    /// Solaris's offsets of data and of holes, in turn.
    #[generate(exotic)]
    Holes(#[generate(len = 1..=5)] Vec<u8>),
    Vendor(Word, Phrase),
    #[generate(lie, weight = 4)]
    Misfit(
        #[generate(with = |source| *source.pick(KEYS))] &'static str,
        #[generate(with = |source| *source.pick(MISFITS))] &'static str,
    ),
    #[generate(lie)]
    Malformed(
        #[generate(with = |s| *s.pick(&["6 key\n", "6 a=bc", "a=b\n", "5a=b\n", "0 ", "\0"]))]
        &'static str,
    ),
    #[generate(extreme)]
    Many(Times),
    #[generate(extreme)]
    Endless(Times),
}

/// An access control list, as text.
#[derive(Generate)]
pub(super) struct Acl {
    kind: AclKind,
    #[generate(len = 1..=4)]
    grants: Vec<Grant>,
}

#[derive(Generate, PartialEq)]
enum AclKind {
    Access,
    Default,
    Nfs4,
}

#[derive(Generate)]
struct Grant {
    #[generate(range = 0..4)]
    class: usize,
    named: Option<(Word, Owner)>,
    #[generate(range = 0..1 << 21)]
    rights: u32,
    /// One of its fields is replaced.
    #[generate(lie, weight = 3)]
    garbled: Option<(u8, Junk)>,
}

#[derive(Generate)]
struct Junk(#[generate(with = |source| *source.pick(JUNK))] &'static str);

/// The length of a record with a key and a value of these lengths. It counts its own digits.
pub(super) fn record_len(key: usize, value: usize) -> usize {
    let rest = key + value + 3;
    let digits = |number: usize| number.ilog10() as usize + 1;
    rest + digits(rest + digits(rest))
}

/// Appends `LENGTH KEY=VALUE` and a newline.
pub(super) fn put_record(out: &mut Output, key: &str, value: &[u8], len: Claim) {
    write!(out, "{} {key}=", len.u64(record_len(key.len(), value.len())));
    out.put(value);
    out.push(b'\n');
}

impl Extended {
    pub fn put_records(&self, out: &mut Output) {
        self.records.iter().for_each(|record| record.encode(out));
    }
}

impl Record {
    fn encode(&self, out: &mut Output) {
        let text = |key: &str, value: &str| (key.to_owned(), value.as_bytes().to_vec());
        let (key, value) = match &self.keyword {
            Keyword::Time { key, before_1970, time, fraction } => {
                let sign = if *before_1970 { "-" } else { "" };
                let fraction = fraction.map(|digits| format!(".{digits:09}")).unwrap_or_default();
                text(key, &format!("{sign}{}{fraction}", time.seconds(64)))
            }
            Keyword::Text(key, value) => text(key, value),
            Keyword::Number(key, number) => text(key, &number.id(64).to_string()),
            Keyword::Setting((key, value)) | Keyword::Misfit(key, value) => text(key, value),
            Keyword::Attribute(name, value) => (format!("SCHILY.xattr.user.{name}"), value.bytes()),
            Keyword::EscapedAttribute(name, byte, value) => text(
                &format!("LIBARCHIVE.xattr.user.{name}%{byte:02X}"),
                &BASE64_STANDARD_NO_PAD.encode(value.bytes()),
            ),
            Keyword::Acl(acl) => text(acl.key(), &acl.text()),
            Keyword::Holes(steps) => text("SUN.holesdata", &running_totals(steps)),
            Keyword::Vendor(key, value) => text(&format!("VENDOR.{key}"), value),
            Keyword::Malformed(record) => return out.put(record),
            Keyword::Many(times) => {
                let record = "25 SCHILY.xattr.user.a=b\n";
                return out.put(record.repeat(times.fitting(out, 2 * record.len())));
            }
            Keyword::Endless(times) => text("uname", &"u".repeat(times.fitting(out, 2))),
        };
        put_record(out, &key, &value, self.len);
    }
}

fn running_totals(steps: &[u8]) -> String {
    let totals = steps.iter().scan(0, |total, &step| {
        *total += u32::from(step);
        Some(format!(" {total}"))
    });
    totals.collect()
}

impl Acl {
    fn key(&self) -> &'static str {
        match self.kind {
            AclKind::Access => "SCHILY.acl.access",
            AclKind::Default => "SCHILY.acl.default",
            AclKind::Nfs4 => "SCHILY.acl.ace",
        }
    }

    fn text(&self) -> String {
        let line = if self.kind == AclKind::Nfs4 { Grant::nfs4 } else { Grant::posix };
        self.grants.iter().map(|grant| grant.garble(line(grant))).collect::<Vec<_>>().join(",")
    }

    /// The data of a Solaris `A` member: an octal type and count, and then the text.
    pub fn solaris(&self) -> String {
        let kind = if self.kind == AclKind::Nfs4 { 0o3_000_000 } else { 0o1_000_000 };
        format!("{:o}\0{}\0", kind + self.grants.len(), self.text())
    }
}

impl Grant {
    fn garble(&self, line: String) -> String {
        let Some((position, Junk(junk))) = self.garbled else { return line };
        let mut fields: Vec<_> = line.split(':').collect();
        let at = usize::from(position) % fields.len();
        fields[at] = junk;
        fields.join(":")
    }

    fn posix(&self) -> String {
        let rights = letters("rwx", self.rights);
        match &self.named {
            Some((name, id)) => format!("{}:{name}:{rights}:{}", self.named_class(), id.id(32)),
            None => format!("{}::{rights}", ["user", "group", "other", "mask"][self.class]),
        }
    }

    fn nfs4(&self) -> String {
        let rights = letters("rwxpDdaARWcCos", self.rights);
        let inheritance = letters("fdinSFI", self.rights >> 14);
        let effect = ["allow", "deny", "audit", "alarm"][self.rights as usize % 4];
        let grant = format!("{rights}:{inheritance}:{effect}");
        match &self.named {
            Some((name, id)) => format!("{}:{name}:{grant}:{}", self.named_class(), id.id(32)),
            None => format!("{}@:{grant}", ["owner", "group", "everyone"][self.class % 3]),
        }
    }

    fn named_class(&self) -> &'static str {
        ["user", "group"][self.class % 2]
    }
}

/// Each of `all` whose bit is set, and a dash for each other.
fn letters(all: &str, bits: u32) -> String {
    all.chars()
        .zip(0..)
        .map(|(letter, at)| if bits >> at & 1 == 1 { letter } else { '-' })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_counts_its_own_digits() {
        for len in 0..1100 {
            let record =
                Output::new(1 << 12).nested(|out| put_record(out, "k", &vec![0; len], Claim::True));
            assert!(record.starts_with(format!("{} k=", record.len()).as_bytes()), "{len}");
        }
    }
}
