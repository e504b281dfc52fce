//! Names an address by the symbols and DWARF in its own file.
//!
//! Separate debug files are left to gdb, so that installing one changes no signature.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::slice;
use std::sync::{Arc, LazyLock, Mutex};

use addr2line::Context;
use gimli::{Dwarf, EndianArcSlice, NativeEndian};
use object::{Object, ObjectSymbol, SymbolKind};

use super::binary::{Binary, Cache, Elf, section};
use super::{Address, Frame, flow};
use crate::workers::lock;

/// One for all workers, as a large program's DWARF is large.
static MODULES: LazyLock<Mutex<Cache<Module>>> = LazyLock::new(Mutex::default);

struct Module {
    binary: Binary,
    /// Sorted by their starts.
    functions: Vec<(Range<u64>, String)>,
    lines: Option<Context<EndianArcSlice<NativeEndian>>>,
    /// What is known of each offset so far. A campaign meets the same few all night.
    frames: RefCell<HashMap<u64, Vec<Frame>>>,
    dead_ends: RefCell<HashMap<u64, bool>>,
}

/// The frames at an address, innermost first: one, and one more for each inlined call.
pub(crate) fn resolve(address: &Address) -> Vec<Frame> {
    resolve_all(slice::from_ref(address))
}

/// The same for a whole stack.
pub(crate) fn resolve_all(addresses: &[Address]) -> Vec<Frame> {
    let (mut modules, mut stack) = (lock(&MODULES), Vec::new());
    for calls in addresses.chunk_by(|inner, outer| inner.module == outer.module) {
        let module = modules.get(&calls[0].module, Module::read);
        for Address { module: path, offset } in calls {
            let bare =
                || Frame { module: Some(path.clone()), offset: Some(*offset), ..Frame::default() };
            match module {
                Some(module) => stack.extend(module.remembered_frames(*offset, bare)),
                None => stack.push(bare().classified()),
            }
        }
    }
    stack
}

/// Whether the function of `frame` cannot help getting to where the frame is. Such a function has
/// decided nothing, so the cause lies with its caller.
pub(crate) fn is_dead_end(frame: &Frame) -> bool {
    let (Some(path), Some(offset)) = (&frame.module, frame.offset) else { return false };
    let mut modules = lock(&MODULES);
    modules.get(path, Module::read).is_some_and(|module| {
        let mut known = module.dead_ends.borrow_mut();
        *known.entry(offset).or_insert_with(|| module.can_return(path, offset, true) == Some(false))
    })
}

/// The length of the function that `frame` is in, which is known even in a stripped file.
pub(crate) fn function_bytes(frame: &Frame) -> Option<u64> {
    let mut modules = lock(&MODULES);
    let module = modules.get(frame.module.as_ref()?, Module::read)?;
    Some(module.binary.description(frame.offset?)?.len())
}

/// Whether `program` has a function of this name, which never returns.
pub(crate) fn never_returns(program: &str, function: &str) -> bool {
    let last = function.rsplit("::").next().unwrap_or(function);
    lock(&MODULES).get(program, Module::read).is_some_and(|module| {
        let mut named = module.functions.iter().filter(|(_, name)| name.contains(last));
        let found = named.find(|(_, name)| demangle(name) == function);
        found
            .is_some_and(|(range, _)| module.can_return(program, range.start, false) == Some(false))
    })
}

/// The names and sizes of the `count` largest functions in the file at `path` that `is_wanted`
/// by their addresses. Those of a language's own library are left out.
pub(crate) fn largest_functions(
    path: &str,
    count: usize,
    is_wanted: impl Fn(&Range<u64>) -> bool,
) -> Vec<(String, u64)> {
    let mut modules = lock(&MODULES);
    let Some(module) = modules.get(path, Module::read) else { return Vec::new() };
    let mut functions: Vec<_> = module.functions.iter().filter(|it| is_wanted(&it.0)).collect();
    // One function may have several names.
    functions.dedup_by_key(|(range, _)| range.start);
    functions.sort_by_key(|(range, _)| Reverse(range.end - range.start));
    let named =
        functions.into_iter().map(|(range, name)| (demangle(name), range.end - range.start));
    let is_own = |name: &str| {
        !Frame { function: Some(name.to_owned()), ..Frame::default() }.classified().runtime
    };
    named.filter(|(name, _)| is_own(name)).take(count).collect()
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
        let (frames, dead_ends) = Default::default();
        Self { binary: Binary::read(elf), functions, lines, frames, dead_ends }
    }

    fn remembered_frames(&self, offset: u64, bare: impl FnOnce() -> Frame) -> Vec<Frame> {
        let named = || self.frames(offset, bare()).into_iter().map(Frame::classified).collect();
        self.frames.borrow_mut().entry(offset).or_insert_with(named).clone()
    }

    /// Whether the function that holds `offset` can return, if that can be told.
    fn can_return(&self, path: &str, offset: u64, avoids_offset: bool) -> Option<bool> {
        let (start, code) = self.binary.function_code(path, offset)?;
        Some(flow::can_return(&code, avoids_offset.then_some(offset - start)))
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
