//! Deflate (RFC 1951) and zlib (RFC 1950) streams, which many formats hold.

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use super::{Bytes, Cursor, Node, Part, unpacking_limit};
use crate::parts::{Checksum, Deflate};

pub(crate) fn read(stream: &Bytes) -> Option<Node> {
    read_as(stream, |data| Part::data("inflated data", data))
}

/// `part` makes a part of the data.
pub(crate) fn read_as(stream: &Bytes, part: impl FnOnce(Bytes) -> Part) -> Option<Node> {
    let mut cursor = Cursor::big(stream);
    let header = *stream.first_chunk::<2>()?;
    let is_zlib = header[0] & 0x8f == 8 && u16::from_be_bytes(header).is_multiple_of(31);
    cursor.skip(2).filter(|()| is_zlib)?;
    let data = inflate(&mut cursor)?;
    cursor.skip(4)?;
    let after = cursor.rest();
    Some(Node::new(vec![part(data)], move |parts, out| {
        Deflate::USUAL.zlib_with(out, parts[0].bytes(), header, Checksum::True);
        out.put(&after);
    }))
}

/// Reads a bare deflate stream. `None` if it is broken, or passes the [limit](unpacking_limit).
pub(crate) fn inflate(cursor: &mut Cursor) -> Option<Bytes> {
    let limit = unpacking_limit(cursor.peek().len());
    let mut state = Box::<DecompressorOxide>::default();
    let (mut data, mut len) = (vec![0; limit.min(4 * cursor.peek().len() + 256)], 0);
    loop {
        let flags = TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, read, written) = decompress(&mut state, cursor.peek(), &mut data, len, flags);
        cursor.skip(read)?;
        len += written;
        match status {
            TINFLStatus::Done => break,
            TINFLStatus::HasMoreOutput if data.len() < limit => {
                data.resize(limit.min(2 * data.len()), 0)
            }
            _ => return None,
        }
    }
    data.truncate(len);
    Some(data.into())
}
