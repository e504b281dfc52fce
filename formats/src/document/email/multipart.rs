//! Writes multiparts (RFC 2046 §5.1).

use super::encode::{Content, Context};
use super::entity::{BoundaryFault, Delimiter, Multipart, MultipartType, Nesting};
use super::header::{Faults, Header};
use super::transfer::{GROUPS, base64};
use crate::Output;
use crate::parts::{Part, Times};

impl Multipart {
    pub fn content(&self, out: &Output, outer: Context<'_>) -> Content {
        let boundary = self.boundary.text(out, outer);
        let is_in_digest = matches!(self.subtype, MultipartType::Digest);
        let context =
            Context { depth: outer.depth + 1, boundary: &boundary, is_in_digest, ..outer };
        let subtype = match self.subtype {
            MultipartType::Plain(subtype) => subtype.to_string(),
            MultipartType::Digest => "digest".to_owned(),
            MultipartType::Signed { is_pgp, .. } => {
                let algorithm = if is_pgp { "pgp-sha256" } else { "sha-256" };
                format!("signed; protocol=\"{}\"; micalg={algorithm}", signature_type(is_pgp))
            }
        };
        Content {
            media_type: Some(format!("multipart/{subtype}{}", self.boundary.parameter(&boundary))),
            data: out.nested(|out| self.write(out, context)),
            transfer: None,
        }
    }

    fn write(&self, out: &mut Output, context: Context<'_>) {
        let (boundary, line_end) = (context.boundary, context.line_end());
        let padding = " ".repeat(self.boundary.padding.unwrap_or(0));
        let delimiter = format!("{line_end}--{boundary}{padding}{line_end}");
        self.preamble.iter().for_each(|text| write!(out, "{text}{line_end}"));
        self.first_delimiter.write(out, |out| out.put(&delimiter[line_end.len()..]));
        self.parts[0].write(out, Header::within(out), context);
        if let MultipartType::Signed { is_pgp, signature } = self.subtype {
            let mut header = Header::within(out);
            header.add_with("Content-Type", |out| out.put(signature_type(is_pgp)));
            header.add_with("Content-Transfer-Encoding", |out| out.put("base64"));
            out.put(&delimiter);
            header.write(out, context.layout, Faults::NONE);
            base64(out, &signature.bytes(), 3 * GROUPS, line_end);
        } else {
            for part in &self.parts[1..] {
                out.put(&delimiter);
                part.write(out, Header::within(out), context);
            }
        }
        if let Some(times) = self.empty_parts {
            Part::Many(times).write(out, |out| write!(out, "{delimiter}{line_end}"));
        }
        self.close_delimiter.write(out, |out| write!(out, "{line_end}--{boundary}--{padding}"));
        out.put(line_end);
        self.epilogue.iter().for_each(|text| write!(out, "{text}{line_end}"));
    }
}

fn signature_type(is_pgp: bool) -> &'static str {
    if is_pgp { "application/pgp-signature" } else { "application/pkcs7-signature" }
}

impl Delimiter {
    /// It begins with its depth, since no boundary may begin with one of those around it.
    fn text(&self, out: &Output, outer: Context<'_>) -> String {
        let word = &self.word;
        match self.fault {
            Some(BoundaryFault::Empty) => String::new(),
            Some(BoundaryFault::Inherited) => outer.boundary.to_owned(),
            Some(BoundaryFault::Extended) => format!("{}{word}", outer.boundary),
            Some(BoundaryFault::Overlong(times)) => "b".repeat(times.fitting(out, 32)),
            _ => format!("{}_{word}{}", outer.depth, self.punctuation.map_or("", |it| it.0)),
        }
    }

    fn parameter(&self, boundary: &str) -> String {
        match self.fault {
            Some(BoundaryFault::Undeclared) => String::new(),
            Some(BoundaryFault::Unused) => "; boundary=unused".to_owned(),
            None if self.punctuation.is_none() => format!("; boundary={boundary}"),
            _ => format!("; boundary=\"{boundary}\""),
        }
    }
}

/// As many levels as `times` says and the budget holds, around an empty text.
pub(super) fn nested(
    out: &Output,
    nesting: Nesting,
    times: Times,
    is_closed: bool,
    line_end: &str,
) -> Content {
    let media_type = |level: usize| match nesting {
        Nesting::Multiparts => format!("multipart/mixed;boundary={level}n"),
        Nesting::Digests => format!("multipart/digest;boundary={level}n"),
        Nesting::Messages => "message/rfc822".to_owned(),
    };
    let opening = |level: usize| match nesting {
        Nesting::Multiparts => format!("--{level}n{line_end}"),
        Nesting::Digests => format!("--{level}n{line_end}{line_end}"),
        Nesting::Messages => String::new(),
    };
    let header = |level| format!("Content-Type:{}{line_end}{line_end}", media_type(level));
    let closing = |level: usize| match nesting {
        Nesting::Multiparts | Nesting::Digests if is_closed => format!("{line_end}--{level}n--"),
        _ => String::new(),
    };
    let widest = 99_999;
    let levels =
        times.fitting(out, [opening(widest), header(widest), closing(widest)].concat().len());
    let data = out.nested(|out| {
        (0..levels).for_each(|level| out.put(opening(level) + &header(level + 1)));
        out.put(opening(levels) + line_end);
        (0..=levels).rev().for_each(|level| out.put(closing(level)));
    });
    Content { media_type: Some(media_type(0)), data, transfer: None }
}
