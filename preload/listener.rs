//! Hears of the calls that the [filter](crate::filter) picks out. See seccomp_unotify(2).

use core::ffi::{c_int, c_short};

use crate::filter::Instruction;
use crate::protocol::CONTROL;
use crate::system::{Call, PRCTL, at};

const POLL: Call = Call::numbered(7);
const IOCTL: Call = Call::numbered(16);
const SECCOMP: Call = Call::numbered(317);

const EINTR: isize = -4;
const EACCES: isize = -13;
const POLLIN: c_short = 1;
const PR_SET_NO_NEW_PRIVS: usize = 38;
const SET_MODE_FILTER: usize = 1;
/// Without it, some kernels slow a filtered process down with defences against speculation.
const SPEC_ALLOW: usize = 1 << 2;
const NEW_LISTENER: usize = 1 << 3;
/// Has no effect here, but a kernel before 5.7 refuses it, and such a one may lack [`CONTINUE`].
const TSYNC_ESRCH: usize = 1 << 4;
const NOTIF_RECV: usize = 0xc050_2100;
const NOTIF_SEND: usize = 0xc018_2101;
const CONTINUE: u32 = 1;

/// `struct pollfd`.
#[repr(C)]
struct Polled {
    descriptor: c_int,
    wanted: c_short,
    happened: c_short,
}

/// `struct seccomp_notif`.
#[derive(Default)]
#[repr(C)]
struct Notification {
    id: u64,
    call: [u64; 9],
}

/// `struct seccomp_notif_resp`.
#[repr(C)]
struct Response {
    id: u64,
    value: i64,
    error: i32,
    flags: u32,
}

/// The descriptor on which the filter's notifications arrive.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Listener(pub(crate) c_int);

impl Listener {
    /// Puts this process and all its future descendants under `filter`, if the kernel allows it.
    pub(crate) fn install(filter: &[Instruction]) -> Option<Self> {
        // `struct sock_fprog`, whose first field is padded to a word.
        let program = [filter.len(), at(filter.as_ptr())];
        let flags = SPEC_ALLOW | NEW_LISTENER | TSYNC_ESRCH;
        // SAFETY: the call only reads `program` and the instructions that it points to.
        let install = || unsafe { SECCOMP.make([SET_MODE_FILTER, flags, at(&raw const program)]) };
        let mut result = install();
        if result == EACCES {
            // SAFETY: the call takes numbers.
            unsafe { PRCTL.make([PR_SET_NO_NEW_PRIVS, 1]) };
            result = install();
        }
        (result >= 0).then_some(Self(result as c_int))
    }

    /// Lets the run's calls through until the supervisor's next word is there to be read.
    /// `None` if there was such a call, or if one may have been missed.
    pub(crate) fn watch_run(self) -> Option<()> {
        let mut is_clean = true;
        loop {
            let polled = |descriptor| Polled { descriptor, wanted: POLLIN, happened: 0 };
            let mut both = [polled(self.0), polled(CONTROL)];
            // SAFETY: the call writes only to the two structures.
            match unsafe { POLL.make([at(&raw mut both), both.len(), usize::MAX]) } {
                EINTR => {}
                ..0 => return None,
                _ if both[0].happened & POLLIN != 0 => {
                    is_clean = false;
                    self.let_through();
                }
                _ => return is_clean.then_some(()),
            }
        }
    }

    /// Either step fails if the caller has been killed or interrupted meanwhile.
    fn let_through(self) {
        let mut notification = Notification::default();
        // SAFETY: each request takes the very structure that it is given.
        unsafe {
            if IOCTL.make([self.0 as usize, NOTIF_RECV, at(&raw mut notification)]) == 0 {
                let response =
                    Response { id: notification.id, value: 0, error: 0, flags: CONTINUE };
                IOCTL.make([self.0 as usize, NOTIF_SEND, at(&raw const response)]);
            }
        }
    }
}
