//! Reads what a header says of its streams, and unpacks the folders whose coders form a chain.

use crate::archive::lzma::filter;
use crate::archive::seven_zip::coders::{
    BZIP2, COPY, DEFLATE, FILTERS, LZMA, LZMA2, PPMD, ZSTANDARD,
};
use crate::archive::seven_zip::records::{Coder, FolderRecord, HAS_PROPERTIES, IS_COMPLEX, id};
use crate::archive::unpack::Unpacker;
use crate::tree::{ByteOrder, Bytes, Cursor, MOST_PARTS, zlib};

/// As many as 7-Zip ever chains, with room to spare.
const MOST_CODERS: usize = 8;

pub(super) struct Streams {
    position: usize,
    /// One for each folder.
    pack_sizes: Vec<usize>,
    /// The size of each one's last substream is left at zero.
    folders: Vec<FolderRecord>,
}

impl Streams {
    pub fn read(header: &mut Cursor) -> Option<Self> {
        header.expect([id::PACK_INFO])?;
        let (position, streams) = (number(header)?, count(header)?);
        header.expect([id::SIZE])?;
        let pack_sizes = (0..streams).map(|_| number(header)).collect::<Option<_>>()?;
        digests(header, streams)?;
        header.expect([id::END, id::UNPACK_INFO, id::FOLDER])?;
        (count(header)? == streams).then_some(()).and(header.expect([0]))?;
        let mut folders = (0..streams).map(|_| folder(header)).collect::<Option<Vec<_>>>()?;
        header.expect([id::UNPACK_SIZE])?;
        for coder in folders.iter_mut().flat_map(|folder| &mut folder.coders) {
            coder.unpack_size = number(header)?;
        }
        folders.iter_mut().zip(digests(header, streams)?).for_each(|(it, crc)| it.crc = crc);
        header.expect([id::END])?;
        if header.expect([id::SUBSTREAMS]).is_some() {
            substreams(header, &mut folders)?;
        }
        header.expect([id::END]).map(|()| Self { position, pack_sizes, folders })
    }

    /// The data of each substream. `body` is all that follows the signature header.
    pub fn unpack(&self, body: &Cursor, unpacker: &mut Unpacker) -> Option<Vec<Bytes>> {
        let (mut packed, mut files) = (body.seek(self.position as u64)?, Vec::new());
        for (folder, &size) in self.folders.iter().zip(&self.pack_sizes) {
            let mut data = Cursor::little(&unpack(folder, packed.take(size)?, unpacker)?);
            if let Some((_, all_but_last)) = folder.substreams.split_last() {
                for &(size, _) in all_but_last {
                    files.push(data.take(size)?);
                }
                files.push(data.rest());
            }
        }
        Some(files)
    }
}

fn folder(header: &mut Cursor) -> Option<FolderRecord> {
    let count = number(header).filter(|count| (1..=MOST_CODERS).contains(count))?;
    Some(FolderRecord {
        coders: (0..count).map(|_| coder(header)).collect::<Option<_>>()?,
        bind_pairs: (1..count)
            .map(|_| Some([number(header)?, number(header)?]))
            .collect::<Option<_>>()?,
        substreams: vec![(0, None)],
        ..FolderRecord::default()
    })
}

/// One with a single input.
fn coder(header: &mut Cursor) -> Option<Coder> {
    let flags = header.number(1)? as u8;
    let method = ByteOrder::Big.read(&header.take(flags & 15)?).try_into().ok()?;
    if flags & IS_COMPLEX != 0 {
        header.expect([1, 1])?;
    }
    let size = if flags & HAS_PROPERTIES == 0 { 0 } else { number(header)? };
    Some(Coder { method, properties: header.take(size)?.into(), inputs: 1, unpack_size: 0 })
}

fn substreams(header: &mut Cursor, folders: &mut [FolderRecord]) -> Option<()> {
    if header.expect([id::SUBSTREAM_COUNT]).is_some() {
        let mut room = MOST_PARTS;
        for folder in folders.iter_mut() {
            let count = count(header)?;
            room = room.checked_sub(count)?;
            folder.substreams.resize(count, (0, None));
        }
    }
    if header.expect([id::SIZE]).is_some() {
        for (_, all_but_last) in folders.iter_mut().filter_map(|it| it.substreams.split_last_mut())
        {
            for (size, _) in all_but_last {
                *size = number(header)?;
            }
        }
    }
    let unknown = folders.iter().filter(|it| it.substreams.len() != 1 || it.crc.is_none());
    digests(header, unknown.map(|it| it.substreams.len()).sum())?;
    header.expect([id::END])
}

/// Follows the bind pairs from the coder whose input is not bound.
fn unpack(folder: &FolderRecord, mut data: Bytes, unpacker: &mut Unpacker) -> Option<Bytes> {
    let pairs = &folder.bind_pairs;
    let mut next = (0..folder.coders.len()).find(|&at| pairs.iter().all(|pair| pair[0] != at));
    for _ in 0..folder.coders.len() {
        data = decode(folder.coders.get(next?)?, &data, unpacker)?;
        next = pairs.iter().find(|pair| Some(pair[1]) == next).map(|pair| pair[0]);
    }
    Some(data)
}

fn decode(coder: &Coder, packed: &Bytes, unpacker: &mut Unpacker) -> Option<Bytes> {
    let mut cursor = Cursor::little(packed);
    match coder.method {
        COPY => Some(packed.clone()),
        LZMA => unpacker.lzma(packed, *coder.properties.first()?, coder.unpack_size as u64),
        LZMA2 => unpacker.lzma2(&mut cursor),
        PPMD => unpacker.ppmd(packed, &coder.properties, coder.unpack_size),
        DEFLATE => unpacker.count(zlib::inflate(&mut cursor)?),
        BZIP2 => unpacker.bzip2(&mut cursor),
        ZSTANDARD => unpacker.zstd(&mut cursor),
        method => {
            let (id, mut data) = (FILTERS.iter().find(|it| it.0 == method)?.1, packed.to_vec());
            filter::undo(id, &coder.properties, &mut data).map(|()| data.into())
        }
    }
}

pub(super) fn number(header: &mut Cursor) -> Option<usize> {
    let first = header.number(1)? as u8;
    let more = first.leading_ones();
    let high = u64::from(first & 0x7f_u8.unbounded_shr(more)).unbounded_shl(8 * more);
    (high | header.number(more as usize)?).try_into().ok()
}

fn count(header: &mut Cursor) -> Option<usize> {
    number(header).filter(|&count| count <= MOST_PARTS)
}

pub(super) fn bits(header: &mut Cursor, count: usize) -> Option<Vec<bool>> {
    let bytes = header.take(count.div_ceil(8))?;
    Some((0..count).map(|at| bytes[at / 8] << (at % 8) >= 0x80).collect())
}

/// Which of so many values follow.
pub(super) fn defined(header: &mut Cursor, count: usize) -> Option<Vec<bool>> {
    if header.number(1)? == 0 { bits(header, count) } else { Some(vec![true; count]) }
}

fn digests(header: &mut Cursor, count: usize) -> Option<Vec<Option<u32>>> {
    if header.expect([id::CRC]).is_none() {
        return Some(vec![None; count]);
    }
    let are_defined = defined(header, count)?;
    let crc = |is_defined| {
        if is_defined { header.number(4).map(|it| Some(it as u32)) } else { Some(None) }
    };
    are_defined.into_iter().map(crc).collect()
}
