//! Names an address by the symbols and DWARF in its own file.
//!
//! Separate debug files are left to gdb, so that installing one changes no signature.

use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use addr2line::Context;
use gimli::{Dwarf, EndianArcSlice, NativeEndian};
use object::{Object, ObjectSymbol, SymbolKind};

use super::binary::{Binary, Cache, Elf, section};
use super::{Address, Frame};

/// One for all workers, as a large program's DWARF is large.
static MODULES: LazyLock<Mutex<Cache<Module>>> = LazyLock::new(Mutex::default);

struct Module {
    binary: Binary,
    /// Sorted by their starts.
    functions: Vec<(Range<u64>, String)>,
    lines: Option<Context<EndianArcSlice<NativeEndian>>>,
}

/// The frames at an address, innermost first: one, and one more for each inlined call.
pub(crate) fn resolve(address: &Address) -> Vec<Frame> {
    let bare = Frame {
        module: Some(address.module.clone()),
        offset: Some(address.offset),
        ..Frame::default()
    };
    let mut modules = MODULES.lock().unwrap_or_else(PoisonError::into_inner);
    let frames = match modules.get(&address.module, Module::read) {
        Some(module) => module.frames(address.offset, bare),
        None => vec![bare],
    };
    frames.into_iter().map(Frame::classified).collect()
}

impl Module {
    fn read(elf: &Elf<'_>) -> Self {
        let symbols = elf.symbols().chain(elf.dynamic_symbols());
        let code = symbols.filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.size() > 0);
        let mut functions: Vec<_> = code
            .filter_map(|symbol| {
                let range = symbol.address()..symbol.address().checked_add(symbol.size())?;
                Some((range, symbol.name().ok()?.to_owned()))
            })
            .collect();
        functions.sort_by_key(|(range, _)| range.start);
        let dwarf = Dwarf::load(|id| {
            Ok(EndianArcSlice::new(Arc::from(section(elf, id.name())), NativeEndian))
        });
        let lines = dwarf.and_then(Context::from_dwarf).ok();
        Self { binary: Binary::read(elf), functions, lines }
    }

    fn frames(&self, offset: u64, bare: Frame) -> Vec<Frame> {
        let before = &self.functions[..self.functions.partition_point(|it| it.0.start <= offset)];
        let symbol = before.last().filter(|(range, _)| range.contains(&offset));
        let described = || self.binary.description(offset).map(|it| it.initial_address());
        let outer = Frame {
            function: symbol.map(|(_, name)| demangle(name)),
            entry: symbol.map(|(range, _)| range.start).or_else(described),
            ..bare
        };
        let inlined = self.source_frames(offset, &outer).filter(|frames| !frames.is_empty());
        inlined.unwrap_or_else(|| vec![outer])
    }

    fn source_frames(&self, offset: u64, outer: &Frame) -> Option<Vec<Frame>> {
        let mut found = self.lines.as_ref()?.find_frames(offset).skip_all_loads().ok()?;
        let mut frames = Vec::new();
        while let Some(frame) = found.next().ok()? {
            let name = frame.function.and_then(|name| Some(demangle(&name.raw_name().ok()?)));
            let location = frame.location.as_ref();
            frames.push(Frame {
                function: name.or_else(|| outer.function.clone()),
                file: location.and_then(|location| location.file).map(str::to_owned),
                line: location.and_then(|location| location.line).map(u64::from),
                ..outer.clone()
            });
        }
        Some(frames)
    }
}

/// Without parameters, and without the hash that changes with each build of a Rust program.
fn demangle(name: &str) -> String {
    if let Ok(rust) = rustc_demangle::try_demangle(name) {
        return format!("{rust:#}");
    }
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    // Unprefixed, a C function's name such as `f` would be read as a type.
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    symbol.and_then(|symbol| symbol.demangle(&options).ok()).unwrap_or_else(|| name.to_owned())
}
