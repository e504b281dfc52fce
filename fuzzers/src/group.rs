//! A process group whose members die with this process, even if that gets SIGKILL.
//!
//! A parent-death signal would need `pre_exec`, and with that `Command` forks our whole process for
//! each mutant. The group is made beforehand, so that no member is ever unguarded.

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{self, Pid, Signal};

const F_SETSIG: i32 = 10;

pub(crate) struct Group {
    /// It ends at once, and keeps the group in being for as long as it is not reaped.
    founder: Child,
    /// Two connected sockets. When either is closed, the kernel kills the group.
    tripwire: [UnixStream; 2],
}

impl Group {
    #[expect(unsafe_code, reason = "no safe crate offers these commands")]
    pub(crate) fn new() -> io::Result<Self> {
        let tripwire = UnixStream::pair()?.into();
        let founder = Command::new("/bin/sh").args(["-c", ""]).process_group(0).spawn()?;
        let group = Self { founder, tripwire };
        let owner = -group.id().as_raw_pid();
        let settings =
            [(libc::F_SETOWN, owner), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC)];
        for end in &group.tripwire {
            for (command, value) in settings {
                // SAFETY: these commands take an integer, and touch no memory.
                if unsafe { libc::fcntl(end.as_raw_fd(), command, value) } != 0 {
                    return Err(io::Error::last_os_error());
                }
            }
        }
        Ok(group)
    }

    pub(crate) fn id(&self) -> Pid {
        Pid::from_child(&self.founder)
    }

    pub(crate) fn kill(&self) {
        // This fails only where nothing is left to kill.
        let _ = process::kill_process_group(self.id(), Signal::KILL);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.founder.wait();
    }
}
