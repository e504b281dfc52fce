//! Follows a server's system calls up to the first that touches its input, and there sends it to
//! `preload/late.rs`. To stop too early costs only speed, so each doubt counts as a touch.
//!
//! The numbers and registers are those of x86-64.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use rustix::process::{self, Pid, Signal};

use crate::exec::method::protocol::GREETING;
use crate::linux::ptrace;

/// Indices in the kernel's set of registers.
const ARGUMENTS: [usize; 5] = [14, 13, 12, 7, 9];
const R11: usize = 6;
const RESULT: usize = 10;
const RCX: usize = 11;
const NUMBER: usize = 15;
const COUNTER: usize = 16;

const SYSCALL_BYTES: u64 = 2;

const MMAP: u64 = 9;
const IOCTL: u64 = 16;
const SENDFILE: u64 = 40;
const FCNTL: u64 = 72;
const PRCTL: u64 = 157;

/// Those that read, measure or copy the descriptor in their first argument: `read`, `fstat`,
/// `lseek`, `pread64`, `readv`, `dup`, `dup2`, `newfstatat`, `splice`, `dup3`, `preadv`,
/// `copy_file_range`, `preadv2` and `statx`.
const ON_DESCRIPTOR: [u64; 14] = [0, 5, 8, 17, 19, 32, 33, 262, 275, 292, 295, 326, 327, 332];

/// Those whose effect a fork would lack, or that could read the input unseen: `alarm`,
/// `setitimer`, `clone`, `fork`, `vfork`, `execve`, `timer_create`, `execveat`, `io_uring_setup`
/// and `clone3`.
const NOT_INHERITED: [u64; 10] = [37, 38, 56, 57, 58, 59, 222, 322, 425, 435];

/// How a program gets its input.
#[derive(Clone)]
pub(in crate::exec::supervisor) struct Input {
    /// That of the file.
    pub name: String,
    pub is_stdin: bool,
}

pub(super) struct Stalk {
    pub(super) server: Pid,
    input: Input,
    /// Where the library wants the thread, once it has said so.
    detour: Option<u64>,
}

impl Stalk {
    pub(super) fn new(server: Pid, input: Input) -> Self {
        Self { server, input, detour: None }
    }

    /// Looks at the system call at which the server has stopped. Says whether that was the last to
    /// look at: the server is then on its way to serve, or has been killed since it cannot.
    pub(super) fn ends_here(&mut self) -> bool {
        self.try_diverting().unwrap_or_else(|_| {
            // This fails only if it has gone already.
            let _ = process::kill_process(self.server, Signal::KILL);
            true
        })
    }

    fn try_diverting(&mut self) -> io::Result<bool> {
        let mut registers = ptrace::registers(self.server)?;
        registers.get(COUNTER).ok_or(io::ErrorKind::Unsupported)?;
        let (number, arguments) = (registers[NUMBER], ARGUMENTS.map(|index| registers[index]));
        let is_entering = registers[RESULT].cast_signed() == -i64::from(libc::ENOSYS);
        if !is_entering {
            return Ok(false);
        } else if NOT_INHERITED.contains(&number) {
            return Err(io::ErrorKind::Unsupported.into());
        } else if (number, arguments[0]) == (PRCTL, GREETING.into()) {
            self.detour = Some(arguments[1]);
        }
        if !self.is_touch(number, arguments)? {
            return Ok(false);
        }
        (registers[RCX], registers[R11]) = (registers[COUNTER] - SYSCALL_BYTES, number);
        registers[COUNTER] = self.detour.ok_or(io::ErrorKind::Unsupported)?;
        // No call has this number, so the kernel makes none.
        registers[NUMBER] = u64::MAX;
        ptrace::set_registers(self.server, &registers).map(|()| true)
    }

    fn is_touch(&self, number: u64, arguments: [u64; 5]) -> io::Result<bool> {
        let is_stdin = |index: usize| self.input.is_stdin && arguments[index] as i32 == 0;
        let reads_stdin = match number {
            MMAP => is_stdin(4) && arguments[3] as i32 & libc::MAP_ANONYMOUS == 0,
            SENDFILE => is_stdin(1),
            IOCTL => is_stdin(0) && arguments[1] as u32 == libc::FIONREAD as u32,
            FCNTL => {
                is_stdin(0) && matches!(arguments[1] as i32, libc::F_DUPFD | libc::F_DUPFD_CLOEXEC)
            }
            _ => is_stdin(0) && ON_DESCRIPTOR.contains(&number),
        };
        // Every call that takes a path has one in its first two arguments.
        let memory = File::open(format!("/proc/{}/mem", self.server))?;
        Ok(reads_stdin || arguments[..2].iter().any(|&address| self.names_input(&memory, address)))
    }

    fn names_input(&self, memory: &File, address: u64) -> bool {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = memory.read_at(&mut bytes, address).unwrap_or(0);
        let path = bytes[..length].split(|&byte| byte == 0).next().unwrap_or_default();
        path.rsplit(|&byte| byte == b'/').next() == Some(self.input.name.as_bytes())
            || (self.input.is_stdin && (path.ends_with(b"/stdin") || path.ends_with(b"fd/0")))
    }
}
