//! A bzip2 file as a tree: its streams, and the block size and the data of each.

use std::io::Write;

use ::bzip2::Compression;
use ::bzip2::write::BzEncoder;

use crate::Output;
use crate::archive::unpack::Unpacker;
use crate::tree::{Bytes, Cursor, Node, Part};

const MAGIC: &[u8] = b"BZh";

pub(in crate::archive) fn read(file: &Bytes) -> Option<Node> {
    file.starts_with(MAGIC).then_some(())?;
    let mut unpacker = Unpacker::new(file);
    let streams = Cursor::big(file).items(|cursor| {
        let block_size =
            cursor.seek((cursor.position() + MAGIC.len()) as u64)?.field("level", 1)?;
        let data = Part::data("member data", unpacker.bzip2(cursor)?);
        Some(Part::group("bzip2 stream", vec![block_size, data]))
    });
    (!streams.first()?.has_bytes()).then_some(())?;
    Some(Node::new(streams, |streams, out| {
        for stream in streams {
            let start = out.len();
            match stream.members() {
                [block_size, data] => {
                    compress(out, data.bytes());
                    out[start + MAGIC.len()] = block_size.number() as u8;
                }
                _ => out.put(stream.bytes()),
            }
        }
    }))
}

/// Appends `data` in blocks of the least size, which suit a header that states any other.
pub(in crate::archive) fn compress(out: &mut Output, data: &[u8]) {
    let mut encoder = BzEncoder::new(&mut **out, Compression::fast());
    // A `Vec` takes whatever it is given.
    let _ = encoder.write_all(data).and_then(|()| encoder.try_finish());
}
