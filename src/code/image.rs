//! An ELF file as the loader lays it out.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use gimli::{BaseAddresses, CieOrFde, EhFrame, LittleEndian, Pointer, UnwindSection};
use object::read::elf::ElfFile64;
use object::{Architecture, Endianness, ReadCache, RelocationFlags, RelocationTarget, SymbolKind};
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol, ObjectSymbolTable};

use super::comparisons::Routine;
use super::{Function, MOST_CODE_BYTES};

/// Files are copied, since a mapped one that is overwritten would kill us with SIGBUS. A larger
/// segment than this holds bulk data, such as Unicode's tables.
const MOST_SEGMENT_BYTES: u64 = 2 * MOST_CODE_BYTES;

type Elf<'a> = ElfFile64<'a, Endianness, &'a ReadCache<File>>;

#[derive(Default)]
pub(super) struct Image<'a> {
    pub text: &'a [u8],
    pub text_address: u64,
    pub text_in_file: u64,
    /// Those that lie in the text, in the order of their addresses.
    pub functions: Vec<Function>,
    /// Each after its address.
    pub segments: Vec<(u64, &'a [u8])>,
    /// The file's own addresses that the loader stores, by where it stores them.
    pub pointers: HashMap<u64, u64>,
    /// The functions that compare, by their addresses and by those of the words that point to them.
    pub routines: HashMap<u64, Routine>,
}

impl<'a> Image<'a> {
    pub(super) fn with<T>(path: &Path, read: impl FnOnce(&Image<'_>) -> T) -> Option<T> {
        let file = ReadCache::new(File::open(path).ok()?);
        Image::of(&Elf::parse(&file).ok()?).map(|image| read(&image))
    }

    fn of(elf: &Elf<'a>) -> Option<Self> {
        let text = elf.section_by_name(".text").filter(|text| text.size() <= MOST_CODE_BYTES)?;
        text.address().checked_add(text.size())?;
        (elf.architecture() == Architecture::X86_64).then_some(())?;
        let segments = elf.segments().filter(|it| it.file_range().1 <= MOST_SEGMENT_BYTES);
        let mut image = Self {
            text_address: text.address(),
            text_in_file: text.file_range()?.0,
            segments: segments.filter_map(|it| Some((it.address(), it.data().ok()?))).collect(),
            ..Self::default()
        };
        image.text = image.from(text.address()).get(..text.size() as usize)?;
        let frames = elf.section_by_name(".eh_frame")?;
        image.read_functions(frames.address(), frames.size() as usize)?;
        image.read_links(elf);
        Some(image)
    }

    /// The bytes from `address` to the end of its segment.
    pub(super) fn from(&self, address: u64) -> &'a [u8] {
        let rest = |&(start, bytes): &(u64, &'a [u8])| {
            let rest = bytes.get(usize::try_from(address.checked_sub(start)?).ok()?..)?;
            (!rest.is_empty()).then_some(rest)
        };
        self.segments.iter().find_map(rest).unwrap_or_default()
    }

    /// The address that is stored at `address`, once the file is loaded.
    pub(super) fn pointer(&self, address: u64) -> Option<u64> {
        let stored = || self.from(address).first_chunk().copied().map(u64::from_le_bytes);
        self.pointers.get(&address).copied().or_else(stored)
    }

    /// Where `address` is in the text, if it is there.
    pub(super) fn offset(&self, address: u64) -> Option<usize> {
        let offset = usize::try_from(address.checked_sub(self.text_address)?).ok()?;
        (offset < self.text.len()).then_some(offset)
    }

    fn read_functions(&mut self, address: u64, length: usize) -> Option<()> {
        let frames = EhFrame::new(self.from(address).get(..length)?, LittleEndian);
        let bases = BaseAddresses::default().set_eh_frame(address).set_text(self.text_address);
        let mut entries = frames.entries(&bases);
        while let Ok(Some(entry)) = entries.next() {
            let CieOrFde::Fde(entry) = entry else { continue };
            let Ok(entry) = entry.parse(EhFrame::cie_from_offset) else { continue };
            let range = entry.initial_address()..entry.end_address();
            let is_inside = |address| self.offset(address).is_some();
            // A trampoline's entry begins a byte before its code.
            if !entry.is_signal_trampoline()
                && !range.is_empty()
                && is_inside(range.start)
                && is_inside(range.end - 1)
            {
                let handlers = entry.lsda().and_then(|it| Pointer::direct(it).ok());
                self.functions.push(Function { range, handlers });
            }
        }
        self.functions.sort_by_key(|function| function.range.start);
        // Entries that overlap are damage, and would have the same bytes decoded many times.
        self.functions.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        Some(())
    }

    fn read_links(&mut self, elf: &Elf<'a>) {
        let imports = elf.dynamic_symbol_table();
        for (address, relocation) in elf.dynamic_relocations().into_iter().flatten() {
            const RELATIVE: u32 = object::elf::R_X86_64_RELATIVE;
            if relocation.flags() == (RelocationFlags::Elf { r_type: RELATIVE }) {
                self.pointers.insert(address, relocation.addend().cast_unsigned());
            } else if let RelocationTarget::Symbol(index) = relocation.target()
                && let Some(symbol) = imports.as_ref().and_then(|it| it.symbol_by_index(index).ok())
                && let Some(routine) = symbol.name().ok().and_then(Routine::named)
            {
                self.routines.insert(address, routine);
            }
        }
        let symbols = elf.symbols().chain(elf.dynamic_symbols());
        let defined = symbols.filter(|it| it.kind() == SymbolKind::Text && it.is_definition());
        self.routines.extend(
            defined.filter_map(|it| Some((it.address(), Routine::named(it.name().ok()?)?))),
        );
    }
}

/// Where in the file the function is that it exports under this name.
pub(crate) fn place_of_symbol(path: &Path, name: &str) -> Option<u64> {
    let file = ReadCache::new(File::open(path).ok()?);
    let elf = Elf::parse(&file).ok()?;
    let symbol = elf.dynamic_symbols().find(|it| it.name() == Ok(name) && it.is_definition())?;
    let section = elf.section_by_index(symbol.section_index()?).ok()?;
    symbol.address().checked_sub(section.address())?.checked_add(section.file_range()?.0)
}
