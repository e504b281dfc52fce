//! What `/proc` tells of a thread or a process (proc(5)).
//!
//! Either may end at any moment, so what cannot be read counts as absent.

use std::fs;
use std::time::Duration;

use rustix::process::Pid;

/// One thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Task {
    pub process: Pid,
    pub id: Pid,
}

pub(crate) struct State {
    /// As `ps` shows it, such as `R` for a thread that has a processor or waits for one.
    pub letter: char,
    pub page_faults: u64,
}

/// What a thread has had of the processors.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub running: Duration,
    /// Ready to run, but without a processor.
    pub waiting: Duration,
    pub turns: u64,
}

/// The system call in which a thread sleeps.
pub(crate) struct SystemCall {
    pub number: i64,
    pub arguments: [u64; 3],
}

impl Task {
    /// The oldest first.
    pub(crate) fn all_of(process: Pid) -> impl Iterator<Item = Self> {
        let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
        let ids =
            entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
        ids.map(move |id| Self { process, id })
    }

    pub(crate) fn state(self) -> Option<State> {
        // "ID (NAME) STATE ...", where NAME may hold any byte.
        let stat = self.read("stat")?;
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
        let letter = fields.next()?.chars().next()?;
        Some(State { letter, page_faults: fields.nth(6)?.parse().ok()? })
    }

    /// `None` where the kernel keeps no such figures.
    pub(crate) fn usage(self) -> Option<Usage> {
        let figures = self.read("schedstat")?;
        let mut figures = figures.split_whitespace().map_while(|figure| figure.parse().ok());
        Some(Usage {
            running: Duration::from_nanos(figures.next()?),
            waiting: Duration::from_nanos(figures.next()?),
            turns: figures.next()?,
        })
    }

    pub(crate) fn system_call(self) -> Option<SystemCall> {
        let line = self.read("syscall")?;
        let mut fields = line.split_whitespace();
        let number = fields.next()?.parse().ok()?;
        let mut argument = || u64::from_str_radix(fields.next()?.strip_prefix("0x")?, 16).ok();
        Some(SystemCall { number, arguments: [argument()?, argument()?, argument()?] })
    }

    fn read(self, file: &str) -> Option<String> {
        let bytes = fs::read(format!("/proc/{}/task/{}/{file}", self.process, self.id)).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Bytes that `process` has resident.
pub(crate) fn resident_memory(process: Pid) -> u64 {
    let statm = fs::read_to_string(format!("/proc/{process}/statm")).unwrap_or_default();
    let pages = statm.split_whitespace().nth(1).and_then(|pages| pages.parse::<u64>().ok());
    pages.unwrap_or(0) * rustix::param::page_size() as u64
}

/// The most bytes that `process` has had resident since it began its present program.
pub(crate) fn peak_memory(process: Pid) -> u64 {
    let status = fs::read(format!("/proc/{process}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let figure = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    figure.and_then(|figure| figure.trim().parse::<u64>().ok()).unwrap_or(0) * 1024
}

/// Where the program of `process` starts, once the loader has done its work.
pub(crate) fn entry_point(process: Pid) -> Option<u64> {
    let vector = fs::read(format!("/proc/{process}/auxv")).ok()?;
    let (words, _) = vector.as_chunks();
    let (pairs, _) = words.as_chunks();
    let mut pairs = pairs.iter().map(|pair: &[_; 2]| pair.map(u64::from_ne_bytes));
    pairs.find_map(|[key, value]| (key == libc::AT_ENTRY).then_some(value))
}
