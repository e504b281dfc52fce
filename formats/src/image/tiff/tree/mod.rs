//! TIFF, BigTIFF and Exif as trees: directories of entries. An entry holds whatever its offsets lead
//! to, so the file is laid out anew when it is written.

mod read;
mod write;

use super::tag;
use crate::image::ifd::Type;
use crate::tree::{ByteOrder, Bytes, Cursor, Node};

/// The tags that give the offsets of blocks of data, each with the one that gives their lengths.
const BLOCK_TAGS: [(u16, u16); 3] = [
    (tag::STRIP_OFFSETS, tag::STRIP_BYTE_COUNTS),
    (tag::TILE_OFFSETS, tag::TILE_BYTE_COUNTS),
    (tag::JPEG_INTERCHANGE_FORMAT, tag::JPEG_INTERCHANGE_FORMAT_LENGTH),
];

/// The kinds of what an entry holds after its tag and its type, if that is not its plain values.
const BLOCK: &str = "tiff block";
/// The count of an entry that leads outside the file. Its offset follows, and both are kept.
const STRAY_COUNT: &str = "tiff count";

#[derive(Clone, Copy)]
struct Layout {
    order: ByteOrder,
    /// The width of an offset: 4, or in BigTIFF 8.
    word: usize,
}

pub(in crate::image) fn read(file: &Bytes) -> Option<Node> {
    let (order, word) = match file.first_chunk()? {
        b"II*\0" => (ByteOrder::Little, 4),
        b"MM\0*" => (ByteOrder::Big, 4),
        b"II+\0" => (ByteOrder::Little, 8),
        b"MM\0+" => (ByteOrder::Big, 8),
        _ => return None,
    };
    let (layout, mut cursor) = (Layout { order, word }, Cursor::new(file, order));
    let header = cursor.take(word)?;
    let directories = read::Reader::new(&cursor, layout).chain(cursor.number(word)?)?;
    Some(Node::new(directories, move |directories, out| {
        out.put(&header);
        layout.write_chain(out, directories);
    }))
}

impl Layout {
    /// The width of a directory's count of entries.
    fn count_width(self) -> usize {
        if self.word == 4 { 2 } else { 8 }
    }

    /// The kinds of directories, entries and their data. Those of the other byte order would not
    /// make sense here.
    fn kinds(self) -> [&'static str; 3] {
        match self.order {
            ByteOrder::Little => ["II directory", "II entry", "II values"],
            ByteOrder::Big => ["MM directory", "MM entry", "MM values"],
        }
    }
}

/// The bytes of one value of the type with this number. An unknown one has none.
fn value_len(kind: u64) -> Option<usize> {
    let kind = Type::ALL.iter().find(|&&known| known as u64 == kind)?;
    Some(kind.len() << u8::from(matches!(kind, Type::Rational | Type::SignedRational)))
}
