//! Finds, measures and kills the descendants of this process.
//!
//! As a subreaper it adopts every orphan, so none can leave the tree, not even through `setsid`.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rustix::process::{self, Pid, Signal};

use crate::target::linux::{self, Reaped};

/// A process that outlasts this is another user's, or is stuck in the kernel.
const PATIENCE: Duration = Duration::from_secs(30);

/// Every descendant, parents before their children.
pub(super) fn descendants() -> Vec<Pid> {
    if Path::new("/proc/thread-self/children").exists() {
        walk(listed_children)
    } else {
        let mut children = children_by_parent();
        walk(|parent| children.remove(&parent).unwrap_or_default())
    }
}

fn walk(mut children_of: impl FnMut(Pid) -> Vec<Pid>) -> Vec<Pid> {
    let mut found = children_of(process::getpid());
    let mut visited = 0;
    while let Some(&parent) = found.get(visited) {
        found.extend(children_of(parent));
        visited += 1;
    }
    found
}

/// A process may end at any moment, so here and below what cannot be read counts as absent.
fn listed_children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.collect::<String>().split_whitespace().filter_map(parse_pid).collect()
}

/// The slow way, for kernels without `CONFIG_PROC_CHILDREN`.
fn children_by_parent() -> HashMap<Pid, Vec<Pid>> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut children = HashMap::<_, Vec<_>>::new();
    for pid in entries.filter_map(|entry| parse_pid(entry.file_name().to_str()?)) {
        if let Some(parent) = parent_of(pid) {
            children.entry(parent).or_default().push(pid);
        }
    }
    children
}

fn parent_of(pid: Pid) -> Option<Pid> {
    // "PID (NAME) STATE PARENT ...", where NAME may hold any byte.
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    parse_pid(String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(1)?)
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// Bytes that `pid` has resident.
pub(super) fn resident_memory(pid: Pid) -> u64 {
    let statm = fs::read_to_string(format!("/proc/{pid}/statm")).unwrap_or_default();
    let pages = statm.split_whitespace().nth(1).and_then(|pages| pages.parse::<u64>().ok());
    pages.unwrap_or(0) * rustix::param::page_size() as u64
}

/// Kills and reaps every descendant. If there is none, this is one system call.
pub(super) fn kill_all() -> io::Result<()> {
    let started = Instant::now();
    loop {
        match linux::reap()? {
            Reaped::NoChildren => return Ok(()),
            Reaped::Child { .. } | Reaped::Stopped { .. } => {}
            Reaped::NoneEnded if started.elapsed() > PATIENCE => {
                return Err(io::Error::other("the target left a process that cannot be killed"));
            }
            Reaped::NoneEnded => {
                for pid in descendants() {
                    // It may have ended since the walk. One that is still there is found again.
                    let _ = process::kill_process(pid, Signal::KILL);
                }
                thread::sleep(started.elapsed().min(Duration::from_millis(10)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn both_ways_find_a_child() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let pid = Pid::from_child(&child);
        assert!(descendants().contains(&pid));
        assert!(children_by_parent()[&process::getpid()].contains(&pid));
        child.wait().unwrap();
    }
}
