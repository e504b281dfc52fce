//! Finds the code that an address of a process belongs to.

use std::cell::OnceCell;
use std::fs::File;
use std::io::Write;
use std::rc::Rc;

use object::ReadCache;
use rustix::fs::MemfdFlags;

use super::Thread;
use super::binary::{Binary, Cache, Elf};
use crate::linux::maps::Mapping;

/// The kernel's own library, in which the clock is read (vdso(7)).
const VDSO: &str = "[vdso]";

pub(super) enum Code<'a> {
    /// `path` is `None` for the vDSO, and `offset` is in the file's own numbering.
    Compiled { binary: Rc<Binary>, offset: u64, path: Option<&'a str> },
    /// Made while the program ran.
    Generated,
}

#[derive(Default)]
pub(super) struct Modules {
    files: Cache<Rc<Binary>>,
    vdso: OnceCell<Option<Rc<Binary>>>,
    /// By the start of their mapping, so that a file is checked for changes once for each stack.
    met: Vec<(u64, Option<Rc<Binary>>)>,
}

impl Modules {
    /// Must be called before an address of another process, or of a later moment, is located.
    pub(super) fn forget_process(&mut self) {
        self.met.clear();
    }

    pub(super) fn locate<'a>(&mut self, thread: &'a Thread, address: u64) -> Option<Code<'a>> {
        let mapping = thread.code_at(address)?;
        let (binary, path) = if mapping.path == VDSO {
            (self.vdso.get_or_init(|| read_from_memory(thread, mapping)).clone()?, None)
        } else if mapping.is_anonymous() {
            return Some(Code::Generated);
        } else {
            (self.file(mapping)?, Some(mapping.path.as_str()))
        };
        let offset = binary.address_of(address - mapping.range.start + mapping.start_in_file)?;
        Some(Code::Compiled { binary, offset, path })
    }

    fn file(&mut self, mapping: &Mapping) -> Option<Rc<Binary>> {
        if let Some((_, binary)) = self.met.iter().find(|met| met.0 == mapping.range.start) {
            return binary.clone();
        }
        let binary = self.files.get(&mapping.path, |elf| Rc::new(Binary::read(elf))).cloned();
        self.met.push((mapping.range.start, binary.clone()));
        binary
    }
}

fn read_from_memory(thread: &Thread, mapping: &Mapping) -> Option<Rc<Binary>> {
    let mut image = vec![0; usize::try_from(mapping.range.end - mapping.range.start).ok()?];
    thread.read(mapping.range.start, &mut image).ok()?;
    let mut file = File::from(rustix::fs::memfd_create("vdso", MemfdFlags::CLOEXEC).ok()?);
    file.write_all(&image).ok()?;
    Some(Rc::new(Binary::read(&Elf::parse(&ReadCache::new(file)).ok()?)))
}
