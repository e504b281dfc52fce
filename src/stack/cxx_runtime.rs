//! Finds the functions of the C++ runtime in a process.

use object::{Object, ObjectSection, ObjectSymbol};

use super::Thread;
use super::binary::{Cache, Elf};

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

/// Each with its position in the file.
fn runtime_functions(elf: &Elf<'_>) -> Vec<(String, u64)> {
    let symbols = elf.dynamic_symbols().chain(elf.symbols()).filter(ObjectSymbol::is_definition);
    let functions = symbols.filter_map(|symbol| {
        let name = symbol.name().ok();
        let name = name.filter(|name| name.starts_with("__cxa_") || name.starts_with("_ZSt"))?;
        let section = elf.section_by_index(symbol.section_index()?).ok()?;
        let inside = symbol.address().checked_sub(section.address())?;
        Some((name.to_owned(), section.file_range()?.0.checked_add(inside)?))
    });
    functions.collect()
}
