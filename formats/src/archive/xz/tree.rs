//! An xz file as a tree: its streams, their blocks, and each block's filters and data.
//!
//! A block's data is what LZMA2 holds, so any other filters are still to be undone.

use super::check;
use super::encode::{
    FOOTER_MAGIC, HAS_COMPRESSED_SIZE, HAS_UNCOMPRESSED_SIZE, HEADER_MAGIC, LZMA2,
};
use crate::archive::lzma::{DictionarySize, Properties, compress_chunks, filter};
use crate::archive::unpack::Unpacker;
use crate::parts::{Put, leb128};
use crate::tree::{ByteOrder, Bytes, Cursor, MOST_PARTS, Node, Part, Writer};

const FOOTER_LEN: usize = 12;

pub(in crate::archive) fn read(file: &Bytes) -> Option<Node> {
    file.starts_with(HEADER_MAGIC).then_some(())?;
    let mut unpacker = Unpacker::new(file);
    let streams = Cursor::little(file).items(|cursor| stream(cursor, &mut unpacker));
    (!streams.first()?.has_bytes()).then_some(())?;
    Some(Node::new(streams, |streams, out| {
        for stream in streams {
            match stream.members() {
                [check, blocks @ .., padding] => {
                    write_stream(check.number() as u8, blocks, out);
                    out.put(padding.bytes());
                }
                _ => out.put(stream.bytes()),
            }
        }
    }))
}

/// The data of a file's first stream, if no block of it has filters.
pub(in crate::archive) fn data(file: &Bytes) -> Option<Bytes> {
    let stream = stream(&mut Cursor::little(file), &mut Unpacker::new(file))?;
    let blocks = stream.members().iter().filter(|part| part.is_item());
    let data =
        blocks.map(|it| if let [_, _, data] = it.members() { Some(data.bytes()) } else { None });
    Some(data.collect::<Option<Vec<_>>>()?.concat().into())
}

/// Its check's ID, its blocks, and the padding after it.
fn stream(cursor: &mut Cursor, unpacker: &mut Unpacker) -> Option<Part> {
    cursor.expect(HEADER_MAGIC).and(cursor.skip(1))?;
    let mut parts = vec![cursor.field("xz check", 1)?];
    cursor.skip(4)?;
    while *cursor.peek().first()? != 0 && parts.len() < MOST_PARTS - 1 {
        parts.push(block(cursor, unpacker)?);
        align(cursor).and(cursor.skip(check::len(parts[0].number() as u8)))?;
    }
    cursor.expect([0])?;
    (0..integer(cursor)?).try_for_each(|_| integer(cursor).and(integer(cursor)).map(drop))?;
    align(cursor).and(cursor.skip(4 + FOOTER_LEN))?;
    let zeros = cursor.peek().iter().take_while(|&&byte| byte == 0).count();
    parts.push(Part::leaf("xz padding", cursor.take(zeros / 4 * 4)?));
    Some(Part::group("xz stream", parts))
}

/// Its flags, the filters before LZMA2, the code of the dictionary's size, and its data.
fn block(cursor: &mut Cursor, unpacker: &mut Unpacker) -> Option<Part> {
    let words = cursor.number(1)?;
    let mut header = Cursor::little(&cursor.take(4 * words + 3)?);
    let mut parts = vec![header.field("xz block flags", 1)?];
    let flags = parts[0].number() as u8;
    for _ in 0..(flags & (HAS_COMPRESSED_SIZE | HAS_UNCOMPRESSED_SIZE)).count_ones() {
        integer(&mut header)?;
    }
    for _ in 0..flags & 3 {
        let (id, properties) = (header.field("xz filter id", 1)?, header.measured(1)?);
        let filter = vec![id, Part::leaf("xz filter properties", properties)];
        parts.push(Part::group("xz filter", filter).item());
    }
    header.expect([LZMA2, 1])?;
    parts.push(header.field("xz dictionary size", 1)?);
    parts.push(Part::data("member data", unpacker.lzma2(cursor)?));
    Some(Part::group("xz block", parts).item())
}

fn integer(cursor: &mut Cursor) -> Option<u64> {
    let len = 1 + cursor.peek().iter().take(9).position(|byte| byte & 0x80 == 0)?;
    Some(cursor.take(len)?.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}

fn align(cursor: &mut Cursor) -> Option<()> {
    cursor.skip(cursor.position().wrapping_neg() % 4)
}

fn write_stream(check: u8, blocks: &[Part], out: &mut Writer<'_>) {
    out.put(HEADER_MAGIC);
    put_summed(out, &[0, check]);
    let mut index = vec![0];
    leb128::unsigned(&mut index, out.claim(blocks.len()));
    for size in blocks.iter().filter_map(|it| write_block(it, check, out)).flatten() {
        leb128::unsigned(&mut index, size);
    }
    index.resize(index.len().next_multiple_of(4), 0);
    put_summed(out, &index);
    let mut footer = (out.claim(index.len() / 4) as u32).to_le_bytes().to_vec();
    footer.extend([0, check]);
    out.le32(crc32fast::hash(&footer));
    out.put(footer);
    out.put(FOOTER_MAGIC);
}

/// Returns the two sizes for the index.
fn write_block(block: &Part, check: u8, out: &mut Writer<'_>) -> Option<[u64; 2]> {
    let [flags, filters @ .., dictionary, data] = block.members() else { return None };
    // Matches stay within the least dictionary, whichever the header states.
    let packed = out
        .nested(|out| compress_chunks(out, data.bytes(), Properties::Usual, DictionarySize::Least));
    let (flags, filters) = (flags.number() as u8 & !3, &filters[..filters.len().min(3)]);
    let mut header = vec![0, flags | filters.len() as u8];
    for (flag, size) in [(HAS_COMPRESSED_SIZE, packed.len()), (HAS_UNCOMPRESSED_SIZE, data.size())]
    {
        if flags & flag != 0 {
            leb128::unsigned(&mut header, out.claim(size));
        }
    }
    let (mut unfiltered, chain) = (data.bytes().to_vec(), header.len());
    for [id, properties] in filters.iter().rev().filter_map(|it| it.members().first_chunk()) {
        let (id, properties) = (id.number() as u8, properties.bytes());
        filter::undo(id, properties, &mut unfiltered);
        let properties = &properties[..properties.len().min(0x7f)];
        let head = [id, out.claim(properties.len()) as u8];
        header.splice(chain..chain, head.iter().chain(properties).copied());
    }
    header.extend([LZMA2, 1, dictionary.number() as u8]);
    header.resize(header.len().next_multiple_of(4), 0);
    header[0] = (header.len() / 4) as u8;
    put_summed(out, &header);
    out.put(&packed);
    out.number(0, packed.len().wrapping_neg() % 4, ByteOrder::Little);
    out.put(check::of(check, &unfiltered));
    let unpadded = header.len() + 4 + packed.len() + check::len(check);
    Some([out.claim(unpadded), out.claim(data.size())])
}

fn put_summed(out: &mut Writer<'_>, bytes: &[u8]) {
    out.put(bytes);
    out.le32(crc32fast::hash(bytes));
}
