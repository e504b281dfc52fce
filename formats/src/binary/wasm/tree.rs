//! A module as a tree: its sections, their entries, and the subsections of some custom ones.

use super::encode::{MAGIC, id};
use super::opcodes as op;
use crate::parts::leb128;
use crate::tree::{Bytes, Cursor, Node, Part, Writer};

/// Passes over one entry of a section.
type Skip = fn(&mut Cursor) -> Option<()>;

pub(in crate::binary) fn read(file: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(file);
    cursor.expect(MAGIC)?;
    let mut parts = vec![cursor.field("wasm version", 4)?];
    parts.extend(cursor.items(|cursor| {
        let (bytes, id) =
            cursor.span(|cursor| cursor.number(1).filter(|_| sized(cursor).is_some()))?;
        Some(Part::framed("wasm section", bytes, section).named(id))
    }));
    Some(Node::between(file.slice(..MAGIC.len()), parts, Bytes::new()))
}

fn number(cursor: &mut Cursor) -> Option<u64> {
    let (value, width) = leb128::read(cursor.peek())?;
    cursor.skip(width).map(|()| value)
}

fn numbers(cursor: &mut Cursor, count: u64) -> Option<()> {
    (0..count).try_for_each(|_| number(cursor).map(drop))
}

fn sized(cursor: &mut Cursor) -> Option<Bytes> {
    let len = number(cursor)?;
    cursor.take(len)
}

fn put_claim(out: &mut Writer<'_>, actual: usize) {
    let claim = out.claim(actual);
    leb128::unsigned(out, claim);
}

/// The first `before` parts, the size of the others, and those.
fn framing(parts: Vec<Part>, before: usize) -> Node {
    Node::new(parts, move |parts, out| {
        out.parts(&parts[..before]);
        put_claim(out, parts[before..].iter().map(Part::size).sum());
        out.parts(&parts[before..]);
    })
}

fn section(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    let id = cursor.field("wasm section id", 1)?;
    let (number, contents) = (id.number() as u8, sized(&mut cursor)?);
    let contents = match entry_of(number) {
        Some((kind, skip)) => {
            Part::framed("wasm vector", contents, move |it| vector(it, kind, skip))
        }
        None if number == id::CUSTOM => Part::framed("wasm custom section", contents, custom),
        None => Part::leaf("wasm contents", contents),
    };
    Some(framing(vec![id, contents.named(number)], 1))
}

fn entry_of(section: u8) -> Option<(&'static str, Skip)> {
    Some(match section {
        id::TYPE => ("wasm type", |cursor| {
            cursor.expect([0x60])?;
            sized(cursor).and(sized(cursor)).map(drop)
        }),
        id::IMPORT => ("wasm import", |cursor| {
            sized(cursor).and(sized(cursor))?;
            match cursor.number(1)? {
                0 => numbers(cursor, 1),
                1 => cursor.skip(1).and(limits(cursor)),
                2 => limits(cursor),
                _ => numbers(cursor, 2),
            }
        }),
        id::FUNCTION => ("wasm type index", |cursor| numbers(cursor, 1)),
        id::TABLE => ("wasm table", |cursor| cursor.skip(1).and(limits(cursor))),
        id::MEMORY => ("wasm memory", limits),
        id::TAG => ("wasm tag", |cursor| numbers(cursor, 2)),
        id::GLOBAL => ("wasm global", |cursor| cursor.skip(2).and(expression(cursor))),
        id::EXPORT => ("wasm export", |cursor| sized(cursor).and(numbers(cursor, 2))),
        id::ELEMENT => ("wasm element", |cursor| {
            let flags = mode(cursor)?;
            cursor.skip(u8::from(flags & 3 != 0))?;
            let count = number(cursor)?;
            match flags & 4 {
                0 => numbers(cursor, count),
                _ => (0..count).try_for_each(|_| expression(cursor)),
            }
        }),
        id::CODE => (CODE, |cursor| sized(cursor).map(drop)),
        id::DATA => (DATA, |cursor| mode(cursor).and(sized(cursor)).map(drop)),
        _ => return None,
    })
}

const CODE: &str = "wasm function";
const DATA: &str = "wasm data";

fn limits(cursor: &mut Cursor) -> Option<()> {
    let flags = cursor.number(1)?;
    numbers(cursor, 1 + (flags & 1))
}

/// Passes over where a segment goes, and gives its flags.
fn mode(cursor: &mut Cursor) -> Option<u64> {
    let flags = number(cursor)?;
    if flags & 1 == 0 {
        numbers(cursor, flags >> 1 & 1)?;
        expression(cursor)?;
    }
    Some(flags)
}

/// Passes over a constant expression.
fn expression(cursor: &mut Cursor) -> Option<()> {
    loop {
        match cursor.number(1)? as u8 {
            op::END => return Some(()),
            op::I32_CONST | op::I64_CONST | op::GLOBAL_GET | op::REF_NULL | op::REF_FUNC => {
                numbers(cursor, 1)?;
            }
            op::F32_CONST => cursor.skip(4)?,
            op::F64_CONST => cursor.skip(8)?,
            0xfd => cursor.skip(17)?,
            _ => {}
        }
    }
}

/// `None` unless its count is true.
fn vector(bytes: &Bytes, kind: &'static str, skip: Skip) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    let count = number(&mut cursor)?;
    cursor.clone().count(skip).filter(|&found| found as u64 == count)?;
    let entries = cursor.items(|cursor| {
        let (bytes, ()) = cursor.span(skip)?;
        Some(match kind {
            CODE => Part::framed(kind, bytes, function),
            DATA => Part::framed(kind, bytes, data),
            _ => Part::leaf(kind, bytes),
        })
    });
    // Past the limit, the last part holds many entries.
    let hidden = count as usize - entries.len();
    Some(Node::new(entries, move |entries, out| {
        put_claim(out, entries.len() + hidden);
        out.parts(entries);
    }))
}

fn function(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(&sized(&mut Cursor::little(bytes))?);
    let (locals, ()) = cursor.span(|cursor| {
        let count = number(cursor)?;
        numbers(cursor, count.checked_mul(2)?)
    })?;
    Some(framing(
        vec![Part::leaf("wasm locals", locals), Part::leaf("wasm code", cursor.rest())],
        0,
    ))
}

fn data(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    let (mode, _) = cursor.span(mode)?;
    Some(framing(
        vec![Part::leaf("wasm mode", mode), Part::data("wasm bytes", sized(&mut cursor)?)],
        1,
    ))
}

fn custom(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    let name = sized(&mut cursor)?;
    let mut parts = vec![Part::leaf("wasm name", name.clone())];
    if name == "linking" {
        parts.push(cursor.field("wasm linking version", 1)?);
    }
    if matches!(&name[..], b"name" | b"linking" | b"dylink.0") {
        parts.extend(cursor.items(|cursor| {
            let (bytes, _) = cursor.span(|cursor| cursor.skip(1).and(sized(cursor)))?;
            Some(Part::framed("wasm subsection", bytes, subsection).named(&name))
        }));
    } else {
        parts.push(Part::data("wasm bytes", cursor.rest()).named(name));
    }
    Some(Node::new(parts, |parts, out| {
        put_claim(out, parts[0].size());
        out.parts(parts);
    }))
}

fn subsection(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    let id = cursor.field("wasm subsection id", 1)?;
    Some(framing(vec![id, Part::leaf("wasm contents", sized(&mut cursor)?)], 1))
}
