//! Keeps the offsets of samples and of items right when the media data moves.

use super::take_box;
use crate::tree::ByteOrder::Big;
use crate::tree::{Bytes, Cursor};

/// The boxes on the way to a table of offsets.
const PATHS: [&[&str]; 3] = [
    &["moov", "trak", "mdia", "minf", "stbl", "stco"],
    &["moov", "trak", "mdia", "minf", "stbl", "co64"],
    &["meta", "iloc"],
];

/// The position and the width of a number in the file.
type Field = (usize, usize);

/// Where the media data begins.
pub(super) fn media_data(file: &Bytes) -> Option<usize> {
    find(file, 0, &["mdat"]).first().map(|&(at, _)| at)
}

/// Adds `by` to each offset that `file` has, in `out`, which is a copy of it.
pub(super) fn shift(file: &Bytes, by: u64, out: &mut [u8]) {
    for path in PATHS {
        for (start, table) in find(file, 0, path) {
            let (cursor, mut fields) = (&mut Cursor::big(&table), Vec::new());
            // Of a table that is cut off, what is there is shifted.
            let _ = match path[path.len() - 1] {
                "stco" => chunk_offsets(cursor, 4, &mut fields),
                "co64" => chunk_offsets(cursor, 8, &mut fields),
                _ => item_offsets(cursor, &mut fields),
            };
            for (at, width) in fields {
                let field = &mut out[start + at..][..width];
                Big.write(Big.read(field).wrapping_add(by), field);
            }
        }
    }
}

/// The payloads at the end of `path`, each with its offset. `boxes` are at `start`.
pub(super) fn find(boxes: &Bytes, start: usize, path: &[&str]) -> Vec<(usize, Bytes)> {
    let Some((&wanted, further)) = path.split_first() else { return vec![(start, boxes.clone())] };
    let (mut cursor, mut found) = (Cursor::big(boxes), Vec::new());
    while let Some((kind, payload)) = take_box(&mut cursor) {
        if kind == wanted {
            let payload = payload.slice(if kind == "meta" { payload.len().min(4) } else { 0 }..);
            found.extend(find(&payload, start + cursor.position() - payload.len(), further));
        }
    }
    found
}

/// §8.7.5.
fn chunk_offsets(table: &mut Cursor, width: usize, fields: &mut Vec<Field>) -> Option<()> {
    table.skip(8)?;
    loop {
        table.skip(width)?;
        fields.push((table.position() - width, width));
    }
}

/// §8.11.3.
fn item_offsets(table: &mut Cursor, fields: &mut Vec<Field>) -> Option<()> {
    let version = table.number(4)? >> 24;
    let widths = table.number(2)? as usize;
    let [offset, length, base, index] = [12, 8, 4, 0].map(|shift| widths >> shift & 15);
    let (id, index) = (if version < 2 { 2 } else { 4 }, if version > 0 { index } else { 0 });
    for _ in 0..table.number(id)? {
        table.skip(id)?;
        let is_in_file = table.number(if version > 0 { 2 } else { 0 })? & 15 == 0;
        table.skip(2)?;
        let has_base = table.number(base)? > 0;
        fields.extend((is_in_file && has_base).then(|| (table.position() - base, base)));
        let extents = table.number(2)?;
        for _ in 0..if index + offset + length > 0 { extents } else { 0 } {
            table.skip(index + offset + length)?;
            let field = (table.position() - length - offset, offset);
            fields.extend((is_in_file && !has_base).then_some(field));
        }
    }
    Some(())
}
