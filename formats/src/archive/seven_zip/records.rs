//! The layout of a header's streams, with one place for each number that can lie.

use quickfuzz_generate::Generate;

use crate::parts::Put;

pub(super) const SIGNATURE: &[u8] = b"7z\xbc\xaf\x27\x1c";
pub(super) const SIGNATURE_HEADER_LEN: usize = 32;

/// The property IDs.
pub(super) mod id {
    pub const END: u8 = 0;
    pub const HEADER: u8 = 1;
    pub const ARCHIVE_PROPERTIES: u8 = 2;
    pub const ADDITIONAL_STREAMS: u8 = 3;
    pub const MAIN_STREAMS: u8 = 4;
    pub const FILES: u8 = 5;
    pub const PACK_INFO: u8 = 6;
    pub const UNPACK_INFO: u8 = 7;
    pub const SUBSTREAMS: u8 = 8;
    pub const SIZE: u8 = 9;
    pub const CRC: u8 = 10;
    pub const FOLDER: u8 = 11;
    pub const UNPACK_SIZE: u8 = 12;
    pub const SUBSTREAM_COUNT: u8 = 13;
    pub const EMPTY_STREAM: u8 = 14;
    pub const EMPTY_FILE: u8 = 15;
    pub const ANTI: u8 = 16;
    pub const NAME: u8 = 17;
    pub const CREATED: u8 = 18;
    pub const ACCESSED: u8 = 19;
    pub const MODIFIED: u8 = 20;
    pub const ATTRIBUTES: u8 = 21;
    pub const COMMENT: u8 = 22;
    pub const ENCODED_HEADER: u8 = 23;
    pub const START_POSITION: u8 = 24;
    pub const DUMMY: u8 = 25;
}

/// The bits of a coder's first byte, above the length of its method.
pub(super) const IS_COMPLEX: u8 = 0x10;
pub(super) const HAS_PROPERTIES: u8 = 0x20;

/// The kinds of number in a header.
#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum HeaderField {
    #[generate(weight = 3)]
    PropertyId,
    PackPosition,
    PackStreamCount,
    #[generate(weight = 2)]
    PackSize,
    FolderCount,
    /// The byte that says whether something is in an additional stream.
    External,
    CoderCount,
    CoderFlags,
    #[generate(weight = 0.5)]
    CoderStreamCount,
    CoderPropertiesSize,
    /// In a bind pair, or among a folder's packed streams.
    StreamIndex,
    #[generate(weight = 2)]
    UnpackSize,
    SubstreamCount,
    SubstreamSize,
    AllAreDefined,
    Crc,
    #[generate(weight = 2)]
    FileCount,
    #[generate(weight = 2)]
    PropertySize,
}

#[derive(Clone)]
pub(super) struct Coder {
    pub method: u32,
    pub properties: Vec<u8>,
    pub inputs: usize,
    pub unpack_size: usize,
}

/// A folder, as the header tells of it. Inputs and outputs are numbered across its coders.
#[derive(Clone, Default)]
pub(super) struct FolderRecord {
    pub coders: Vec<Coder>,
    /// An input, and the output that feeds it.
    pub bind_pairs: Vec<[usize; 2]>,
    pub packed: Vec<PackedStream>,
    pub crc: Option<u32>,
    /// The size and the CRC of each file.
    pub substreams: Vec<(usize, Option<u32>)>,
}

#[derive(Clone)]
pub(super) struct PackedStream {
    pub input: usize,
    pub size: usize,
    pub crc: Option<u32>,
}

/// A header that is being written. `state` gives what to write for a true number.
pub(super) struct HeaderWriter<'a> {
    pub bytes: Vec<u8>,
    pub spells_out_defaults: bool,
    state: &'a mut dyn FnMut(HeaderField, usize) -> u64,
}

impl<'a> HeaderWriter<'a> {
    pub fn new(state: &'a mut dyn FnMut(HeaderField, usize) -> u64) -> Self {
        Self { bytes: Vec::with_capacity(256), spells_out_defaults: false, state }
    }

    /// The first byte has as many leading ones as bytes follow it.
    pub fn number(&mut self, field: HeaderField, actual: usize) {
        let value = (self.state)(field, actual);
        let more = (0..8).find(|more| value >> (7 * more + 7) == 0).unwrap_or(8);
        self.bytes.push((0xff00_u16 >> more) as u8 | value.unbounded_shr(8 * more) as u8);
        self.bytes.extend(&value.to_le_bytes()[..more as usize]);
    }

    pub fn byte(&mut self, field: HeaderField, actual: u8) {
        let value = (self.state)(field, actual.into());
        self.bytes.push(value as u8);
    }

    pub fn id(&mut self, id: u8) {
        self.number(HeaderField::PropertyId, id.into());
    }

    /// The highest bit of each byte comes first.
    pub fn bits(&mut self, bits: impl Iterator<Item = bool>) {
        let start = self.bytes.len();
        for (at, bit) in bits.enumerate() {
            self.bytes.resize(start + at / 8 + 1, 0);
            self.bytes[start + at / 8] |= u8::from(bit) << (7 - at % 8);
        }
    }

    /// Says which of `values` are there.
    pub fn defined<T>(&mut self, values: &[Option<T>]) {
        let are_all = values.iter().all(Option::is_some) && !self.spells_out_defaults;
        self.byte(HeaderField::AllAreDefined, are_all.into());
        if !are_all {
            self.bits(values.iter().map(Option::is_some));
        }
    }

    /// Writes the ID, the size and then what `data` writes.
    pub fn property(&mut self, id: u8, data: &dyn Fn(&mut Self)) {
        self.id(id);
        let start = self.bytes.len();
        data(self);
        let data = self.bytes.split_off(start);
        self.number(HeaderField::PropertySize, data.len());
        self.bytes.extend(data);
    }

    /// The folders, whose packed streams begin so far after the signature header.
    pub fn streams(&mut self, position: usize, folders: &[FolderRecord]) {
        let packed = || folders.iter().flat_map(|folder| &folder.packed);
        self.id(id::PACK_INFO);
        self.number(HeaderField::PackPosition, position);
        self.number(HeaderField::PackStreamCount, packed().count());
        self.id(id::SIZE);
        packed().for_each(|stream| self.number(HeaderField::PackSize, stream.size));
        self.digests(packed().map(|stream| stream.crc).collect());
        self.id(id::END);

        self.id(id::UNPACK_INFO);
        self.id(id::FOLDER);
        self.number(HeaderField::FolderCount, folders.len());
        self.byte(HeaderField::External, 0);
        folders.iter().for_each(|folder| self.folder(folder));
        self.id(id::UNPACK_SIZE);
        for coder in folders.iter().flat_map(|folder| &folder.coders) {
            self.number(HeaderField::UnpackSize, coder.unpack_size);
        }
        self.digests(folders.iter().map(|folder| folder.crc).collect());
        self.id(id::END);
    }

    /// How those folders are divided into files.
    pub fn substreams(&mut self, folders: &[FolderRecord]) {
        self.id(id::SUBSTREAMS);
        if self.spells_out_defaults || folders.iter().any(|it| it.substreams.len() != 1) {
            self.id(id::SUBSTREAM_COUNT);
            folders
                .iter()
                .for_each(|it| self.number(HeaderField::SubstreamCount, it.substreams.len()));
            self.id(id::SIZE);
            for (_, all_but_last) in folders.iter().filter_map(|it| it.substreams.split_last()) {
                all_but_last
                    .iter()
                    .for_each(|file| self.number(HeaderField::SubstreamSize, file.0));
            }
        }
        // A folder's CRC serves its only file.
        let unknown = folders.iter().filter(|it| it.substreams.len() != 1 || it.crc.is_none());
        self.digests(unknown.flat_map(|it| &it.substreams).map(|file| file.1).collect());
        self.id(id::END);
    }

    fn folder(&mut self, folder: &FolderRecord) {
        self.number(HeaderField::CoderCount, folder.coders.len());
        folder.coders.iter().for_each(|coder| self.coder(coder));
        for &index in folder.bind_pairs.as_flattened() {
            self.number(HeaderField::StreamIndex, index);
        }
        if folder.packed.len() > 1 {
            folder
                .packed
                .iter()
                .for_each(|stream| self.number(HeaderField::StreamIndex, stream.input));
        }
    }

    fn coder(&mut self, coder: &Coder) {
        let method = &coder.method.to_be_bytes()[(coder.method | 1).leading_zeros() as usize / 8..];
        let is_complex = coder.inputs != 1 || self.spells_out_defaults;
        let has_properties = !coder.properties.is_empty();
        let flags =
            (u8::from(is_complex) * IS_COMPLEX) | (u8::from(has_properties) * HAS_PROPERTIES);
        self.byte(HeaderField::CoderFlags, flags | method.len() as u8);
        self.bytes.extend(method);
        if is_complex {
            self.number(HeaderField::CoderStreamCount, coder.inputs);
            self.number(HeaderField::CoderStreamCount, 1);
        }
        if has_properties {
            self.number(HeaderField::CoderPropertiesSize, coder.properties.len());
            self.bytes.extend(&coder.properties);
        }
    }

    fn digests(&mut self, crcs: Vec<Option<u32>>) {
        if crcs.iter().any(Option::is_some) {
            self.id(id::CRC);
            self.defined(&crcs);
            for crc in crcs.into_iter().flatten() {
                let crc = (self.state)(HeaderField::Crc, crc as usize);
                self.bytes.le32(crc as u32);
            }
        }
    }
}

/// The 20 bytes of the signature header that say where the header is.
pub(super) fn start_header(offset: u64, size: u64, crc: u32) -> Vec<u8> {
    [&offset.to_le_bytes()[..], &size.to_le_bytes(), &crc.to_le_bytes()].concat()
}
