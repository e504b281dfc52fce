//! The engine that loads our own fork server, `preload/lib.rs`, into a stock program.
//!
//! Its runs are children of the supervisor, so they end and are cleaned up as spawned ones are.

#[path = "../../../../preload/protocol.rs"]
mod protocol;

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::BorrowedFd;

use rustix::fs::MemfdFlags;
use rustix::process::{self, Pid};

use super::link::{Link, Wiring};
use crate::exec::coverage::Counters;
use crate::exec::method::PRELOAD_LIBRARY;
use crate::exec::supervisor::executor::{Executor, Exit};
use crate::exec::supervisor::program::Program;
use crate::exec::supervisor::tree;
use crate::input::Stimulus;
use crate::linux::{Ended, maps};

/// The standard three, and the two pipes.
const EXPECTED_DESCRIPTORS: usize = 5;

pub(super) struct Preload {
    link: Link,
    order: u32,
    /// The program's own map, if it has AFL's runtime.
    counters: Option<Counters>,
    /// Whether the run has yet to end.
    is_running: bool,
    /// The run's first process, once it has told us.
    leader: Option<Pid>,
}

/// Makes `program` load the library.
pub(super) fn prepare(program: &mut Program, binds_now: bool) -> io::Result<Wiring> {
    let mut library = File::from(rustix::fs::memfd_create("qf-preload", MemfdFlags::CLOEXEC)?);
    library.write_all(PRELOAD_LIBRARY)?;

    // GCC's ASan wants to be the first library.
    let options = program.get("ASAN_OPTIONS");
    program.set("ASAN_OPTIONS", [b"verify_asan_link_order=0:", options].concat())?;

    let [preload, bind_now] = protocol::FOR_LOADER;
    let ours = format!(" /proc/self/fd/{}", protocol::LIBRARY);
    let libraries = [program.get(preload), ours.as_bytes()].concat();
    program.append(protocol::SUPERVISOR, process::getpid().to_string())?;
    program.append(preload, libraries)?;
    if binds_now {
        program.append(bind_now, "1")?;
    }
    let library = Some((library.into(), protocol::LIBRARY));
    Ok(Wiring {
        control: protocol::CONTROL,
        status: protocol::STATUS,
        library,
        may_be_traced: true,
    })
}

impl Preload {
    /// Fails if a fork of the server would differ from a fresh process.
    pub(super) fn new(
        link: Link,
        greeting: u32,
        rewinds: bool,
        counters: Option<Counters>,
    ) -> io::Result<Self> {
        let process = format!("/proc/{}", link.pid);
        let count = |folder| Ok::<_, io::Error>(fs::read_dir(process.clone() + folder)?.count());
        let shared = maps::read(link.pid)?.iter().filter(|mapping| mapping.is_shared).count();
        let obstacle = if greeting != protocol::GREETING {
            "it writes to a descriptor of ours"
        } else if count("/task")? > 1 {
            "it starts a thread before main"
        } else if tree::descendants().len() > 1 {
            "it starts a process before main"
        } else if count("/fd")? != EXPECTED_DESCRIPTORS {
            "it opens a file before main"
        } else if shared > usize::from(counters.is_some()) {
            "it maps shared memory before main"
        } else if !fs::read(format!("{process}/fdinfo/0"))?.starts_with(b"pos:\t0\n") {
            "it reads its input before main"
        } else {
            let order = if rewinds { protocol::REWIND } else { protocol::FORK };
            return Ok(Self { link, order, counters, is_running: false, leader: None });
        };
        Err(io::Error::other(obstacle))
    }
}

impl Executor for Preload {
    fn start(&mut self, _input: Stimulus<'_>, _stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        (self.is_running, self.leader) = (true, None);
        self.counters.iter_mut().for_each(Counters::clear);
        self.link.send(self.order)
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
        self.order == protocol::REWIND
    }
}
