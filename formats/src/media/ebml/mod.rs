//! EBML (RFC 8794), of Matroska and WebM, as a tree of elements.

mod positions;

use crate::tree::ByteOrder::Big;
use crate::tree::{Bytes, Cursor, Node, Part, Writer};

const HEADER: [u8; 4] = [0x1a, 0x45, 0xdf, 0xa3];

/// How the element begins that holds the CRC-32 of those after it (§11.3.1).
const CRC: [u8; 2] = [0xbf, 0x84];

struct Element {
    id: Bytes,
    size_width: usize,
    /// Whether it leaves its size open, and so takes all that is left.
    is_unbounded: bool,
    data: Bytes,
}

pub(super) fn read(file: &Bytes) -> Option<Node> {
    file.starts_with(&HEADER).then(|| Node::plain(elements(&mut Cursor::big(file))))
}

/// A number whose first bit that is set gives its width (§4).
fn take_varint(cursor: &mut Cursor, most: u32) -> Option<Bytes> {
    let width = cursor.peek().first()?.leading_zeros() + 1;
    (width <= most).then(|| cursor.take(width))?
}

/// The value of all ones in a size of this width.
fn unknown_size(width: usize) -> u64 {
    (1 << (7 * width)) - 1
}

fn take_element(cursor: &mut Cursor) -> Option<Element> {
    let (id, size) = (take_varint(cursor, 4)?, take_varint(cursor, 8)?);
    let len = Big.read(&size) & unknown_size(size.len());
    let is_unbounded = len == unknown_size(size.len());
    let data = if is_unbounded { cursor.rest() } else { cursor.take(len)? };
    Some(Element { id, size_width: size.len(), is_unbounded, data })
}

fn elements(cursor: &mut Cursor) -> Vec<Part> {
    cursor.items(|cursor| {
        let (bytes, element) = cursor.span(take_element)?;
        Some(Part::framed("ebml element", bytes, open).named(element.id))
    })
}

impl Element {
    /// No schema is needed: the outermost have long ids, and elements fill the others exactly.
    fn has_elements(&self) -> bool {
        let skip =
            |cursor: &mut Cursor| take_element(cursor).filter(|it| !it.is_unbounded).map(drop);
        let is_filled = || self.data.len() > 2 && Cursor::big(&self.data).count(skip).is_some();
        self.id.len() == 4 || (!positions::is_position(&self.id) && is_filled())
    }

    fn write_size(&self, out: &mut Writer<'_>, len: usize) {
        if self.is_unbounded {
            return out.number(2 * unknown_size(self.size_width) + 1, self.size_width, Big);
        }
        let len = out.claim(len);
        let width = (self.size_width..8).find(|&width| len < unknown_size(width)).unwrap_or(8);
        out.number(len & unknown_size(width) | (unknown_size(width) + 1), width, Big);
    }
}

fn open(bytes: &Bytes) -> Option<Node> {
    let element = take_element(&mut Cursor::big(bytes))?;
    let mut parts = vec![Part::field("element id", element.id.clone(), Big)];
    let mut cursor = Cursor::big(&element.data);
    let has_elements = element.has_elements();
    let has_crc = has_elements && element.data.starts_with(&CRC) && cursor.skip(6).is_some();
    if has_elements {
        parts.extend(elements(&mut cursor));
    } else {
        parts.push(Part::data("element data", cursor.rest()).named(&element.id));
    }
    let start = if has_crc { 6 } else { 0 };
    let old = (element.id[..] == positions::SEGMENT).then(|| positions::of(&parts[1..], start));
    Some(Node::new(parts, move |parts, out| {
        let mut data = Writer::truthful();
        match &old {
            Some(old) => data.parts(&positions::mended(&parts[1..], start, old)),
            None => data.parts(&parts[1..]),
        }
        out.put(parts[0].bytes());
        element.write_size(out, start + data.len());
        if has_crc {
            out.put([&CRC[..], &crc32fast::hash(&data).to_le_bytes()].concat());
        }
        out.put(&data[..]);
    }))
}
