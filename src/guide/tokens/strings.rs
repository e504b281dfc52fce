//! Picks keywords and magic strings out of a program's file, and out of its own libraries.

use std::collections::{BTreeSet, HashSet};
use std::env;
use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::elf::{DT_NEEDED, DT_RPATH, DT_RUNPATH};
use object::read::elf::{Dyn, ElfFile64};
use object::{Endianness, Object, ObjectSection, ObjectSymbol, ReadCache};

use crate::stack;

const MOST_STRINGS: usize = 1024;

/// Constant data of more bytes is a table, such as Unicode's.
const LARGEST_SECTION: u64 = 8 << 20;

type Elf<'a> = ElfFile64<'a, Endianness, &'a ReadCache<File>>;

/// The likeliest tokens of `program`, and of the libraries that it names itself. `search_path` is
/// its `LD_LIBRARY_PATH`. A file that cannot be read gives none.
pub(super) fn of_program(program: &Path, search_path: &OsStr) -> Vec<Vec<u8>> {
    let mut found = BTreeSet::new();
    let libraries = with_elf(program, |elf| {
        found.extend(rated_strings(elf));
        libraries(elf, program, search_path)
    });
    for library in libraries.unwrap_or_default() {
        found.extend(with_elf(&library, |elf| Some(rated_strings(elf))).unwrap_or_default());
    }
    found.into_iter().take(MOST_STRINGS).map(|(_, string)| string).collect()
}

fn with_elf<T>(path: &Path, read: impl FnOnce(&Elf<'_>) -> Option<T>) -> Option<T> {
    let file = ReadCache::new(path.is_file().then(|| File::open(path).ok())??);
    read(&Elf::parse(&file).ok()?)
}

fn rated_strings(elf: &Elf<'_>) -> Vec<(usize, Vec<u8>)> {
    let section = elf.section_by_name(".rodata").filter(|it| it.size() <= LARGEST_SECTION);
    let data = section.and_then(|section| section.data().ok()).unwrap_or_default();
    // Assertions and logs name the functions that they are in.
    let symbols = elf.dynamic_symbols().chain(elf.symbols());
    let functions = symbols.filter(|symbol| symbol.kind() == object::SymbolKind::Text);
    let long_names: HashSet<_> =
        functions.filter_map(|it| it.name_bytes().ok()).filter(|name| name.len() > 8).collect();
    let strings = data.split(|&byte| byte == 0).filter(|string| !long_names.contains(string));
    strings.filter_map(|string| Some((doubt(string)?, string.to_vec()))).collect()
}

/// How little a string looks like something that a file would hold; `None` if not at all.
fn doubt(string: &[u8]) -> Option<usize> {
    let is_printable = |byte: &u8| byte.is_ascii_graphic() || *byte == b' ';
    if !(3..=32).contains(&string.len()) || !string.iter().all(is_printable) {
        return None;
    }
    let count = |test: fn(&u8) -> bool| string.iter().filter(|byte| test(byte)).count();
    let (letters, spaces) = (count(u8::is_ascii_alphabetic), count(|&byte| byte == b' '));
    let is_message = spaces > 1 || string.contains(&b'%') || string.ends_with(b" ");
    let is_option_or_path = matches!(string, [b'-' | b'/' | b' ', ..] | [.., b'.', b'c' | b'h']);
    let is_mangled = matches!(string, [b'_', b'Z', ..] | [b'N', b'0'..=b'9', ..]);
    // Tables of small numbers pass for text, with few letters or with the same again and again.
    let is_table =
        2 * letters < string.len() || string.array_windows().any(|[a, b, c]| a == b && b == c);
    if is_message || is_option_or_path || is_mangled || is_table {
        return None;
    }
    let humps =
        string.array_windows().filter(|[a, b]| a.is_ascii_lowercase() && b.is_ascii_uppercase());
    Some(string.len().max(8) + 8 * spaces + 4 * (humps.count() + count(|&byte| byte == b'_')))
}

/// The files of the libraries that the program names, but for the language's runtime.
fn libraries(elf: &Elf<'_>, program: &Path, search_path: &OsStr) -> Option<Vec<PathBuf>> {
    let (endian, sections) = (elf.endian(), elf.elf_section_table());
    let (entries, link) = sections.dynamic(endian, elf.data()).ok()??;
    let strings = sections.strings(endian, elf.data(), link).ok()?;
    let values = |tag| {
        let tagged = entries.iter().filter(move |entry| entry.tag32(endian) == Some(tag));
        tagged
            .filter_map(move |entry| strings.get(entry.val32(endian)?).ok())
            .map(OsStr::from_bytes)
    };
    let program = program.canonicalize().ok()?;
    let origin = program.parent()?;
    let given = values(DT_RPATH).chain([search_path]).chain(values(DT_RUNPATH));
    let given = given.flat_map(env::split_paths).filter(|it| !it.as_os_str().is_empty());
    let given = given.map(|folder| {
        let rest = ["$ORIGIN", "${ORIGIN}"].iter().find_map(|it| folder.strip_prefix(it).ok());
        rest.map_or(folder.clone(), |rest| origin.join(rest))
    });
    let multiarch = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    let usual = ["/usr/local/lib", &multiarch, "/usr/lib64", "/usr/lib"].map(PathBuf::from);
    let folders: Vec<_> = given.chain(usual).collect();
    let names =
        values(DT_NEEDED).filter(|name| !stack::is_runtime_library(&name.to_string_lossy()));
    let find = |name| folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
    Some(names.filter_map(find).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_come_before_names_and_messages_are_left_out() {
        let doubt = |string: &str| doubt(string.as_bytes());
        let ranked = ["IHDR", "<![CDATA[", "Creation Time", "xmlParseStartTag"].map(doubt);
        assert!(ranked[0].is_some() && ranked.is_sorted(), "{ranked:?}");
        for string in ["out of memory", "%s: %d", "--help", "png.c", "_ZN3foo", "$$$$$$", "a", "é"]
        {
            assert_eq!(doubt(string), None, "{string}");
        }
    }

    #[test]
    fn a_programs_libraries_count_and_the_c_library_does_not() {
        let strings = of_program(Path::new("/usr/bin/xmllint"), OsStr::new(""));
        let has = |string: &str| strings.iter().any(|it| it == string.as_bytes());
        assert!(has("#PCDATA") && has("DOCTYPE") && !has("Sunday"));
        assert!(of_program(Path::new("/dev/null"), OsStr::new("")).is_empty());
    }
}
