//! A tar file as a tree: members with their headers' fields, and the records of pax headers.

use std::ops::Range;

use super::header::{self, BLOCK, FLAG, Header, MAGIC, SIZE, put_blocks};
use crate::tree::{ByteOrder, Bytes, Cursor, Node, Part};

/// All of a header but its size, its checksum and its type.
const FIELDS: [(&str, Range<usize>); 12] = [
    ("member name", header::NAME),
    ("mode", header::MODE),
    ("uid", header::UID),
    ("gid", header::GID),
    ("modified", header::MODIFIED),
    ("member name", header::LINK),
    ("magic", MAGIC),
    ("owner", header::USER),
    ("owner", header::GROUP),
    ("device", header::MAJOR),
    ("device", header::MINOR),
    ("prefix", header::PREFIX.start..BLOCK),
];

pub(in crate::archive) fn read(file: &Bytes) -> Option<Node> {
    file.get(MAGIC)?.starts_with(b"ustar").then_some(())?;
    Some(Node::plain(Cursor::big(file).items(|cursor| {
        let (bytes, (header, _)) = cursor.span(take_member)?;
        Some(Part::framed("tar member", bytes, member).named(header[FLAG]))
    })))
}

/// Its header and its data. The blocks of zeroes at the end are none.
fn take_member(cursor: &mut Cursor) -> Option<(Bytes, Bytes)> {
    let header = cursor.take(BLOCK)?;
    let size = match &header[SIZE] {
        [0x80, base256 @ ..] => ByteOrder::Big.read(base256),
        octal => {
            u64::from_str_radix(str::from_utf8(octal).ok()?.trim_matches([' ', '\0']), 8).ok()?
        }
    };
    let data = cursor.take(size)?;
    cursor.skip(data.len().wrapping_neg() % BLOCK)?;
    Some((header, data))
}

fn member(bytes: &Bytes) -> Option<Node> {
    let (header, data) = take_member(&mut Cursor::big(bytes))?;
    let field = |(kind, range): (_, Range<usize>)| {
        let len = header[range.clone()].iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1);
        Part::leaf(kind, header.slice(range).slice(..len))
    };
    let mut parts = Vec::from(FIELDS.map(field));
    parts.push(Part::field("member type", header.slice(FLAG..=FLAG), ByteOrder::Big));
    parts.push(match header[FLAG] {
        b'x' | b'g' => Part::framed("pax records", data, records),
        _ => Part::data("member data", data),
    });
    Some(Node::new(parts, |parts, out| {
        let (mut header, data) = (Header::blank(), parts[FIELDS.len() + 1].bytes());
        FIELDS
            .into_iter()
            .zip(parts)
            .for_each(|((_, range), part)| header.text(range, part.bytes()));
        header.number(SIZE, out.claim(data.len()));
        header.write(out, parts[FIELDS.len()].number() as u8);
        put_blocks(out, data);
    }))
}

/// Each is `LENGTH KEY=VALUE` and a newline.
fn records(data: &Bytes) -> Option<Node> {
    let open = |record: &Bytes| {
        let mut cursor = Cursor::big(&record.slice(..record.len().checked_sub(1)?));
        let (_, key) = (cursor.until(b' ')?, cursor.until(b'=')?);
        let value = Part::data("pax value", cursor.rest()).named(&key);
        Some(Node::new(vec![Part::leaf("pax key", key), value], |parts, out| {
            let len = out.claim(super::pax::record_len(parts[0].size(), parts[1].size()));
            write!(out, "{len} ");
            out.put([parts[0].bytes(), b"=", parts[1].bytes(), b"\n"].concat());
        }))
    };
    Some(Node::plain(Cursor::big(data).items(|cursor| {
        let len: usize = str::from_utf8(&cursor.clone().until(b' ')?).ok()?.parse().ok()?;
        Some(Part::framed("pax record", cursor.take(len)?, open))
    })))
}
