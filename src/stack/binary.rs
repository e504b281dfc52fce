//! An ELF file's layout and unwinding tables, which stripping leaves in place.

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::SystemTime;

use gimli::{
    BaseAddresses, CfaRule, EhFrame, EhFrameHdr, EndianSlice, FrameDescriptionEntry, NativeEndian,
    UnwindContext, UnwindSection,
};
use object::{Object, ObjectSection, ObjectSegment, ReadCache};

/// Sections are copied, since a mapped file that is overwritten would kill us with SIGBUS. A larger
/// one than this counts as absent.
const LARGEST_SECTION: u64 = 256 << 20;

/// A helper that only reports a failure is far smaller.
const LARGEST_FUNCTION: u64 = 16 << 10;

pub(super) type Elf<'a> = object::File<'a, &'a ReadCache<File>>;
pub(super) type Slice<'a> = EndianSlice<'a, NativeEndian>;

pub(super) struct Binary {
    segments: Vec<Segment>,
    pub(super) bases: BaseAddresses,
    eh_frame: Vec<u8>,
    eh_frame_hdr: Vec<u8>,
}

struct Segment {
    start_in_file: u64,
    length: u64,
    address: u64,
}

/// What has been read from ELF files, for as long as they stay unchanged.
pub(super) struct Cache<T>(HashMap<String, Cached<T>>);

struct Cached<T> {
    version: (u64, SystemTime),
    content: Option<T>,
}

impl Binary {
    pub(super) fn read(elf: &Elf<'_>) -> Self {
        let address = |name| elf.section_by_name(name).map_or(0, |section| section.address());
        let segments = elf.segments().map(|segment| {
            let (start_in_file, length) = segment.file_range();
            Segment { start_in_file, length, address: segment.address() }
        });
        Self {
            segments: segments.collect(),
            bases: BaseAddresses::default()
                .set_eh_frame(address(".eh_frame"))
                .set_eh_frame_hdr(address(".eh_frame_hdr"))
                .set_text(address(".text")),
            eh_frame: section(elf, ".eh_frame").to_vec(),
            eh_frame_hdr: section(elf, ".eh_frame_hdr").to_vec(),
        }
    }

    /// The address that the file gives to its byte at `position`.
    pub(super) fn address_of(&self, position: u64) -> Option<u64> {
        self.segments.iter().find_map(|segment| {
            let inside = position.checked_sub(segment.start_in_file)?;
            segment.address.checked_add(inside).filter(|_| inside < segment.length)
        })
    }

    /// The start and the code of the x86-64 function that holds `address`, read from `path`.
    /// `None` for a large one, and for a seldom used part that the compiler has split off another.
    pub(super) fn function_code(&self, path: &str, address: u64) -> Option<(u64, Vec<u8>)> {
        let description = self.description(address).filter(|it| it.len() <= LARGEST_FUNCTION)?;
        let (start, mut context) = (description.initial_address(), UnwindContext::new());
        let first =
            description.unwind_info_for_address(&self.eh_frame(), &self.bases, &mut context, start);
        let after_call = CfaRule::RegisterAndOffset { register: gimli::X86_64::RSP, offset: 8 };
        (*first.ok()?.cfa() == after_call).then_some(())?;
        let position = self.segments.iter().find_map(|segment| {
            let inside = start.checked_sub(segment.address).filter(|&it| it < segment.length)?;
            segment.start_in_file.checked_add(inside)
        })?;
        let mut code = vec![0; description.len() as usize];
        File::open(path).ok()?.read_exact_at(&mut code, position).ok()?;
        Some((start, code))
    }

    pub(super) fn eh_frame(&self) -> EhFrame<Slice<'_>> {
        EhFrame::new(&self.eh_frame, NativeEndian)
    }

    /// How to unwind the function that holds `address`.
    pub(super) fn description(&self, address: u64) -> Option<FrameDescriptionEntry<Slice<'_>>> {
        let (frames, common) = (self.eh_frame(), EhFrame::cie_from_offset);
        let header = EhFrameHdr::new(&self.eh_frame_hdr, NativeEndian).parse(&self.bases, 8).ok();
        match header.as_ref().and_then(|header| header.table()) {
            Some(index) => index.fde_for_address(&frames, &self.bases, address, common).ok(),
            None => frames.fde_for_address(&self.bases, address, common).ok(),
        }
    }
}

/// A section's bytes, or none if it is missing, compressed or too large.
pub(super) fn section<'a>(elf: &Elf<'a>, name: &str) -> &'a [u8] {
    let is_plain = |range: object::CompressedFileRange| {
        range.format == object::CompressionFormat::None && range.compressed_size <= LARGEST_SECTION
    };
    let found = elf.section_by_name(name);
    let found = found.filter(|section| section.compressed_file_range().is_ok_and(is_plain));
    found.and_then(|section| section.data().ok()).unwrap_or_default()
}

impl<T> Cache<T> {
    /// `None` for what is not a readable ELF file.
    pub(super) fn get(&mut self, path: &str, read: fn(&Elf<'_>) -> T) -> Option<&T> {
        // The path may come from the target's output, and opening a pipe would block.
        let metadata = fs::metadata(path).ok().filter(|metadata| metadata.is_file())?;
        let version = (metadata.ino(), metadata.modified().ok()?);
        if self.0.get(path).is_none_or(|cached| cached.version != version) {
            let file = ReadCache::new(File::open(path).ok()?);
            let content = Elf::parse(&file).ok().map(|elf| read(&elf));
            self.0.insert(path.to_owned(), Cached { version, content });
        }
        self.0.get(path)?.content.as_ref()
    }
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}
