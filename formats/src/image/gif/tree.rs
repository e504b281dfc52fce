//! A GIF file as a tree: its screen, and blocks, with the pixels of each image decoded.

use weezl::{BitOrder, LzwStatus, decode, encode};

use super::encode::{EXTENSION, IMAGE, TRAILER};
use crate::tree::{self, ByteOrder, Bytes, Cursor, LARGEST_REFITTED, Node, Part, Writer};

const SCREEN: &[(&str, usize)] =
    &[("version", 3), ("width", 2), ("height", 2), ("flags", 1), ("background", 1), ("aspect", 1)];
const DESCRIPTOR: &[(&str, usize)] =
    &[("left", 2), ("top", 2), ("width", 2), ("height", 2), ("flags", 1)];

const HAS_PALETTE: u64 = 0x80;

pub(in crate::image) fn read(file: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(file);
    cursor.expect("GIF").filter(|()| cursor.peek().starts_with(b"8"))?;
    let mut parts = cursor.fields(SCREEN)?;
    parts.push(Part::leaf("gif palette", cursor.take(palette_len(parts[3].number()))?));
    parts.extend(cursor.items(|cursor| {
        let (bytes, name) = cursor.span(skip_block)?;
        Some(Part::framed("gif block", bytes, |it| image(it).or_else(|| extension(it))).named(name))
    }));
    Some(Node::new(parts, |parts, out| {
        out.put("GIF");
        out.parts(&parts[..6]);
        write_palette(out, &parts[6], &parts[3]);
        out.parts(&parts[7..]);
    }))
}

fn palette_len(flags: u64) -> usize {
    if flags & HAS_PALETTE == 0 { 0 } else { 6 << (flags & 7) }
}

fn write_palette(out: &mut Writer<'_>, palette: &Part, flags: &Part) {
    out.put(tree::refitted(palette.bytes(), palette_len(flags.number())));
}

/// Gives its introducer and its label.
fn skip_block(cursor: &mut Cursor) -> Option<[u8; 2]> {
    let introducer = cursor.number(1)? as u8;
    let label = match introducer {
        TRAILER => return Some([TRAILER, 0]),
        EXTENSION => cursor.number(1)? as u8,
        IMAGE => {
            cursor.skip(8)?;
            let flags = cursor.number(1)?;
            cursor.skip(palette_len(flags) + 1).map(|()| 0)?
        }
        _ => return None,
    };
    while !cursor.measured(1)?.is_empty() {}
    Some([introducer, label])
}

fn sub_blocks(cursor: &mut Cursor) -> impl Iterator<Item = Bytes> {
    std::iter::from_fn(|| cursor.measured(1).filter(|block| !block.is_empty()))
}

fn write_sub_blocks(out: &mut Writer<'_>, data: &[u8]) {
    for block in data.chunks(u8::MAX.into()) {
        out.put_claim(block.len(), 1, ByteOrder::Little);
        out.put(block);
    }
}

fn extension(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    cursor.expect([EXTENSION])?;
    let label = cursor.field("label", 1)?;
    let name = label.number();
    let blocks = sub_blocks(&mut cursor).map(|it| Part::leaf("sub-block", it).named(name).item());
    Some(Node::new([label].into_iter().chain(blocks).collect(), |parts, out| {
        out.push(EXTENSION);
        out.put(parts[0].bytes());
        parts[1..].iter().for_each(|block| write_sub_blocks(out, block.bytes()));
        out.push(0);
    }))
}

fn image(bytes: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(bytes);
    cursor.expect([IMAGE])?;
    let mut parts = cursor.fields(DESCRIPTOR)?;
    parts.push(Part::leaf("gif palette", cursor.take(palette_len(parts[4].number()))?));
    let code_size = cursor.number(1)? as u8;
    let codes = sub_blocks(&mut cursor).collect::<Vec<_>>().concat();
    let area = |parts: &[Part]| (parts[2].number() * parts[3].number()) as usize;
    let old_area = area(&parts);
    parts.push(Part::framed("gif codes", codes, move |codes| pixels(codes, code_size, old_area)));
    Some(Node::new(parts, move |parts, out| {
        out.push(IMAGE);
        out.parts(&parts[..5]);
        write_palette(out, &parts[5], &parts[4]);
        out.put_claim(code_size.into(), 1, ByteOrder::Little);
        let needs_refit = area(parts) != old_area && area(parts) <= LARGEST_REFITTED;
        let pixels = needs_refit.then(|| parts[6].open()).flatten();
        let refitted = pixels.map(|it| tree::refitted(it.parts()[0].bytes(), area(parts)));
        let codes = refitted.map(|pixels| compress(&pixels, code_size));
        write_sub_blocks(out, codes.as_deref().unwrap_or(parts[6].bytes()));
        out.push(0);
    }))
}

fn pixels(mut codes: &[u8], code_size: u8, area: usize) -> Option<Node> {
    ((2..=8).contains(&code_size) && area <= tree::unpacking_limit(codes.len())).then_some(())?;
    let mut decoder = decode::Decoder::new(BitOrder::Lsb, code_size);
    let (mut pixels, mut len) = (vec![0; area], 0);
    while len < area {
        let result = decoder.decode_bytes(codes, &mut pixels[len..]);
        (codes, len) = (&codes[result.consumed_in..], len + result.consumed_out);
        if !matches!(result.status.ok()?, LzwStatus::Ok) {
            break;
        }
    }
    pixels.truncate(len);
    let write = move |parts: &[Part], out: &mut Writer<'_>| {
        out.put(compress(parts[0].bytes(), code_size));
    };
    Some(Node::new(vec![Part::leaf("pixels", pixels)], write))
}

/// Bits of a pixel that `code_size` has no room for are dropped.
fn compress(pixels: &[u8], code_size: u8) -> Vec<u8> {
    let code_size = code_size.clamp(2, 8);
    let pixels: Vec<_> = pixels.iter().map(|pixel| pixel & (u8::MAX >> (8 - code_size))).collect();
    encode::Encoder::new(BitOrder::Lsb, code_size).encode(&pixels).unwrap_or_default()
}
