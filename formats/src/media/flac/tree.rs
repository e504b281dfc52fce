//! A FLAC file as a tree: its metadata blocks, and its frames.

use super::crc::{crc8, crc16, crc16_with};
use super::frame::uncommon_widths;
use super::{LAST, SIGNATURE};
use crate::parts::Put;
use crate::tree::ByteOrder::{Big, Little};
use crate::tree::{Bytes, Cursor, Node, Part};

const STREAM_INFO: &[(&str, usize)] = &[
    ("minimum block size", 2),
    ("maximum block size", 2),
    ("minimum frame size", 3),
    ("maximum frame size", 3),
    ("rate, channels and depth", 4),
    ("samples", 4),
    ("md5", 16),
];
const SEEK_POINT: &[(&str, usize)] = &[("sample", 8), ("offset", 8), ("block size", 2)];
const PICTURE: &[(&str, usize)] = &[("width", 4), ("height", 4), ("depth", 4), ("colours", 4)];

pub(in crate::media) fn read(file: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::big(file);
    cursor.expect(SIGNATURE)?;
    let (blocks, ()) = cursor.span(|cursor| {
        while take_block(cursor)?.0 & LAST == 0 {}
        Some(())
    })?;
    let parts = vec![
        Part::framed("flac metadata", blocks, open_metadata),
        Part::framed("flac frames", cursor.rest(), open_frames),
    ];
    Some(Node::between(file.slice(..SIGNATURE.len()), parts, Bytes::new()))
}

/// Its first byte and its body.
fn take_block(cursor: &mut Cursor) -> Option<(u8, Bytes)> {
    Some((cursor.number(1)? as u8, cursor.measured(3)?))
}

fn open_metadata(bytes: &Bytes) -> Option<Node> {
    let blocks = Cursor::big(bytes).items(|cursor| {
        let (bytes, (kind, _)) = cursor.span(take_block)?;
        Some(Part::framed("flac block", bytes, open_block).named(kind & !LAST))
    });
    Some(Node::new(blocks, |blocks, out| {
        for (position, block) in blocks.iter().enumerate() {
            let Some((kind, rest)) = block.bytes().split_first() else { continue };
            out.push(if position + 1 == blocks.len() { kind | LAST } else { kind & !LAST });
            out.put(rest);
        }
    }))
}

fn open_block(bytes: &Bytes) -> Option<Node> {
    let (kind, body) = take_block(&mut Cursor::big(bytes))?;
    let body = match kind & !LAST {
        0 => Part::framed("flac streaminfo", body, open_stream_info),
        3 => Part::framed("flac seek table", body, open_seek_table),
        4 => Part::framed("vorbis comments", body, open_comments),
        6 => Part::framed("flac picture", body, open_picture),
        kind => Part::data("block data", body).named(kind),
    };
    Some(Node::new(vec![Part::field("block type", bytes.slice(..1), Big), body], |parts, out| {
        out.put(parts[0].bytes());
        out.measured(&parts[1..], 3, Big);
    }))
}

fn open_stream_info(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::big(bytes);
    Some(Node::between(Bytes::new(), cursor.fields(STREAM_INFO)?, cursor.rest()))
}

fn open_seek_table(bytes: &Bytes) -> Option<Node> {
    let point = |cursor: &mut Cursor| Some(Part::group("seek point", cursor.fields(SEEK_POINT)?));
    Some(Node::plain(Cursor::big(bytes).items(point)))
}

fn open_comments(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    let mut parts = vec![Part::leaf("vendor", cursor.measured(4)?)];
    cursor.skip(4)?;
    parts.extend(cursor.items(|cursor| Some(Part::leaf("comment", cursor.measured(4)?))));
    Some(Node::new(parts, |parts, out| {
        out.measured(&parts[..1], 4, Little);
        out.put_claim(parts.len() - 1, 4, Little);
        parts[1..].chunks(1).for_each(|comment| out.measured(comment, 4, Little));
    }))
}

fn open_picture(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::big(bytes);
    let mut parts = vec![
        cursor.field("picture type", 4)?,
        Part::leaf("media type", cursor.measured(4)?),
        Part::leaf("description", cursor.measured(4)?),
    ];
    parts.extend(cursor.fields(PICTURE)?);
    parts.push(Part::data("picture", cursor.measured(4)?));
    Some(Node::new(parts, |parts, out| {
        for part in parts.chunks(1) {
            if part[0].order().is_some() { out.parts(part) } else { out.measured(part, 4, Big) }
        }
    }))
}

/// The length of the frame header that `bytes` begin with, without its checksum, if that is right.
fn header_len(bytes: &[u8]) -> Option<usize> {
    let &[0xff, 0xf8 | 0xf9, codes, _, lead] = bytes.first_chunk()? else { return None };
    let len =
        4 + lead.leading_ones().max(1) as usize + uncommon_widths(codes).iter().sum::<usize>();
    (crc8(bytes.get(..=len)?) == 0).then_some(len)
}

/// A frame has no length. It ends where its checksum is right and another frame or the end follows.
fn frame_len(bytes: &[u8]) -> Option<usize> {
    let (header, mut crc) = (header_len(bytes)?, 0);
    (1..=bytes.len()).find(|&end| {
        crc = crc16_with(crc, bytes[end - 1]);
        crc == 0 && end > header + 2 && (end == bytes.len() || header_len(&bytes[end..]).is_some())
    })
}

fn open_frames(bytes: &Bytes) -> Option<Node> {
    Some(Node::plain(Cursor::big(bytes).items(|cursor| {
        Some(Part::framed("flac frame", cursor.take(frame_len(cursor.peek())?)?, open_frame))
    })))
}

fn open_frame(bytes: &Bytes) -> Option<Node> {
    let (len, mut cursor) = (header_len(bytes)?, Cursor::big(bytes));
    let mut parts =
        cursor.fields(&[("sync code", 2), ("size and rate", 1), ("channels and depth", 1)])?;
    parts.push(Part::leaf("frame number", cursor.take(len - 4)?));
    cursor.skip(1)?;
    parts.push(Part::leaf("subframes", cursor.take(cursor.peek().len().checked_sub(2)?)?));
    Some(Node::new(parts, |parts, out| {
        out.parts(&parts[..4]);
        let crc = crc8(out);
        out.push(crc);
        out.parts(&parts[4..]);
        let crc = crc16(out);
        out.be16(crc);
    }))
}
