//! A Zstandard file as a tree: its frames, and the data of each.

use super::Compressor;
use super::encode::{MAGIC, SKIPPABLE_MAGIC};
use crate::archive::amount::Amount;
use crate::archive::unpack::Unpacker;
use crate::parts::{Boundary, Wrong};
use crate::tree::ByteOrder::Little;
use crate::tree::{Bytes, Cursor, Node, Part, Writer};

pub(in crate::archive) fn read(file: &Bytes) -> Option<Node> {
    let magic = u32::from_le_bytes(*file.first_chunk()?);
    (magic == MAGIC || magic & !15 == SKIPPABLE_MAGIC).then_some(())?;
    let mut unpacker = Unpacker::new(file);
    let frames = Cursor::little(file).items(|cursor| frame(cursor, &mut unpacker));
    (!frames.first()?.has_bytes()).then_some(())?;
    Some(Node::new(frames, |frames, out| frames.iter().for_each(|frame| write(frame, out))))
}

fn frame(cursor: &mut Cursor, unpacker: &mut Unpacker) -> Option<Part> {
    if cursor.peek().starts_with(&MAGIC.to_le_bytes()) {
        return Some(Part::group(
            "zstd frame",
            vec![Part::data("member data", unpacker.zstd(cursor)?)],
        ));
    }
    let magic = cursor.field("zstd magic", 4)?;
    (magic.number() as u32 & !15 == SKIPPABLE_MAGIC).then_some(())?;
    Some(Part::group("zstd frame", vec![magic, Part::data("user data", cursor.measured(4)?)]))
}

fn write(frame: &Part, out: &mut Writer<'_>) {
    match frame.members() {
        [data] => {
            let size = match out.claim(data.size()) {
                size if size == data.size() as u64 => Amount::True,
                size => Amount::Wrong(Wrong::Boundary(Boundary::Literal(size.to_le_bytes()))),
            };
            Compressor::USUAL.stating(size).compress(out, data.bytes());
        }
        [magic, data @ ..] => {
            out.put(magic.bytes());
            out.measured(data, 4, Little);
        }
        [] => out.put(frame.bytes()),
    }
}
