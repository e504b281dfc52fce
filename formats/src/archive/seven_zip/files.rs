//! What a header says of its files.

use super::records::{HeaderField, HeaderWriter, id};

pub(super) const DIRECTORY: u32 = 0x10;
/// The upper half of the attributes is a Unix mode.
pub(super) const UNIX_EXTENSION: u32 = 0x8000;

/// The properties that are a number for each file, and the widths of those numbers.
pub(super) const NUMBERS: [(u8, usize); 5] = [
    (id::CREATED, 8),
    (id::ACCESSED, 8),
    (id::MODIFIED, 8),
    (id::START_POSITION, 8),
    (id::ATTRIBUTES, 4),
];

#[derive(Clone, Default)]
pub(super) struct FileRecord {
    /// In UTF-16, without its terminator.
    pub name: Vec<u8>,
    pub has_stream: bool,
    /// These two count only without a stream.
    pub is_directory: bool,
    pub is_anti: bool,
    /// Those of [`NUMBERS`].
    pub numbers: [Option<u64>; NUMBERS.len()],
}

/// The IDs of the properties that `files` need.
pub(super) fn needed_properties(files: &[FileRecord]) -> Vec<u8> {
    let empty = || files.iter().filter(|file| !file.has_stream);
    let flags = [
        (id::EMPTY_STREAM, empty().next().is_some()),
        (id::EMPTY_FILE, empty().any(|file| !file.is_directory)),
        (id::ANTI, empty().any(|file| file.is_anti)),
        (id::NAME, true),
    ];
    let is_defined = |at: usize| files.iter().any(|file| file.numbers[at].is_some());
    let numbers = NUMBERS.iter().enumerate().map(|(at, &(id, _))| (id, is_defined(at)));
    flags.into_iter().chain(numbers).filter_map(|(id, is_needed)| is_needed.then_some(id)).collect()
}

/// Each with its terminator.
pub(super) fn names(files: &[FileRecord]) -> Vec<u8> {
    files.iter().flat_map(|file| [&file.name[..], &[0, 0]]).collect::<Vec<_>>().concat()
}

impl HeaderWriter<'_> {
    /// Writes one of the [needed properties](needed_properties).
    pub fn file_property(&mut self, property: u8, files: &[FileRecord]) {
        let empty = || files.iter().filter(|file| !file.has_stream);
        self.property(property, &|header| match property {
            id::EMPTY_STREAM => header.bits(files.iter().map(|file| !file.has_stream)),
            id::EMPTY_FILE => header.bits(empty().map(|file| !file.is_directory)),
            id::ANTI => header.bits(empty().map(|file| file.is_anti)),
            _ => match NUMBERS.iter().position(|&(id, _)| id == property) {
                Some(at) => header.numbers(files, at),
                None => {
                    header.byte(HeaderField::External, 0);
                    header.bytes.extend(names(files));
                }
            },
        });
    }

    fn numbers(&mut self, files: &[FileRecord], at: usize) {
        let numbers: Vec<_> = files.iter().map(|file| file.numbers[at]).collect();
        self.defined(&numbers);
        self.byte(HeaderField::External, 0);
        for number in numbers.into_iter().flatten() {
            self.bytes.extend(&number.to_le_bytes()[..NUMBERS[at].1]);
        }
    }
}
