//! The kinds of server, and what a program's file tells of whether one suits it.

#[path = "../../preload/protocol.rs"]
pub(super) mod protocol;

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use object::Endianness;
use object::elf::FileHeader64;
use object::read::ReadCache;
use object::read::elf::{FileHeader, ProgramHeader};
use serde::{Deserialize, Serialize};

use super::Command;
use super::command::find_in_file;

/// `preload/lib.rs`, compiled. Empty on a platform that it does not support.
pub(super) static PRELOAD_LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));

/// Where an ELF file names its processor.
const MACHINE_FIELD: Range<usize> = 18..20;

/// How to get a server out of a target.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Method {
    pub protocol: Protocol,
    /// Whether the loader binds every function at the start, and so not again in each run. That
    /// breaks a program that names a function which it neither has nor calls.
    pub binds_now: bool,
    /// Whether runs borrow the memory of our server, which then puts it back: `preload/rewind.rs`.
    /// A program with AFL's runtime gets our server for this, and its own only tells its edges.
    pub rewinds: bool,
    pub stops_at: StoppingPoint,
}

/// How far the program has come when our server takes over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum StoppingPoint {
    Main,
    /// The first system call that touches the input: `preload/late.rs`.
    Input,
}

impl Method {
    /// The methods of one protocol, the fastest first.
    pub(crate) fn all(protocol: Protocol, may_rewind: bool) -> impl Iterator<Item = Self> {
        let may_rewind = may_rewind && cfg!(target_arch = "x86_64");
        let stops_at = StoppingPoint::Main;
        [(true, true), (true, false), (false, false)]
            .map(|(binds_now, rewinds)| Self { protocol, binds_now, rewinds, stops_at })
            .into_iter()
            .filter(move |method| may_rewind || !method.rewinds)
            // One process binds each function once in any case.
            .filter(move |method| !(protocol.is_persistent() && method.binds_now))
    }

    /// Whether a fork can have the heap guard. If not, a guarded run is a fresh process.
    pub(crate) fn guards_forks(self) -> bool {
        self.passes_options()
    }

    /// Whether each run can have options of its own. If not, other options take a new server.
    pub(crate) fn passes_options(self) -> bool {
        self.stops_at == StoppingPoint::Main && self.is_exact()
    }

    /// Whether a run should end and print just as a fresh process does. Other servers have their
    /// own idea of a run, which leaves out the program's start and perhaps its exit.
    pub(crate) fn is_exact(self) -> bool {
        self.protocol == Protocol::Preload || self.rewinds
    }
}

/// What a server speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Protocol {
    Preload,
    Afl,
    Libfuzzer,
    /// That of the drivers of `--call`.
    Call,
}

impl Protocol {
    /// Whether the target counts its own edges.
    pub(crate) fn has_coverage(self) -> bool {
        self != Self::Preload
    }

    /// Whether each run is a call in the server's own process.
    pub(crate) fn is_persistent(self) -> bool {
        matches!(self, Self::Libfuzzer | Self::Call)
    }

    /// The least time that its server gets to start, since that may include a deferred set-up, or
    /// putting probes into a whole library.
    pub(super) fn start_patience(self) -> Duration {
        Duration::from_secs(if self == Self::Call { 60 } else { 10 })
    }
}

/// What AFL++'s compiler has marked a program with.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AflBuild {
    /// One process takes many inputs.
    pub(super) is_persistent: bool,
    /// The program starts the server itself, after its own set-up.
    pub(super) is_deferred: bool,
}

impl AflBuild {
    /// `None` for a program without AFL's runtime.
    pub(super) fn of(program: &Path) -> Option<Self> {
        let [has_runtime, is_persistent, is_deferred] = find_in_file(
            program,
            [r"__AFL_SHM_ID\x00", r"##SIG_AFL_PERSISTENT##\x00", r"##SIG_AFL_DEFER_FORKSRV##\x00"],
        );
        has_runtime.then_some(Self { is_persistent, is_deferred })
    }
}

/// Why our library cannot be loaded into the command's program, if that shows without running it.
pub(super) fn preload_obstacle(command: &Command) -> Option<&'static str> {
    if PRELOAD_LIBRARY.is_empty() {
        return Some("this build of quickfuzz has no fork server for its platform");
    }
    let file = File::open(command.program()).ok()?;
    if file.metadata().ok()?.mode() & (libc::S_ISUID | libc::S_ISGID) != 0 {
        return Some("it is setuid or setgid");
    }
    if is_script(command.program()) {
        return None;
    }
    let file = &ReadCache::new(file);
    let is_ours = |header: &&FileHeader64<Endianness>| {
        object::bytes_of(&header.e_machine) == &PRELOAD_LIBRARY[MACHINE_FIELD]
    };
    let Some(header) = FileHeader64::parse(file).ok().filter(is_ours) else {
        return Some("it is built for another kind of machine");
    };
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, file).ok()?;
    match segments.iter().find_map(|segment| segment.interpreter(endian, file).ok()?) {
        None => Some("it is statically linked"),
        Some(loader) if !String::from_utf8_lossy(loader).contains("/ld-linux") => {
            Some("it does not use glibc")
        }
        Some(_) => None,
    }
}

pub(super) fn is_script(program: &Path) -> bool {
    let mut start = [0; 2];
    File::open(program).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}
