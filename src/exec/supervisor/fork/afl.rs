//! The engine for programs built with AFL++, whose runtime is a fork server and counts edges.
//!
//! For each word that we send, the server answers with a run's process id, and later with its wait
//! status. In persistent mode a run stops itself when it is done, and is woken for the next input.

use std::io::{self, Read};
use std::iter;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Signal};

use super::link::{Link, Wiring};
use crate::exec::Status;
use crate::exec::coverage::{Counters, MOST_EDGES};
use crate::exec::method::AflBuild;
use crate::exec::supervisor::executor::{Executor, Exit};
use crate::exec::supervisor::program::Program;
use crate::exec::supervisor::tree;
use crate::input::Stimulus;
use crate::linux::{self, SharedMemory, task};

/// A shorter persistent run cannot have touched much memory, and measuring it would slow it down.
const LEAST_MEASURED: Duration = Duration::from_micros(500);

/// The map's size, for a server that does not tell it.
const CLASSIC_EDGES: usize = 1 << 16;
/// A harness's buffer has this size, and a fresh process reads no more either.
const MOST_INPUT_BYTES: usize = 1 << 20;
const LENGTH_BYTES: usize = size_of::<u32>();
/// AFL++ refuses a longer dictionary too.
const MOST_DICTIONARY_BYTES: u32 = 0xff_ffff;

/// The handshake up to AFL++ 4.10: one word of options, and our answer if they need one.
mod old {
    pub(super) const OPTIONS: u32 = 0x8000_0001;
    pub(super) const MAP_SIZE: u32 = 0x4000_0000;
    pub(super) const DICTIONARY: u32 = 0x1000_0000;
    pub(super) const SHARED_INPUT: u32 = 0x0100_0000;
    pub(super) const ERROR: u32 = 0xf800_008f;
}

/// From 4.20: the version, our complement of it, the options, their values, and the version again.
mod new {
    pub(super) const VERSION: u32 = 0x4146_4c01;
    pub(super) const MAP_SIZE: u32 = 0x1;
    pub(super) const SHARED_INPUT: u32 = 0x2;
    pub(super) const DICTIONARY: u32 = 0x800;
    pub(super) const ERROR: u32 = 0xeffe_0000;
}

/// What a server has told us in the handshake.
struct Terms {
    edges: usize,
    shares_input: bool,
    tokens: Vec<Vec<u8>>,
}

pub(super) struct Afl {
    link: Link,
    counters: Counters,
    /// The input after its length, if the program takes it from there.
    input: Option<SharedMemory>,
    phase: Phase,
    /// The first process of the latest run.
    leader: Option<Pid>,
    started: Instant,
    /// The strings that the program compares with, if its compiler has collected them.
    pub(super) tokens: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    /// The server has not yet named the run's process.
    Asked,
    Running,
    /// A persistent run is done, and waits for the next input.
    Paused,
}

pub(super) fn wiring(build: AflBuild) -> Wiring {
    // A traced server would stop for a SIGCHLD each time that a persistent run pauses or goes on.
    let may_be_traced = !build.is_persistent;
    Wiring { control: 198, status: 199, files: Vec::new(), may_be_traced, stops_at: None }
}

/// Makes `program` count its edges in the map.
pub(super) fn announce_map(program: &mut Program, map_id: i32) -> io::Result<()> {
    program.set("__AFL_SHM_ID", map_id.to_string())?;
    program.set("AFL_MAP_SIZE", MOST_EDGES.to_string())
}

/// Makes `program` start its server. Gives the memory in which it may ask for its inputs.
pub(super) fn prepare(
    program: &mut Program,
    build: AflBuild,
    binds_now: bool,
) -> io::Result<SharedMemory> {
    let input = SharedMemory::create(LENGTH_BYTES + MOST_INPUT_BYTES)?;
    program.set("__AFL_SHM_FUZZ_ID", input.id().to_string())?;
    for (is_wanted, name) in [
        (build.is_persistent, "__AFL_PERSISTENT"),
        (build.is_deferred, "__AFL_DEFER_FORKSRV"),
        (binds_now, "LD_BIND_NOW"),
    ] {
        if is_wanted {
            program.set(name, "1")?;
        }
    }
    Ok(input)
}

impl Afl {
    /// Finishes the handshake that began with `greeting`.
    pub(super) fn new(
        mut link: Link,
        greeting: u32,
        map_id: i32,
        input: SharedMemory,
    ) -> io::Result<Self> {
        let terms = if greeting & old::ERROR == old::ERROR || greeting >> 16 == new::ERROR >> 16 {
            return Err(io::Error::other(format!("its AFL runtime reports error {greeting:#x}")));
        } else if greeting == new::VERSION {
            Terms::by_new_handshake(&mut link)?
        } else if greeting >> 8 == new::VERSION >> 8 {
            return Err(io::Error::other("its AFL runtime is newer than this quickfuzz"));
        } else {
            Terms::by_old_handshake(&mut link, greeting)?
        };
        let counters = Counters::attach(map_id, terms.edges)?;
        Ok(Self {
            link,
            counters,
            input: terms.shares_input.then_some(input),
            phase: Phase::Idle,
            leader: None,
            started: Instant::now(),
            tokens: terms.tokens,
        })
    }

    /// Ends the server, for another to take its place.
    pub(super) fn into_counters(self) -> Counters {
        self.counters
    }

    /// Goes on by one word of the server's.
    fn advance(&mut self, word: u32) -> io::Result<Option<Exit>> {
        if self.phase == Phase::Asked {
            let pid = i32::try_from(word).ok().and_then(Pid::from_raw);
            self.leader = Some(pid.ok_or(io::ErrorKind::InvalidData)?);
            self.phase = Phase::Running;
            return Ok(None);
        }
        let status = linux::decode_status(word.cast_signed());
        self.phase = if status.is_some() { Phase::Idle } else { Phase::Paused };
        let status = status.map_or(Status::Exit(0), Status::from);
        Ok(Some(Exit { status, peak_memory: self.peak_memory().unwrap_or(0) }))
    }

    /// The server does not tell this, but a tracer hears of a run's end before the server does.
    fn peak_memory(&self) -> Option<u64> {
        let leader = self.leader?;
        if self.phase == Phase::Paused {
            return (self.started.elapsed() > LEAST_MEASURED).then(|| task::peak_memory(leader));
        }
        self.link.tree.tracer.borrow().end_of(leader).map(|ended| ended.peak_memory)
    }

    /// The run's first process. The id is checked, as it comes from the target's own code.
    fn running(&self) -> Option<Pid> {
        let pid = self.leader.filter(|_| self.phase == Phase::Running)?;
        tree::descendants().contains(&pid).then_some(pid)
    }
}

impl Terms {
    fn by_old_handshake(link: &mut Link, greeting: u32) -> io::Result<Self> {
        let options = if greeting & old::OPTIONS == old::OPTIONS { greeting } else { 0 };
        let wanted = options & (old::SHARED_INPUT | old::DICTIONARY);
        if wanted != 0 {
            // A server would take the refusal of a dictionary for the order to run.
            link.send(old::OPTIONS | wanted)?;
        }
        let tokens = if wanted & old::DICTIONARY == 0 { Vec::new() } else { dictionary(link)? };
        let told = ((options & 0x00ff_fffe) >> 1) as usize + 1;
        Ok(Self {
            edges: if options & old::MAP_SIZE == 0 { CLASSIC_EDGES } else { told },
            shares_input: wanted & old::SHARED_INPUT != 0,
            tokens,
        })
    }

    fn by_new_handshake(link: &mut Link) -> io::Result<Self> {
        link.send(!new::VERSION)?;
        let options = link.receive()?;
        let edges =
            if options & new::MAP_SIZE == 0 { CLASSIC_EDGES } else { link.receive()? as usize };
        let tokens = if options & new::DICTIONARY == 0 { Vec::new() } else { dictionary(link)? };
        if link.receive()? != new::VERSION {
            return Err(io::Error::other("its AFL runtime has options that quickfuzz lacks"));
        }
        Ok(Self { edges, shares_input: options & new::SHARED_INPUT != 0, tokens })
    }
}

/// Reads a length in all, and then the tokens.
fn dictionary(link: &mut Link) -> io::Result<Vec<Vec<u8>>> {
    let (length, mut bytes) = (link.receive()?, Vec::new());
    if length > MOST_DICTIONARY_BYTES {
        return Err(io::Error::other("its AFL runtime sends a dictionary that is too long"));
    }
    link.take(length.into()).read_to_end(&mut bytes)?;
    Ok(split_tokens(&bytes))
}

/// Each comes after one byte with its length.
pub(super) fn split_tokens(mut bytes: &[u8]) -> Vec<Vec<u8>> {
    let next = || {
        let length = usize::from(*bytes.split_off_first()?);
        bytes.split_off(..length).map(<[u8]>::to_vec)
    };
    iter::from_fn(next).collect()
}

impl Executor for Afl {
    fn start(&mut self, input: Stimulus<'_>, _stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
        self.counters.clear();
        if let Some(memory) = &mut self.input {
            let input = &input.bytes[..input.bytes.len().min(MOST_INPUT_BYTES)];
            memory.write(0, &(input.len() as u32).to_ne_bytes());
            memory.write(LENGTH_BYTES, input);
        }
        // The word tells whether we have killed a paused run.
        self.link.send(0)?;
        (self.phase, self.leader, self.started) = (Phase::Asked, None, Instant::now());
        Ok(())
    }

    fn pipe(&self) -> Option<BorrowedFd<'_>> {
        Some(self.link.pipe())
    }

    fn hear(&mut self) -> io::Result<Option<Exit>> {
        while let Some(word) = self.link.try_receive()? {
            if let Some(exit) = self.advance(word)? {
                return Ok(Some(exit));
            }
        }
        Ok(None)
    }

    fn leader(&mut self) -> io::Result<Option<Pid>> {
        Ok(self.leader)
    }

    fn processes(&self) -> Vec<Pid> {
        let mut processes = self.link.tree.unspared();
        processes.extend(self.running().into_iter().flat_map(tree::subtree));
        processes
    }

    fn finish(&mut self) -> io::Result<()> {
        let was_cut_short = !matches!(self.phase, Phase::Idle | Phase::Paused);
        while !matches!(self.phase, Phase::Idle | Phase::Paused) {
            if let Some(pid) = self.running() {
                // It may have ended just now.
                let _ = process::kill_process(pid, Signal::KILL);
            }
            let word = self.link.receive()?;
            self.advance(word)?;
        }
        if was_cut_short && self.phase == Phase::Paused {
            return Err(io::Error::other("the run paused as it was killed"));
        }
        self.link.tree.kill_unspared()
    }

    fn edges(&self) -> Option<usize> {
        Some(self.counters.edges())
    }

    fn reuses_memory(&self) -> bool {
        self.phase == Phase::Paused
    }

    fn resumes_from_memory(&self) -> bool {
        self.input.is_some() && self.phase == Phase::Paused
    }
}
