//! Starts a process.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, mem, ptr};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_setaffinity};

use super::signal::set_signal_mask;
use super::{check, ptrace};

/// The child calls a few system-call wrappers and nothing else.
const CHILD_STACK_BYTES: usize = 32 << 10;

/// Strings in the form that `execve` takes.
pub(crate) struct CStrings {
    strings: Vec<CString>,
    /// Points into `strings`, and ends with a null.
    pointers: Vec<*const c_char>,
}

impl CStrings {
    pub(crate) fn new(strings: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> io::Result<Self> {
        let strings = strings.into_iter().map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers = strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Ok(Self { strings, pointers })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.strings.iter().map(CString::as_bytes)
    }
}

/// How to start a process.
pub(crate) struct Launch<'a> {
    /// The first is the program's path.
    pub(crate) words: &'a CStrings,
    pub(crate) env: &'a CStrings,
    pub(crate) cwd: &'a CStr,
    /// Standard input, output and error. None of them may be descriptor 0, 1 or 2 already.
    pub(crate) stdio: [BorrowedFd<'a>; 3],
    /// Further descriptors, each with the number that it gets. No such number may be in use here.
    pub(crate) passed: &'a [(BorrowedFd<'a>, RawFd)],
    /// A Landlock ruleset to enter.
    pub(crate) sandbox: Option<BorrowedFd<'a>>,
    /// Whether this process is to be its tracer.
    pub(crate) is_traced: bool,
    /// The cores that it may use, if they are not ours.
    pub(crate) cores: Option<CpuSet>,
}

/// What parent and child share until the child's `execve`.
struct Shared<'a> {
    launch: &'a Launch<'a>,
    error: Option<io::Error>,
    /// Stays set if a seccomp filter kills the child for asking to be traced.
    is_in_ptrace: AtomicBool,
}

impl Launch<'_> {
    /// Starts the process, in a group of its own and bound to die with this one. The caller must
    /// have called [`super::block_and_reset_signals`], and has a child to reap even on failure.
    ///
    /// This is `posix_spawn`'s method. That function can neither enter a sandbox nor ask for a
    /// parent-death signal, and it spends a system call or two on each of 64 signals.
    pub(crate) fn start(&self) -> io::Result<Pid> {
        let mut stack = [mem::MaybeUninit::<u128>::uninit(); CHILD_STACK_BYTES / size_of::<u128>()];
        let mut shared = Shared { launch: self, error: None, is_in_ptrace: false.into() };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let top = stack.as_mut_ptr_range().end;
        // SAFETY: CLONE_VFORK suspends this thread until the child has left our memory, so `stack`
        // and `shared` are its alone meanwhile. No signal handler exists that could run there.
        let pid =
            check(unsafe { libc::clone(child_main, top.cast(), flags, (&raw mut shared).cast()) })?;
        match shared.error {
            Some(error) => Err(error),
            None if shared.is_in_ptrace.into_inner() => Self { is_traced: false, ..*self }.start(),
            None => Pid::from_raw(pid as c_int).ok_or_else(|| io::ErrorKind::InvalidData.into()),
        }
    }

    /// Runs in the child, so it must not allocate, lock or panic. It returns only on failure.
    fn exec(&self, is_in_ptrace: &AtomicBool) -> io::Result<()> {
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        rustix::process::setpgid(None, None)?;
        rustix::process::chdir(self.cwd)?;
        let [stdin, stdout, stderr] = self.stdio;
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        for (descriptor, number) in self.passed {
            // SAFETY: the call touches no memory, and the table of descriptors is the child's own.
            check(unsafe { libc::dup2(descriptor.as_raw_fd(), *number) })?;
        }
        if self.is_traced {
            // Where tracing is forbidden, the run goes ahead and gives no stack.
            is_in_ptrace.store(true, Ordering::SeqCst);
            let _ = ptrace::trace_me();
            is_in_ptrace.store(false, Ordering::SeqCst);
        }
        if let Some(ruleset) = self.sandbox {
            // SAFETY: the call takes a live descriptor and flags, and no memory.
            check(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0)
            })?;
        }
        if let Some(cores) = &self.cores {
            // This fails only if all of them have been taken away.
            let _ = sched_setaffinity(None, cores);
        }
        set_signal_mask(0)?;
        let (words, env) = (self.words.pointers.as_ptr(), self.env.pointers.as_ptr());
        // SAFETY: both are null-terminated arrays of live C strings, so `words` has a first entry.
        check(unsafe { libc::execve(*words, words, env) }).map(drop)
    }
}

extern "C" fn child_main(shared: *mut c_void) -> c_int {
    // SAFETY: `Launch::start` passes its `Shared`, and is suspended for as long as we use it.
    let shared = unsafe { &mut *shared.cast::<Shared<'_>>() };
    shared.error = shared.launch.exec(&shared.is_in_ptrace).err();
    127
}
