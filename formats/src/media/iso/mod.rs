//! The ISO base media file format (ISO/IEC 14496-12) of MP4, MOV and HEIF, as a tree of boxes.

mod fragments;
mod offsets;

use crate::tree::ByteOrder::Big;
use crate::tree::{Bytes, Cursor, Node, Part};

/// How many bytes a box may have before the boxes in it: none, a version and flags, those and a
/// count, or the fields of a sample entry: of sound in its three versions, of text or of a picture.
const PREFIXES: [usize; 9] = [0, 4, 6, 8, 28, 78, 44, 64, 38];

/// The size that stands for one of 64 bits.
const LARGE: u64 = 1;

pub(super) fn read(file: &Bytes) -> Option<Node> {
    matches!(file.get(4..8)?, b"ftyp" | b"styp" | b"moov" | b"jP  ").then_some(())?;
    let old = offsets::media_data(file);
    let has_own_bases =
        fragments::bases(file).iter().all(|&(at, start)| Big.read(&file[at..][..8]) == start);
    Some(Node::new(boxes(&mut Cursor::big(file)), move |boxes, out| {
        out.parts(boxes);
        let file = Bytes::copy_from_slice(out);
        if let Some((old, new)) =
            old.zip(offsets::media_data(&file)).filter(|(old, new)| old != new)
        {
            offsets::shift(&file, (new as u64).wrapping_sub(old as u64), out);
        }
        for (at, start) in if has_own_bases { fragments::bases(&file) } else { Vec::new() } {
            Big.write(start, &mut out[at..][..8]);
        }
    }))
}

/// Its type and its payload.
fn take_box(cursor: &mut Cursor) -> Option<(Bytes, Bytes)> {
    let is_letter = |byte: &u8| matches!(byte, b' '..=b'~' | 0xa9);
    let (size, kind) = (cursor.number(4)?, cursor.take(4).filter(|it| it.iter().all(is_letter))?);
    let len = match size {
        0 => cursor.peek().len() as u64,
        LARGE => cursor.number(8)?.checked_sub(16)?,
        _ => size.checked_sub(8)?,
    };
    Some((kind, cursor.take(len)?))
}

fn boxes(cursor: &mut Cursor) -> Vec<Part> {
    cursor.items(|cursor| {
        let (bytes, (kind, _)) = cursor.span(take_box)?;
        Some(Part::framed("iso box", bytes, open).named(kind))
    })
}

/// How many bytes come before the boxes that fill `payload`, and how many of them there are.
fn inner_boxes(payload: &Bytes) -> Option<(usize, usize)> {
    // Only the last box of a file may leave its size open.
    let skip = |cursor: &mut Cursor| {
        (!cursor.peek().starts_with(&[0; 4])).then(|| take_box(cursor).map(drop))?
    };
    PREFIXES.into_iter().find_map(|prefix| {
        let count = Cursor::big(payload).seek(prefix as u64)?.count(skip)?;
        (count > 0).then_some((prefix, count))
    })
}

fn open(bytes: &Bytes) -> Option<Node> {
    let (kind, payload) = take_box(&mut Cursor::big(bytes))?;
    let is_large = bytes.len() - payload.len() > 8;
    let mut cursor = Cursor::big(&payload);
    let mut parts = vec![Part::field("box type", kind.clone(), Big)];
    let old_len = (kind == "moof").then_some(bytes.len());
    let mut has_count = false;
    match inner_boxes(&payload).filter(|_| kind != "mdat") {
        Some((prefix, count)) => {
            has_count = matches!(prefix, 6 | 8) && Big.read(&payload[4..prefix]) == count as u64;
            let fields = cursor.field("box fields", prefix - if has_count { 2 } else { 0 })?;
            cursor.skip(if has_count { 2 } else { 0 })?;
            parts.push(fields.named(kind));
            parts.extend(boxes(&mut cursor));
        }
        None => parts.push(Part::data("box data", payload).named(kind)),
    }
    Some(Node::new(parts, move |parts, out| {
        let len = parts[1..].iter().map(Part::size).sum::<usize>() + if has_count { 2 } else { 0 };
        if is_large {
            out.number(LARGE, 4, Big);
            out.put(parts[0].bytes());
            out.put_claim(len + 16, 8, Big);
        } else {
            out.put_claim(len + 8, 4, Big);
            out.put(parts[0].bytes());
        }
        out.put(parts[1].bytes());
        if has_count {
            out.put_claim(parts.len() - 2, 2, Big);
        }
        out.parts(&parts[2..]);
        if let Some(old_len) = old_len {
            let by = (out.len() as u64).wrapping_sub(old_len as u64);
            fragments::shift_runs(&Bytes::copy_from_slice(out), by, out);
        }
    }))
}
