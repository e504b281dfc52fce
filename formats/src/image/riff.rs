//! RIFF files (WAV, AVI, WebP), and IFF files such as AIFF, as trees of chunks.

use crate::tree::{ByteOrder, Bytes, Cursor, Node, Part, Writer};

const WAVE_FORMAT: &[(&str, usize)] = &[
    ("codec", 2),
    ("channels", 2),
    ("sample rate", 4),
    ("byte rate", 4),
    ("block size", 2),
    ("sample bits", 2),
];

const WEBP_CANVAS: &[(&str, usize)] = &[("canvas flags", 4), ("width", 3), ("height", 3)];
const WEBP_FRAME: &[(&str, usize)] =
    &[("column", 3), ("row", 3), ("width", 3), ("height", 3), ("duration", 3), ("frame flags", 1)];

pub(super) fn read(file: &Bytes) -> Option<Node> {
    let order = match file.first_chunk()? {
        b"RIFF" => ByteOrder::Little,
        b"RIFX" | b"FORM" => ByteOrder::Big,
        _ => return None,
    };
    chunk(file, order)
}

/// Its id and its data. One that is cut off, as that of a stream is, has what is there.
fn take_chunk(cursor: &mut Cursor) -> Option<(Bytes, Bytes)> {
    let id = cursor.take(4).filter(|id| id.iter().all(|byte| (b' '..=b'~').contains(byte)))?;
    let len = cursor.number(4)?;
    let data = cursor.take(len).unwrap_or_else(|| cursor.rest());
    cursor.skip(cursor.peek().len().min(data.len() % 2))?;
    Some((id, data))
}

fn chunk(bytes: &Bytes, order: ByteOrder) -> Option<Node> {
    let mut cursor = Cursor::new(bytes, order);
    let (id, data) = take_chunk(&mut cursor)?;
    let after = cursor.rest();
    let (mut cursor, mut parts) = (Cursor::new(&data, order), Vec::new());
    parts.push(Part::field("chunk id", id.clone(), ByteOrder::Big));
    match &id[..] {
        b"RIFF" | b"RIFX" | b"FORM" | b"LIST" | b"ANMF" => {
            if id == "ANMF" {
                parts.extend(cursor.fields(WEBP_FRAME)?);
            } else {
                parts.push(Part::field("list type", cursor.take(4)?, ByteOrder::Big));
            }
            parts.extend(cursor.items(|cursor| {
                let (bytes, (id, data)) = cursor.span(take_chunk)?;
                let name = if id == "LIST" { data.slice(..data.len().min(4)) } else { id };
                let kind = if order == ByteOrder::Little { "riff chunk" } else { "iff chunk" };
                Some(Part::framed(kind, bytes, move |it| chunk(it, order)).named(name))
            }));
        }
        _ => {
            parts.extend(cursor.fields(match (&id[..], data.len()) {
                (b"fmt ", 16..) => WAVE_FORMAT,
                (b"VP8X", 10..) => WEBP_CANVAS,
                _ => &[],
            })?);
            parts.push(Part::data("chunk data", cursor.rest()).named(id));
        }
    }
    Some(Node::new(parts, move |parts, out| {
        out.put(parts[0].bytes());
        let mut inner = parts[1..].to_vec();
        mend_index(&mut inner);
        out.measured(&inner, 4, order);
        out.align(2);
        out.put(&after);
    }))
}

/// Makes an AVI's index fit its frames, if both are among these parts of a list.
fn mend_index(parts: &mut [Part]) -> Option<()> {
    let has =
        |part: &Part, at, id: &[u8]| part.is_item() && part.bytes().get(at..at + 4) == Some(id);
    let index = parts.iter().position(|part| has(part, 0, b"idx1"))?;
    let frames = parts.iter().find(|part| has(part, 8, b"movi"))?.open()?;
    let mut flags = parts[index].bytes().get(8..)?.chunks_exact(16).map(|it| &it[4..8]).cycle();
    let (mut entries, mut offset) = (Writer::truthful(), 4);
    for frame in frames.parts().iter().filter(|it| it.is_item()).map(Part::bytes) {
        if let Some((id, len)) = frame.get(..8).map(|header| header.split_at(4)) {
            entries.put([id, flags.next().unwrap_or(&[0; 4])].concat());
            entries.number(offset, 4, ByteOrder::Little);
            entries.put(len);
        }
        offset += frame.len() as u64;
    }
    let len = (entries.len() as u32).to_le_bytes();
    parts[index] = parts[index].with_bytes([b"idx1", &len, &entries[..]].concat());
    Some(())
}
