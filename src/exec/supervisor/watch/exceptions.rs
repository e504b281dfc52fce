//! Follows a thread's C++ exceptions, to find where an uncaught one began.
//!
//! An exception that is rethrown, or wrapped in another, ends the program with the stack of a catch
//! block that many bugs share. The functions are those of the Itanium C++ ABI, §2.4 and §2.5.

use rustix::process::Pid;

use crate::linux::{ptrace, task};
use crate::stack::{CxxRuntime, Registers, Thread, Unwinder, Unwound, Walk};

const FUNCTIONS: [&str; 5] =
    ["__cxa_throw", "__cxa_begin_catch", "__cxa_end_catch", "__cxa_rethrow", "_ZSt9terminatev"];

/// Each throw costs three stops and a stack, so more would put the run's time limit at risk.
const MOST_THROWS: u32 = 2000;

#[derive(Default)]
pub(super) struct Exceptions {
    /// `None` until the runtime is found, and after it has thrown too often.
    functions: Option<Functions>,
    throws: u32,
    /// How many catch blocks the thread is in.
    depth: u32,
    /// The stack of the latest throw that was in no catch block.
    origin: Option<Unwound>,
}

#[derive(Clone, Copy)]
struct Functions {
    throw: u64,
    begin_catch: u64,
    end_catch: u64,
    /// One of these is on the stack of a program that an exception ends.
    fatal: [Option<u64>; 3],
}

// Where breakpoints cannot be set, an exception keeps the stack of its last throw.
impl Exceptions {
    /// For a new program, whose libraries are not loaded yet.
    pub(super) fn await_libraries(process: Pid) {
        let _ = ptrace::set_breakpoints(process, task::entry_point(process).as_slice());
    }

    pub(super) fn follow(&mut self, id: Pid, runtime: &mut CxxRuntime) {
        let found = Thread::open(id).ok().and_then(|thread| runtime.find(&thread, FUNCTIONS));
        self.functions = found.and_then(|[throw, begin_catch, end_catch, rethrow, terminate]| {
            let fatal = [throw, rethrow, terminate];
            Some(Functions {
                throw: throw?,
                begin_catch: begin_catch?,
                end_catch: end_catch?,
                fatal,
            })
        });
        let addresses = self.functions.map(|it| [it.throw, it.begin_catch, it.end_catch]);
        let _ = ptrace::set_breakpoints(id, addresses.as_slice().as_flattened());
    }

    /// The thread has stopped at a breakpoint.
    pub(super) fn note(
        &mut self,
        id: Pid,
        registers: &Registers,
        runtime: &mut CxxRuntime,
        unwinder: &mut Unwinder,
    ) {
        let Some(functions) = self.functions else { return self.follow(id, runtime) };
        if registers.counter() == functions.begin_catch {
            self.depth = self.depth.saturating_add(1);
        } else if registers.counter() == functions.end_catch {
            self.depth = self.depth.saturating_sub(1);
        } else if self.throws == MOST_THROWS {
            *self = Self::default();
            let _ = ptrace::set_breakpoints(id, &[]);
        } else {
            self.throws += 1;
            if self.depth == 0 {
                let thread = Thread::open(id).ok();
                self.origin = thread.map(|it| unwinder.walk(&it, registers).unwound(None));
            }
        }
    }

    /// The first throw of the chain, if `death` is the stack of a death by an exception.
    pub(super) fn origin(&self, death: &Walk) -> Option<&Unwound> {
        let is_fatal = self.functions?.fatal.into_iter().flatten().any(|it| death.is_in(it));
        // The runtime catches an exception itself before it terminates the program.
        self.origin.as_ref().filter(|_| is_fatal && self.depth > 0)
    }
}
