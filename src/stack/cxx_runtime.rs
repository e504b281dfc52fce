//! Finds the functions of the C++ runtime in a process.

use std::ffi::CStr;

use object::read::elf::Sym;
use object::{Object, ObjectSegment};

use super::Thread;
use super::binary::{Cache, Elf, section};

/// For each file that has been met, its functions whose names begin with `__cxa_` or `_ZSt`.
#[derive(Default)]
pub(crate) struct CxxRuntime(Cache<Vec<(String, u64)>>);

impl CxxRuntime {
    /// The addresses of these functions, in the file that defines most of them.
    pub(crate) fn find<const N: usize>(
        &mut self,
        thread: &Thread,
        names: [&str; N],
    ) -> Option<[Option<u64>; N]> {
        let code = thread.mappings.iter().filter(|mapping| mapping.is_code && mapping.is_file());
        let found = code.filter_map(|mapping| {
            let functions = self.0.get(&mapping.path, runtime_functions)?;
            Some(names.map(|name| {
                let (_, position) = functions.iter().find(|function| function.0 == name)?;
                let inside = position.checked_sub(mapping.start_in_file)?;
                mapping.range.start.checked_add(inside).filter(|it| mapping.range.contains(it))
            }))
        });
        // A sanitizer defines `__cxa_throw` too, and passes the call on.
        found.max_by_key(|addresses| addresses.iter().flatten().count())
    }
}

/// Each with its position in the file. The names are read in one piece, as this happens within a
/// run's time and a large program has very many.
fn runtime_functions(elf: &Elf<'_>) -> Vec<(String, u64)> {
    let Elf::Elf64(file) = elf else { return Vec::new() };
    let position = |address: u64| {
        elf.segments().find_map(|segment| {
            let (start, length) = segment.file_range();
            let inside = address.checked_sub(segment.address()).filter(|&it| it < length)?;
            start.checked_add(inside)
        })
    };
    let tables =
        [(file.elf_dynamic_symbol_table(), ".dynstr"), (file.elf_symbol_table(), ".strtab")];
    let functions = tables.into_iter().flat_map(|(symbols, names)| {
        let (names, endian) = (section(elf, names), file.endian());
        symbols.iter().filter(move |it| it.is_definition(endian)).filter_map(move |symbol| {
            let name = names.get(symbol.st_name(endian) as usize..);
            let name = name.filter(|it| it.starts_with(b"__cxa_") || it.starts_with(b"_ZSt"))?;
            let name = CStr::from_bytes_until_nul(name).ok()?.to_str().ok()?;
            Some((name.to_owned(), position(symbol.st_value(endian))?))
        })
    });
    functions.collect()
}
