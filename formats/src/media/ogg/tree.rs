//! An Ogg file as a tree: pages of packets. A packet that spans pages is a piece on each.

use std::collections::HashMap;
use std::ops::Range;

use super::pages::{CONTINUED, FULL_SEGMENT, crc, segments};
use crate::tree::{ByteOrder, Bytes, Cursor, Node, Part, Writer};

const CAPTURE: &str = "OggS";
const HEADER: &[(&str, usize)] = &[("version", 1), ("flags", 1), ("position", 8), ("serial", 4)];
const SERIAL: Range<usize> = 14..18;
const SEQUENCE: Range<usize> = 18..22;
const CHECKSUM: Range<usize> = 22..26;

pub(in crate::media) fn read(file: &Bytes) -> Option<Node> {
    file.starts_with(CAPTURE.as_bytes()).then_some(())?;
    let pages = Cursor::little(file).items(|cursor| {
        let (bytes, (_, body)) = cursor.span(take_page)?;
        // A codec's headers begin with their type and its name.
        let name = body.get(..7).filter(|start| start[1..].is_ascii()).map(<[u8]>::to_vec);
        Some(Part::framed("ogg page", bytes, page).named(name))
    });
    Some(Node::new(pages, |parts, out| {
        out.parts(parts);
        number_pages(out);
    }))
}

/// Its lacing values and its body.
fn take_page(cursor: &mut Cursor) -> Option<(Bytes, Bytes)> {
    cursor.expect(CAPTURE)?;
    cursor.skip(CHECKSUM.end - CAPTURE.len())?;
    let lacing = cursor.measured(1)?;
    let body = cursor.take(lacing.iter().copied().map(usize::from).sum::<usize>())?;
    Some((lacing, body))
}

/// Counts the pages of each stream from zero.
fn number_pages(file: &mut [u8]) {
    let (mut cursor, mut counts) = (Cursor::little(&Bytes::copy_from_slice(file)), HashMap::new());
    while let Some((page, _)) = cursor.span(take_page) {
        let count: &mut u32 = counts.entry(page.slice(SERIAL)).or_default();
        if page[SEQUENCE] != count.to_le_bytes() {
            let page = &mut file[cursor.position() - page.len()..cursor.position()];
            page[SEQUENCE].copy_from_slice(&count.to_le_bytes());
            seal(page);
        }
        *count += 1;
    }
}

fn seal(page: &mut [u8]) {
    page[CHECKSUM].fill(0);
    ByteOrder::Little.write(crc(page).into(), &mut page[CHECKSUM]);
}

fn page(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    let (lacing, body) = take_page(&mut cursor.clone())?;
    cursor.expect(CAPTURE)?;
    let (mut parts, sequence) = (cursor.fields(HEADER)?, cursor.take(4)?);
    let is_full = |&len: &u8| usize::from(len) == FULL_SEGMENT;
    let mut body = Cursor::little(&body);
    for segments in lacing.split_inclusive(|len| !is_full(len)) {
        let len: usize = segments.iter().copied().map(usize::from).sum();
        parts.push(Part::data("ogg packet", body.take(len)?).item());
    }
    let goes_on = lacing.last().is_some_and(is_full);
    Some(Node::new(parts, move |parts, out| {
        let (header, packets) = parts.split_at(HEADER.len());
        let mut segments: Vec<&[u8]> = packets.iter().flat_map(|it| segments(it.bytes())).collect();
        segments.pop_if(|last| goes_on && last.is_empty());
        write_pages(out, header, &sequence, &segments);
    }))
}

/// One page, or more if it has no room for the segments.
fn write_pages(out: &mut Writer<'_>, header: &[Part], sequence: &[u8], segments: &[&[u8]]) {
    let pages = segments.chunks(u8::MAX.into()).chain(segments.is_empty().then_some(segments));
    let mut is_continued = false;
    for segments in pages {
        let start = out.len();
        out.put(CAPTURE);
        out.parts(header);
        out[start + 5] |= if is_continued { CONTINUED } else { 0 };
        out.put([sequence, &[0; 4]].concat());
        out.put_claim(segments.len(), 1, ByteOrder::Little);
        segments.iter().for_each(|segment| out.put_claim(segment.len(), 1, ByteOrder::Little));
        segments.iter().for_each(|segment| out.put(segment));
        seal(&mut out[start..]);
        is_continued = segments.last().is_some_and(|last| last.len() == FULL_SEGMENT);
    }
}
