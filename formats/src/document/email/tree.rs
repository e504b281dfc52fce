//! A message as a tree: its fields, the parts of a multipart, and each body decoded. A body is
//! written with the boundary and the transfer encoding that its header then names.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::transfer::{GROUPS, LINE_LEN, base64, quoted_printable};
use crate::tree::{Bytes, Cursor, MOST_PARTS, Node, Part, Writer, text};

pub(in crate::document) fn read(file: &Bytes) -> Option<Node> {
    let fields = fields(&mut Cursor::big(file))?;
    let has = |name| body_of(&fields, name).is_some();
    // Other texts have lines of this shape too.
    (has("content-type") || has("from") && has("date")).then(|| entity(file))?
}

fn entity(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::big(bytes);
    let fields = fields(&mut cursor)?;
    let blank_line = line(&mut cursor)?;
    let line_end = if blank_line.starts_with(b"\r") { "\r\n" } else { "\n" };
    let body = cursor.rest();
    let multipart = boundary(&fields).and_then(|it| Some((split(&body, &it)?, it)));
    let data = || Part::data("mime body", Encoding::of(&fields).decode(&body));
    let header = Part::group("mail header", fields.clone());
    let Some((pieces, first_boundary)) = multipart else {
        return Some(Node::new(vec![header, data()], move |parts, out| {
            out.parts(&parts[..1]);
            out.put(line_end);
            Encoding::of(parts[0].members()).encode(out, parts[1].bytes(), line_end);
        }));
    };
    Some(Node::new([vec![header], pieces].concat(), move |parts, out| {
        let boundary = boundary(parts[0].members());
        write_multipart(out, parts, boundary.as_ref().unwrap_or(&first_boundary), line_end);
    }))
}

/// The next line, with its end.
fn line(cursor: &mut Cursor) -> Option<Bytes> {
    cursor.span(|cursor| cursor.until(b'\n')).map(|(line, _)| line)
}

/// The fields up to a blank line. `None` if any other line comes first.
fn fields(cursor: &mut Cursor) -> Option<Vec<Part>> {
    let mut fields = Vec::new();
    while !matches!(cursor.peek(), [b'\n', ..] | [b'\r', b'\n', ..]) {
        let rest = cursor.peek();
        let name_len = rest.iter().position(|&byte| !byte.is_ascii_graphic() || byte == b':')?;
        let is_postmark = fields.is_empty() && rest.starts_with(b"From ");
        let is_field = name_len > 0 && rest[name_len] == b':' && fields.len() < MOST_PARTS;
        let name = (is_field || is_postmark).then(|| rest[..name_len].to_ascii_lowercase())?;
        let (field, ()) = cursor.span(|cursor| {
            line(cursor)?;
            while matches!(cursor.peek(), [b' ' | b'\t', ..]) {
                line(cursor)?;
            }
            Some(())
        })?;
        fields.push(Part::framed("mail field", field, text::read).named(name).item());
    }
    Some(fields)
}

/// The body of the first field that has this name.
fn body_of<'a>(fields: &'a [Part], name: &str) -> Option<&'a [u8]> {
    fields.iter().find_map(|field| {
        let (start, rest) = field.bytes().split_at_checked(name.len())?;
        let body = rest.strip_prefix(b":").filter(|_| start.eq_ignore_ascii_case(name.as_bytes()));
        body.map(<[u8]>::trim_ascii)
    })
}

fn boundary(fields: &[Part]) -> Option<Vec<u8>> {
    const KEY: &[u8] = b"boundary=";

    let content_type = body_of(fields, "content-type")?;
    let lower =
        Some(content_type.to_ascii_lowercase()).filter(|it| it.starts_with(b"multipart/"))?;
    let value = &content_type[memchr::memmem::find(&lower, KEY)? + KEY.len()..];
    let (value, ends): (_, &[u8]) = match value.strip_prefix(b"\"") {
        Some(quoted) => (quoted, b"\""),
        None => (value, b"; \t\r\n"),
    };
    let unfolded =
        value.iter().take_while(|it| !ends.contains(it)).filter(|it| !b"\r\n".contains(it));
    // Each part repeats it, so a long one could make a vast file of a small one.
    Some(Vec::from_iter(unfolded.copied())).filter(|it| (1..=200).contains(&it.len()))
}

/// The preamble, the group of the parts, and the epilogue. `None` if there is no part.
fn split(body: &Bytes, boundary: &[u8]) -> Option<Vec<Part>> {
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    let mut is_closed = false;
    for line in body.split_inclusive(|&byte| byte == b'\n') {
        end += line.len();
        let rest = line.strip_prefix(b"--").and_then(|line| line.strip_prefix(boundary));
        let Some(rest @ (b"" | b"--")) = rest.map(<[u8]>::trim_ascii_end) else { continue };
        // The line break before a delimiter belongs to the delimiter.
        let piece = &body[start..end - line.len()];
        let piece = piece.strip_suffix(b"\r\n").or(piece.strip_suffix(b"\n")).unwrap_or(piece);
        pieces.push(body.slice(start..start + piece.len()));
        (start, is_closed) = (end, !rest.is_empty());
        if is_closed || pieces.len() == MOST_PARTS {
            break;
        }
    }
    pieces.push(body.slice(start..));
    let epilogue = if is_closed { pieces.pop()? } else { Bytes::new() };
    let (preamble, parts) = pieces.split_first().filter(|(_, parts)| !parts.is_empty())?;
    let parts = parts.iter().map(|part| Part::framed("mime part", part.clone(), entity).item());
    Some(vec![
        Part::leaf("mime preamble", preamble.clone()),
        Part::group("mime parts", parts.collect()),
        Part::leaf("mime epilogue", epilogue),
    ])
}

fn write_multipart(out: &mut Writer<'_>, parts: &[Part], boundary: &[u8], line_end: &str) {
    let [header, preamble, members, epilogue] = parts else { return };
    out.parts(header.members());
    out.put(line_end);
    if preamble.size() > 0 {
        out.put([preamble.bytes(), line_end.as_bytes()].concat());
    }
    let line_end = line_end.as_bytes();
    for member in members.members() {
        out.put([b"--", boundary, line_end, member.bytes(), line_end].concat());
    }
    out.put([b"--", boundary, b"--", line_end, epilogue.bytes()].concat());
}

#[derive(Clone, Copy)]
enum Encoding {
    Identity,
    Base64,
    QuotedPrintable,
}

impl Encoding {
    fn of(fields: &[Part]) -> Self {
        match body_of(fields, "content-transfer-encoding").unwrap_or_default() {
            name if name.eq_ignore_ascii_case(b"base64") => Self::Base64,
            name if name.eq_ignore_ascii_case(b"quoted-printable") => Self::QuotedPrintable,
            _ => Self::Identity,
        }
    }

    fn encode(self, out: &mut Writer<'_>, data: &[u8], line_end: &str) {
        match self {
            Self::Identity => out.put(data),
            Self::Base64 => base64(out, data, 3 * GROUPS, line_end),
            Self::QuotedPrintable => quoted_printable(out, data, LINE_LEN, line_end),
        }
    }

    /// What does not belong is skipped in base64, and kept in quoted-printable.
    fn decode(self, body: &Bytes) -> Bytes {
        match self {
            Self::Identity => body.clone(),
            Self::Base64 => decode_base64(body).into(),
            Self::QuotedPrintable => decode_quoted_printable(body).into(),
        }
    }
}

fn decode_base64(body: &[u8]) -> Vec<u8> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let mut digits: Vec<_> = body.iter().copied().filter(is_digit).collect();
    let len = digits.len() * 3 / 4;
    // With whole groups, no spare bits can be wrong.
    digits.resize(digits.len().next_multiple_of(4), b'A');
    let mut data = BASE64_STANDARD_NO_PAD.decode(digits).unwrap_or_default();
    data.truncate(len);
    data
}

fn decode_quoted_printable(mut body: &[u8]) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
    let mut data = Vec::with_capacity(body.len());
    while let Some((&byte, rest)) = body.split_first() {
        body = match (byte, rest) {
            (b'=', [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..]) => rest,
            (b'=', [high, low, rest @ ..])
                if let Some((high, low)) = digit(high).zip(digit(low)) =>
            {
                data.push(high << 4 | low);
                rest
            }
            _ => {
                data.push(byte);
                rest
            }
        };
    }
    data
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(boundary: &str, first: &str, second: &str) -> Vec<u8> {
        let part = |encoding, body| {
            format!("--{boundary}\nContent-Transfer-Encoding: {encoding}\n\n{body}\n")
        };
        let parts = part("base64", first) + &part("quoted-printable", second);
        format!("Content-Type: multipart/mixed; boundary={boundary}\n\n{parts}--{boundary}--\n")
            .into()
    }

    #[test]
    fn a_patch_gets_through_the_transfer_encodings_and_to_every_delimiter() {
        let file = Part::file(&message("old", "b25l\n", "t=77=\no"));
        let content = file.content();
        let place = |text: &str| {
            let at = memchr::memmem::find(&content, text.as_bytes()).unwrap();
            at..at + text.len()
        };
        let patches = [(place("old"), &b"new"[..]), (place("one"), b"1"), (place("two"), b"2=")];
        assert_eq!(file.with_content(&patches).bytes(), message("new", "MQ==\n", "2=3D"));
    }
}
