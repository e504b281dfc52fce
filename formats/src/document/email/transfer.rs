//! Content transfer encodings (RFC 2045 §6).

use base64::prelude::{BASE64_STANDARD, Engine};
use quickfuzz_generate::Generate;

use crate::Output;
use crate::markup::Slip;
use crate::parts::{Claim, Ending, Part, words};

/// The longest line of base64 and of quoted-printable, and the same in groups of base64.
pub(super) const LINE_LEN: usize = 76;
pub(super) const GROUPS: usize = LINE_LEN / 4;

#[derive(Clone, Copy, Generate)]
pub(super) struct Transfer {
    mechanism: Mechanism,
    #[generate(lie)]
    false_label: Option<MechanismName>,
    slip: Slip,
    ending: Ending,
}

#[derive(Clone, Copy, Generate)]
enum Mechanism {
    /// The data as it is, under the narrowest of `7bit`, `8bit` and `binary` that fits.
    Identity {
        states_default: bool,
    },
    QuotedPrintable(#[generate(range = 8..=LINE_LEN)] usize),
    /// With so many groups in a line.
    Base64(#[generate(range = 1..=GROUPS)] usize),
    /// Of POSIX's `uuencode`, which mailers used before MIME.
    #[generate(weight = 0.5)]
    Uuencode {
        name: UuencodeName,
        line_len: Claim,
        end: Part,
    },
    /// In one line.
    #[generate(lie, weight = 0.5)]
    EndlessBase64,
    /// Each group is padded.
    #[generate(lie, weight = 0.5)]
    PaddedBase64,
}

words! {
    UuencodeName = "x-uuencode x-uuencode uuencode x-uue";
    MechanismName = [
        "base64", "quoted-printable", "7bit", "8bit", "binary", "x-uuencode", "x-unknown", "7-bit",
        "base64 (a)", "\"base64\"", "",
    ];
}

impl Transfer {
    /// The body of `Content-Transfer-Encoding`, if the entity has that field.
    pub fn label(self, data: &[u8]) -> Option<&'static str> {
        let label = match self.mechanism {
            Mechanism::Identity { states_default } => {
                Some(identity_label(data)).filter(|&label| states_default || label != "7bit")
            }
            Mechanism::QuotedPrintable(_) => Some("quoted-printable"),
            Mechanism::Base64(_) | Mechanism::EndlessBase64 | Mechanism::PaddedBase64 => {
                Some("base64")
            }
            Mechanism::Uuencode { name, .. } => Some(name.0),
        };
        self.false_label.map(|name| name.0).or(label)
    }

    pub fn write(self, out: &mut Output, data: &[u8], line_end: &str) {
        let encode = |out: &mut Output| match self.mechanism {
            Mechanism::Identity { .. } => out.put(data),
            Mechanism::QuotedPrintable(width) => quoted_printable(out, data, width, line_end),
            Mechanism::Base64(groups) => base64(out, data, 3 * groups, line_end),
            Mechanism::EndlessBase64 => base64(out, data, usize::MAX, line_end),
            Mechanism::PaddedBase64 => base64(out, data, 2, ""),
            Mechanism::Uuencode { line_len, end, .. } => {
                write!(out, "begin 644 data{line_end}");
                uuencode(out, data, line_len, line_end);
                end.write(out, |out| write!(out, "`{line_end}end{line_end}"));
            }
        };
        self.ending.write(out, |out| self.slip.write(out, encode));
    }
}

/// RFC 2045 §2.7 to §2.9.
pub(super) fn identity_label(data: &[u8]) -> &'static str {
    let is_text = |line: &[u8]| {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        line.len() <= 998 && memchr::memchr2(0, b'\r', line).is_none()
    };
    match data.split(|&byte| byte == b'\n').all(is_text) {
        false => "binary",
        true if data.is_ascii() => "7bit",
        true => "8bit",
    }
}

/// RFC 2045 §6.8, with `per_line` bytes of the data in a line.
pub(super) fn base64(out: &mut Output, data: &[u8], per_line: usize, line_end: &str) {
    for line in data.chunks(per_line) {
        out.put(BASE64_STANDARD.encode(line));
        out.put(line_end);
    }
}

/// RFC 2045 §6.7. A `line_end` in the data stays one.
pub(super) fn quoted_printable(out: &mut Output, mut data: &[u8], width: usize, line_end: &str) {
    let mut line_start = out.len();
    while let Some((&byte, rest)) = data.split_first() {
        if let Some(rest) = data.strip_prefix(line_end.as_bytes()) {
            out.put(line_end);
            (data, line_start) = (rest, out.len());
            continue;
        }
        if out.len() - line_start + "=XX=".len() > width {
            write!(out, "={line_end}");
            line_start = out.len();
        }
        let is_literal = match byte {
            b' ' | b'\t' => !rest.is_empty() && !rest.starts_with(line_end.as_bytes()),
            // After a soft break, it could begin a boundary.
            b'-' => out.len() > line_start,
            _ => byte.is_ascii_graphic() && byte != b'=',
        };
        if is_literal {
            out.push(byte)
        } else {
            write!(out, "={byte:02X}")
        }
        data = rest;
    }
}

fn uuencode(out: &mut Output, data: &[u8], line_len: Claim, line_end: &str) {
    let digit = |bits: u32| if bits.is_multiple_of(64) { b'`' } else { b' ' + (bits % 64) as u8 };
    for line in data.chunks(45) {
        out.push(digit(line_len.u32(line.len())));
        for group in line.chunks(3) {
            let bits = group.iter().zip([16, 8, 0]).map(|(&byte, at)| u32::from(byte) << at).sum();
            out.put([18, 12, 6, 0].map(|at| digit(u32::unbounded_shr(bits, at))));
        }
        out.put(line_end);
    }
}
