//! BER and DER as trees of values, also inside strings and inside PEM's base64 (RFC 7468).

use base64::prelude::{BASE64_STANDARD, Engine};

use super::tag;
use super::write::{CONSTRUCTED, END_OF_CONTENTS, INDEFINITE, LONG_TAG, length, long_length};
use crate::tree::{ByteOrder, Bytes, Cursor, Node, Part};

struct Value {
    identifier: Bytes,
    /// As it was written.
    length: Bytes,
    contents: Bytes,
}

/// Nothing marks BER, so it has to be one value that others fill exactly.
pub(in crate::pki) fn read(file: &Bytes) -> Option<Node> {
    (file.first()? & CONSTRUCTED != 0).then_some(())?;
    let mut cursor = Cursor::big(file);
    let value = take_value(&mut cursor).filter(|_| cursor.is_empty())?;
    Cursor::big(&value.contents).count(|it| take_value(it).map(drop)).filter(|&it| it > 0)?;
    open(file)
}

/// The identifier, the bytes of the length, and the length unless it is indefinite.
fn take_header(cursor: &mut Cursor) -> Option<(Bytes, Bytes, Option<u64>)> {
    let (identifier, ()) = cursor.span(|cursor| {
        let is_long = cursor.number(1)? as u8 & LONG_TAG == LONG_TAG;
        while is_long && cursor.number(1)? >= 0x80 {}
        Some(())
    })?;
    let (length, len) = cursor.span(|cursor| match cursor.number(1)? as u8 {
        INDEFINITE => (identifier[0] & CONSTRUCTED != 0).then_some(None),
        short @ ..INDEFINITE => Some(Some(short.into())),
        long => cursor.number(usize::from(long - INDEFINITE)).map(Some),
    })?;
    Some((identifier, length, len))
}

fn take_value(cursor: &mut Cursor) -> Option<Value> {
    let (identifier, length, len) = take_header(cursor)?;
    let contents = match len {
        Some(len) => cursor.take(len)?,
        None => {
            let (contents, ()) = cursor.span(skip_indefinite)?;
            contents.slice(..contents.len() - END_OF_CONTENTS.len())
        }
    };
    Some(Value { identifier, length, contents })
}

/// It counts the levels, as there may be too many for recursion.
fn skip_indefinite(cursor: &mut Cursor) -> Option<()> {
    let mut levels = 1_usize;
    while levels > 0 {
        if cursor.expect(END_OF_CONTENTS).is_some() {
            levels -= 1;
        } else if let Some(len) = take_header(cursor)?.2 {
            cursor.skip(len)?;
        } else {
            levels += 1;
        }
    }
    Some(())
}

fn open(bytes: &Bytes) -> Option<Node> {
    let Value { identifier, length: old, contents } = take_value(&mut Cursor::big(bytes))?;
    let is_shortest = old == length(contents.len() as u64);
    let mut cursor = Cursor::big(&contents);
    let mut parts = vec![Part::field("identifier", identifier.clone(), ByteOrder::Big)];
    if identifier[0] & CONSTRUCTED != 0 {
        parts.extend(cursor.items(|cursor| {
            let (bytes, value) = cursor.span(take_value)?;
            Some(Part::framed("ber value", bytes, open).named(value.identifier))
        }));
    } else {
        let is_bits = u64::from(identifier[0]) == u64::from(tag::BIT_STRING);
        parts.extend(is_bits.then(|| cursor.field("unused bits", 1)).flatten());
        parts.push(Part::data("ber contents", cursor.rest()).named(identifier));
    }
    Some(Node::new(parts, move |parts, out| {
        out.put(parts[0].bytes());
        let is_indefinite = old[..] == [INDEFINITE];
        if is_indefinite {
            out.push(INDEFINITE);
        } else {
            let len = out.claim(parts[1..].iter().map(Part::size).sum());
            let is_padded = !is_shortest && old.len() >= length(len).len();
            out.put(if is_padded { long_length(len, old.len() - 1) } else { length(len) });
        }
        out.parts(&parts[1..]);
        out.put(if is_indefinite { &END_OF_CONTENTS[..] } else { &[] });
    }))
}

pub(in crate::pki) fn read_pem(file: &Bytes) -> Option<Node> {
    file.starts_with(b"-----BEGIN ").then_some(())?;
    Some(Node::plain(Cursor::big(file).items(|cursor| {
        let (bytes, [begin, ..]) = cursor.span(take_armour)?;
        Some(Part::framed("pem block", bytes, open_armour).named(begin))
    })))
}

/// The first line, the base64, and the last line.
fn take_armour(cursor: &mut Cursor) -> Option<[Bytes; 3]> {
    let line = |cursor: &mut Cursor| {
        cursor.take(memchr::memchr(b'\n', cursor.peek()).map_or(cursor.peek().len(), |at| at + 1))
    };
    let begin = line(cursor)?;
    let text = cursor.take(memchr::memmem::find(cursor.peek(), b"-----END ")?)?;
    Some([begin, text, line(cursor)?])
}

fn open_armour(bytes: &Bytes) -> Option<Node> {
    let [begin, text, end] = take_armour(&mut Cursor::big(bytes))?;
    let digits: Vec<_> = text.iter().copied().filter(|it| !it.is_ascii_whitespace()).collect();
    let data = Part::data("pem data", BASE64_STANDARD.decode(digits).ok()?);
    let line_end = if begin.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    Some(Node::new(vec![data], move |parts, out| {
        out.put(&begin);
        for line in BASE64_STANDARD.encode(parts[0].bytes()).as_bytes().chunks(64) {
            out.put(line);
            out.put(line_end);
        }
        out.put(&end);
    }))
}
