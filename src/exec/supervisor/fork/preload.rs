//! The engine that loads our own fork server, `preload/lib.rs`, into a stock program.
//!
//! Its runs are children of the supervisor, so they end and are cleaned up as spawned ones are.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;

use rustix::fs::MemfdFlags;
use rustix::process::{self, Pid};

use super::link::{Link, Wiring};
use crate::exec::coverage::Counters;
use crate::exec::guard::protocol::DORMANT;
use crate::exec::method::{PRELOAD_LIBRARY, protocol};
use crate::exec::supervisor::executor::{Executor, Exit};
use crate::exec::supervisor::program::Program;
use crate::exec::supervisor::tree;
use crate::exec::supervisor::watch::Input;
use crate::input::Stimulus;
use crate::linux::Ended;

pub(super) struct Preload {
    link: Link,
    rewinds: bool,
    arguments: Arguments,
    /// The program's own map, if it has AFL's runtime.
    counters: Option<Counters>,
    /// Whether the run has yet to end.
    is_running: bool,
    /// The run's first process, once it has told us.
    leader: Option<Pid>,
}

/// The way by which a run gets its options.
pub(super) struct Arguments {
    /// As the server is started, without options.
    pub(super) program: Program,
    file: File,
}

/// Makes `program` load the library, as a server that `stops_at` this input or else at `main`.
pub(super) fn prepare(
    mut program: Program,
    binds_now: bool,
    stops_at: Option<Input>,
) -> io::Result<(Arguments, Wiring)> {
    let role = if stops_at.is_some() { protocol::AT_INPUT } else { protocol::AT_MAIN };
    let (file, wiring) = load_library(&mut program, &[role])?;
    if binds_now {
        program.append(protocol::FOR_LOADER[1], "1")?;
    }
    Ok((Arguments { program, file }, Wiring { stops_at, ..wiring }))
}

/// Gives the file that the library shares with us, which starts with these `words`.
pub(super) fn load_library(program: &mut Program, words: &[u64]) -> io::Result<(File, Wiring)> {
    let (file, mut wiring) = wire()?;
    write_words(&file, words)?;
    let mut library = in_memory("qf-preload")?;
    library.write_all(PRELOAD_LIBRARY)?;
    wiring.files.push((library, protocol::LIBRARY));

    // GCC's ASan wants to be the first library.
    program.prepend("ASAN_OPTIONS", "verify_asan_link_order=0:")?;

    let [preload, _] = protocol::FOR_LOADER;
    let ours = format!(" /proc/self/fd/{}", protocol::LIBRARY);
    let own = program.get(preload).to_vec();
    let mut libraries = [&own, ours.as_bytes()].concat();
    program.append(protocol::SUPERVISOR, process::getpid().to_string())?;
    if let Some(guard) = program.guard().cloned() {
        let (library, (name, path)) =
            (guard.library.as_os_str().as_bytes(), guard.report_variable());
        libraries.extend([b" ", library].concat());
        program.append(name, path)?;
        program.append(DORMANT, [preload.as_bytes(), b"=", &own, b" ", library].concat())?;
    }
    program.append(preload, libraries)?;
    Ok((file, wiring))
}

/// The descriptors of our own protocol, and our side of the shared file.
pub(super) fn wire() -> io::Result<(File, Wiring)> {
    let file = in_memory("qf-exchange")?;
    let wiring = Wiring {
        control: protocol::CONTROL,
        status: protocol::STATUS,
        files: vec![(file.try_clone()?, protocol::EXCHANGE)],
        may_be_traced: true,
        stops_at: None,
    };
    Ok((file, wiring))
}

pub(super) fn write_words(file: &File, words: &[u64]) -> io::Result<()> {
    file.write_all_at(&Vec::from_iter(words.iter().flat_map(|word| word.to_ne_bytes())), 0)
}

fn in_memory(name: &str) -> io::Result<File> {
    Ok(rustix::fs::memfd_create(name, MemfdFlags::CLOEXEC)?.into())
}

impl Arguments {
    /// Leaves the arguments with these `options` for the next run. Gives their part of its order.
    fn hand_over(&self, options: &[String]) -> io::Result<u32> {
        if options.is_empty() {
            return Ok(0);
        }
        // Counted from the end, since the kernel puts a script's interpreter in front.
        let replaced = self.program.argument_count() as u32;
        let mut content = replaced.to_ne_bytes().to_vec();
        for word in self.program.words_with(options).iter().skip(1) {
            // The mark may have become part of a word, as in `--mode=@vary@`.
            let word =
                if word.contains(protocol::UNREADABLE) { protocol::UNREADABLE } else { word };
            content.extend(word.bytes().chain([0]));
        }
        self.file.write_all_at(&content, 0)?;
        u32::try_from(content.len() << protocol::FLAG_BITS).map_err(io::Error::other)
    }
}

impl Preload {
    pub(super) fn new(
        link: Link,
        rewinds: bool,
        arguments: Arguments,
        counters: Option<Counters>,
    ) -> Self {
        Self { link, rewinds, arguments, counters, is_running: false, leader: None }
    }
}

impl Executor for Preload {
    fn start(&mut self, input: Stimulus<'_>, _stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        (self.is_running, self.leader) = (true, None);
        self.counters.iter_mut().for_each(Counters::clear);
        let flag = |is_set, flag| if is_set { flag } else { 0 };
        let is_thorough = self.arguments.program.guard().is_some_and(|guard| guard.is_thorough);
        let flags = flag(self.rewinds, protocol::REWIND)
            | flag(input.conditions.is_guarded, protocol::GUARD)
            | flag(is_thorough, protocol::THOROUGH);
        self.link.send(flags | self.arguments.hand_over(&input.conditions.options)?)
    }

    fn bury(&mut self, ended: Ended) -> io::Result<Option<Exit>> {
        let is_leader = self.leader()? == Some(ended.pid);
        self.is_running &= !is_leader;
        Ok(is_leader.then(|| ended.into()))
    }

    /// A run tells its id before `main`, so there is no need to be woken for that.
    fn leader(&mut self) -> io::Result<Option<Pid>> {
        if self.leader.is_none() {
            let word = self.link.try_receive()?;
            self.leader = word.and_then(|word| Pid::from_raw(word.try_into().ok()?));
        }
        Ok(self.leader)
    }

    fn processes(&self) -> Vec<Pid> {
        self.link.tree.unspared()
    }

    fn finish(&mut self) -> io::Result<()> {
        if self.is_running {
            let leader = self.leader()?.ok_or_else(|| io::Error::other("no run was forked"))?;
            tree::kill_group(leader);
        }
        self.link.tree.kill_unspared()
    }

    fn edges(&self) -> Option<usize> {
        self.counters.as_ref().map(Counters::edges)
    }

    fn reuses_memory(&self) -> bool {
        self.rewinds
    }
}
