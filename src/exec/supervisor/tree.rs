//! Finds, measures and kills the descendants of this process.
//!
//! As a subreaper it adopts every orphan, so none can leave the tree, not even through `setsid`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Signal};

use super::watch::Tracer;
use crate::linux::{self, Ended, Reaped};

/// A process that outlasts this is another user's, or is stuck in the kernel.
const PATIENCE: Duration = Duration::from_secs(30);

/// How often the tree is searched again for what has escaped being killed.
const KILL_EVERY: Duration = Duration::from_millis(10);

/// The supervisor must get to its clock even if traced threads never cease to stop.
const MOST_STOPS_IN_A_ROW: usize = 64;

/// Not every kernel has this.
const OWN_CHILDREN: &str = "/proc/thread-self/children";

/// The children of this process, which must have one thread.
pub(super) struct ProcessTree {
    /// One descriptor serves every run and every orphan, where a pidfd would serve one process.
    child_signals: OwnedFd,
    /// Kept open, as it is read after every run of a fork server.
    own_children: Option<File>,
    /// The children that outlive runs, with all below them: a fork server and its daemons.
    spared: RefCell<Vec<Pid>>,
    /// Stops are collected by the same call as ends, so whoever waits for a process serves it.
    pub(super) tracer: RefCell<Tracer>,
}

impl ProcessTree {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            child_signals: linux::child_signals()?,
            own_children: File::open(OWN_CHILDREN).ok(),
            spared: RefCell::default(),
            tracer: RefCell::default(),
        })
    }

    /// Becomes readable when [`ProcessTree::next_ended`] may have news.
    pub(super) fn notifier(&self) -> BorrowedFd<'_> {
        self.child_signals.as_fd()
    }

    pub(super) fn clear_notice(&self) {
        // This fails if there is none.
        let _ =
            rustix::io::read(&self.child_signals, &mut [0; size_of::<libc::signalfd_siginfo>()]);
    }

    /// Serves the tracer, up to the next process that has ended. `None` if there is no more news,
    /// or else the notifier is readable.
    pub(super) fn next_ended(&self) -> io::Result<Option<Ended>> {
        for _ in 0..MOST_STOPS_IN_A_ROW {
            match self.reap()? {
                Reaped::Ended(ended) => return Ok(Some(ended)),
                Reaped::Stopped(..) => {}
                Reaped::NoneEnded | Reaped::NoChildren => return Ok(None),
            }
        }
        self.renew_notice().map(|()| None)
    }

    /// Makes the notifier readable, for news that may have been left uncollected.
    fn renew_notice(&self) -> io::Result<()> {
        Ok(process::kill_process(process::getpid(), Signal::CHILD)?)
    }

    fn reap(&self) -> io::Result<Reaped> {
        let reaped = linux::reap()?;
        match reaped {
            Reaped::Ended(ended) => {
                self.spared.borrow_mut().retain(|&spared| spared != ended.pid);
                self.tracer.borrow_mut().bury(ended);
            }
            Reaped::Stopped(thread, stop) => self.tracer.borrow_mut().serve(thread, stop),
            Reaped::NoneEnded | Reaped::NoChildren => {}
        }
        Ok(reaped)
    }

    pub(super) fn spare_present_children(&self) {
        self.spared.replace(children_finder()(process::getpid()));
    }

    /// The descendants that belong to the run.
    pub(super) fn unspared(&self) -> Vec<Pid> {
        let mut children_of = children_finder();
        let mut children = children_of(process::getpid());
        children.retain(|child| !self.spared.borrow().contains(child));
        walk(children, children_of)
    }

    /// Kills and reaps all that belongs to the run. If there is nothing, this is one system call.
    pub(super) fn kill_unspared(&self) -> io::Result<()> {
        let (started, mut killed_at) = (Instant::now(), None::<Instant>);
        while !self.has_only_spared_children() {
            match self.reap()? {
                Reaped::NoChildren => break,
                Reaped::Ended(_) => {}
                _ if started.elapsed() > PATIENCE => {
                    return Err(io::Error::other(
                        "the target left a process that cannot be killed",
                    ));
                }
                // Threads that keep stopping must not put off their own end.
                Reaped::Stopped(..) if killed_at.is_some_and(|at| at.elapsed() < KILL_EVERY) => {}
                Reaped::Stopped(..) | Reaped::NoneEnded => {
                    for pid in self.unspared() {
                        // It may have ended since the walk. One that is still there is found again.
                        let _ = process::kill_process(pid, Signal::KILL);
                    }
                    killed_at = Some(Instant::now());
                    linux::take_child_signal(KILL_EVERY)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn kill_all(&self) -> io::Result<()> {
        self.spared.borrow_mut().clear();
        self.kill_unspared()
    }

    /// False if none is spared, since reaping then tells as much.
    fn has_only_spared_children(&self) -> bool {
        let spared = self.spared.borrow().len();
        spared > 0 && self.count_children() <= spared
    }

    fn count_children(&self) -> usize {
        let mut list = [0; 512];
        match self.own_children.as_ref().map(|file| file.read_at(&mut list, 0)) {
            // Each id is followed by a space.
            Some(Ok(length)) if length < list.len() => {
                list[..length].iter().filter(|&&byte| byte == b' ').count()
            }
            _ => children_finder()(process::getpid()).len(),
        }
    }
}

/// One call stops a whole group from forking. It does nothing if `leader` has left the group.
pub(super) fn kill_group(leader: Pid) {
    let _ = process::kill_process_group(leader, Signal::KILL);
}

/// Every descendant, parents before their children.
pub(super) fn descendants() -> Vec<Pid> {
    subtree(process::getpid()).split_off(1)
}

/// `root`, and then its descendants.
pub(super) fn subtree(root: Pid) -> Vec<Pid> {
    walk(vec![root], children_finder())
}

fn children_finder() -> impl FnMut(Pid) -> Vec<Pid> {
    let mut table = (!Path::new(OWN_CHILDREN).exists()).then(children_by_parent);
    move |parent| match &mut table {
        Some(table) => table.remove(&parent).unwrap_or_default(),
        None => listed_children(parent),
    }
}

fn walk(mut found: Vec<Pid>, mut children_of: impl FnMut(Pid) -> Vec<Pid>) -> Vec<Pid> {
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
