//! What the heap guard, the fork server and the supervisor agree on. All are compiled with this file.

use core::ffi::{CStr, c_char};

/// The variable that names the file for reports. Without it they go to standard error.
pub(crate) const REPORT: &str = "QUICKFUZZ_GUARD_REPORT";

/// The variable that tells the guard to wait for a fork server's word. Its value is the entry for
/// `LD_PRELOAD` that the children of a guarded run are to have.
pub(crate) const DORMANT: &str = "QUICKFUZZ_GUARD_DORMANT";

/// The function by which a fork server turns the guard on in a new run. It takes the environment,
/// which must have room for two more entries, and whether to guard as a fresh process does.
pub(crate) const WAKE: &CStr = c"quickfuzz_guard_wake";
pub(crate) type Wake = unsafe extern "C" fn(variables: *mut *mut c_char, is_thorough: bool);

/// A report's first line is `==PID==ERROR: HeapGuard: KIND: WHAT HAPPENED`.
pub(crate) const HEADING: &str = "ERROR: HeapGuard: ";

/// The kinds.
pub(crate) const OVERFLOW: &str = "overflow";
pub(crate) const USE_AFTER_FREE: &str = "use after free";
pub(crate) const DOUBLE_FREE: &str = "double free";
pub(crate) const INVALID_FREE: &str = "invalid free";
/// So far from every block that there is no telling which one was meant.
pub(crate) const WILD_ACCESS: &str = "wild access";

/// The lines above a report's stacks, in their order. Each frame is `    #N PATH+0xOFFSET`.
pub(crate) const HAPPENED: &str = "It happened at:";
pub(crate) const ALLOCATED: &str = "The block was allocated at:";
pub(crate) const FREED: &str = "The block was freed at:";
