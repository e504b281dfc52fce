//! What the files of a libFuzzer harness tell of its functions and its counters.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "../../preload/harness/protocol.rs"]
pub(super) mod protocol;

use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;

use object::read::ReadCache;
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol};

use protocol::{CALLBACKS, FUNCTIONS, PATCH_BYTES, TEST_ONE_INPUT};

/// Where Clang and Rust put their counters, and Go before and after version 1.19.
const COUNTER_SECTIONS: [&str; 3] =
    ["__sancov_cntrs", "__libfuzzer_extra_counters", ".go.fuzzcntrs"];

/// How far each of the protocol's functions and callbacks is from the program's entry point, or
/// zero. `None` if the program has lost the name of the function under test.
pub(super) fn distances(program: &Path) -> Option<Vec<u64>> {
    // Through a cache, each of its many names would be a read of its own.
    let file = fs::read(program).ok()?;
    let elf = object::File::parse(&*file).ok()?;
    let (mut is_named, symbols) = (false, elf.symbols().chain(elf.dynamic_symbols()));
    let wanted: Vec<_> = FUNCTIONS.iter().chain(&CALLBACKS).map(|name| name.to_bytes()).collect();
    let mut distances = vec![0; wanted.len()];
    for symbol in symbols {
        let name = symbol.name_bytes().unwrap_or_default();
        // It may be defined in a library.
        is_named |= name == TEST_ONE_INPUT.to_bytes();
        if let Some(index) = wanted.iter().position(|&it| it == name)
            && symbol.is_definition()
            && (index < FUNCTIONS.len() || symbol.size() >= PATCH_BYTES as u64)
        {
            distances[index] = symbol.address().wrapping_sub(elf.entry());
        }
    }
    is_named.then_some(distances)
}

/// The addresses of the counters of a file whose first byte is mapped at `start`.
pub(super) fn counters(path: &Path, start: u64) -> Option<Range<u64>> {
    let file = ReadCache::new(File::open(path).ok()?);
    let elf = object::File::parse(&file).ok()?;
    let sections = COUNTER_SECTIONS.into_iter().filter_map(|name| elf.section_by_name(name));
    let section = sections.max_by_key(ObjectSection::size).filter(|it| it.size() > 0)?;
    let first = elf.segments().next()?;
    let base = first.address().checked_sub(first.file_range().0)?;
    let address = start + section.address().checked_sub(base)?;
    Some(address..address + section.size())
}
