//! A PNG file as a tree: chunks, their fields, and the rows inside the image data.

use super::encode::{Image, SIGNATURE};
use super::pixels::passes;
use crate::parts::{Deflate, Put};
use crate::tree::{self, ByteOrder, Bytes, Cursor, LARGEST_REFITTED, Node, Part, Writer, zlib};

/// Image data that came in several chunks is written in at most this many.
const MOST_DATA_CHUNKS: usize = 256;

const HEADER: &[(&str, usize)] = &[
    ("width", 4),
    ("height", 4),
    ("bit depth", 1),
    ("colour type", 1),
    ("compression method", 1),
    ("filter method", 1),
    ("interlace method", 1),
];

pub(in crate::image) fn read(file: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::big(file);
    cursor.expect(SIGNATURE)?;
    let image = image(cursor.peek());
    let chunks = cursor.items(|cursor| {
        let (bytes, name) = cursor.span(|cursor| {
            let (name, _) = take_chunk(cursor)?;
            while is_image_data(&name) && cursor.peek().get(4..).is_some_and(is_image_data) {
                take_chunk(cursor)?;
            }
            Some(name)
        })?;
        let open = move |bytes: &Bytes| image_data(bytes, image).or_else(|| chunk(bytes));
        Some(Part::framed("png chunk", bytes, open).named(name))
    });
    Some(Node::new(chunks, move |chunks, out| {
        out.put(SIGNATURE);
        let new = chunks.first().and_then(|header| self::image(header.bytes()));
        let images = image.zip(new).filter(|(old, new)| old != new);
        for chunk in chunks {
            match images.and_then(|(old, new)| refit(chunk, &old, &new)) {
                Some(stream) => write_chunk(out, b"IDAT", &stream),
                None => out.put(chunk.bytes()),
            }
        }
    }))
}

fn is_image_data(name: &[u8]) -> bool {
    name.starts_with(b"IDAT")
}

/// Its name and its data.
fn take_chunk(cursor: &mut Cursor) -> Option<(Bytes, Bytes)> {
    let len = cursor.number(4)?;
    let chunk = (cursor.take(4)?, cursor.take(len)?);
    cursor.skip(4).map(|()| chunk)
}

fn write_chunk(out: &mut Writer<'_>, name: &[u8], data: &[u8]) {
    out.put_claim(data.len(), 4, ByteOrder::Big);
    let start = out.len();
    out.put(name);
    out.put(data);
    let crc = crc32fast::hash(&out[start..]);
    out.be32(crc);
}

/// What the chunk says, if it is a header.
fn image(chunk: &[u8]) -> Option<Image> {
    let fields = chunk.get(4..21)?.strip_prefix(b"IHDR")?;
    let [width, height] = [0, 4].map(|at| ByteOrder::Big.read(&fields[at..at + 4]) as usize);
    let (depth, colour_type, interlaced) = (fields[8], fields[9], fields[12] == 1);
    Some(Image { width, height, depth, colour_type, interlaced, colours: 0 })
}

fn chunk(bytes: &Bytes) -> Option<Node> {
    let (name, data) = take_chunk(&mut Cursor::big(bytes))?;
    let mut cursor = Cursor::big(&data);
    let mut parts = vec![Part::field("chunk name", name.clone(), ByteOrder::Big)];
    let fields = leading_parts(&name, &mut cursor);
    let rest = if fields.is_some() { cursor.rest() } else { data };
    parts.extend(fields.into_iter().flatten());
    parts.push(Part::data("chunk data", rest).named(name));
    Some(Node::new(parts, |parts, out| {
        let data: Vec<_> = parts[1..].iter().map(Part::bytes).collect();
        write_chunk(out, parts[0].bytes(), &data.concat());
    }))
}

/// What a chunk has before the rest of its data, which may be a zlib stream.
fn leading_parts(name: &[u8], cursor: &mut Cursor) -> Option<Vec<Part>> {
    let text = |cursor: &mut Cursor| {
        let (bytes, _) = cursor.span(|cursor| cursor.until(0))?;
        let open = |text: &Bytes| {
            let end = text.len().checked_sub(1)?;
            let parts = vec![Part::leaf("keyword", text.slice(..end))];
            Some(Node::between(Bytes::new(), parts, text.slice(end..)))
        };
        Some(Part::framed("terminated text", bytes, open))
    };
    Some(match name {
        b"IHDR" => cursor.fields(HEADER)?,
        b"fdAT" | b"fcTL" => vec![cursor.field("sequence number", 4)?],
        b"tEXt" => vec![text(cursor)?],
        b"zTXt" | b"iCCP" | b"sPLT" => vec![text(cursor)?, cursor.field("method", 1)?],
        b"iTXt" => {
            let (keyword, flag) = (text(cursor)?, cursor.field("compression flag", 1)?);
            vec![keyword, flag, cursor.field("method", 1)?, text(cursor)?, text(cursor)?]
        }
        _ => return None,
    })
}

/// A run of IDAT chunks, which hold one zlib stream between them.
fn image_data(bytes: &Bytes, image: Option<Image>) -> Option<Node> {
    let (mut cursor, mut pieces) = (Cursor::big(bytes), Vec::new());
    while !cursor.is_empty() {
        pieces.push(take_chunk(&mut cursor).filter(|(name, _)| is_image_data(name))?.1);
    }
    let each = if pieces.len() > 1 { pieces[0].len() } else { usize::MAX };
    let open = move |stream: &Bytes| {
        zlib::read_as(stream, |data| Part::framed("png rows", data, move |it| rows(it, &image?)))
    };
    Some(Node::new(vec![Part::framed("png stream", pieces.concat(), open)], move |parts, out| {
        let stream = parts[0].bytes();
        let pieces = stream.chunks(each.max(stream.len() / MOST_DATA_CHUNKS).max(1));
        let pieces = pieces.chain(stream.is_empty().then_some(stream));
        pieces.for_each(|piece| write_chunk(out, b"IDAT", piece));
    }))
}

/// With the byte that names the filter.
fn row_lengths(image: &Image) -> impl Iterator<Item = usize> {
    let bits = image.channels() * usize::from(image.depth);
    let rows = move |[width, height]: [usize; 2]| {
        std::iter::repeat_n(1 + width.saturating_mul(bits).div_ceil(8), height)
    };
    passes(image).flat_map(rows)
}

fn rows(data: &Bytes, image: &Image) -> Option<Node> {
    let open = |row: &Bytes| {
        let mut cursor = Cursor::big(row);
        Some(Node::plain(vec![cursor.field("filter", 1)?, cursor.field("pixels", row.len() - 1)?]))
    };
    let mut lengths = row_lengths(image);
    let row = |cursor: &mut Cursor| {
        let len = lengths.next()?;
        Some(Part::framed("png row", cursor.take(len)?, open).named(len))
    };
    Some(Node::plain(Cursor::big(data).items(row)))
}

/// If `chunk` is the data of the `old` image, a zlib stream with the rows that the `new` one needs.
fn refit(chunk: &Part, old: &Image, new: &Image) -> Option<Vec<u8>> {
    chunk.bytes().get(4..).filter(|name| is_image_data(name))?;
    let fits = |len: usize, row| len.checked_add(row).filter(|&len| len <= LARGEST_REFITTED);
    row_lengths(new).try_fold(0, fits)?;
    let stream = chunk.open()?.parts()[0].open()?;
    let mut data = stream.parts()[0].bytes();
    let rows: Vec<_> = row_lengths(old).map_while(|len| data.split_off(..len)).collect();
    let fitted = row_lengths(new)
        .zip(rows.iter().cycle())
        .flat_map(|(len, row)| [row[0]].into_iter().chain(tree::refitted(&row[1..], len - 1)));
    let mut out = Writer::truthful();
    Deflate::USUAL.zlib(&mut out, &fitted.collect::<Vec<_>>());
    Some(out.into_bytes())
}
