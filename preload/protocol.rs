//! What the preloaded library and the supervisor agree on. Both are compiled with this file.
//!
//! Every message is one word of 32 bits. The server sends [`GREETING`]. Then, for each word on
//! [`CONTROL`], it starts a run, which sends its process id on [`STATUS`].

use core::ffi::c_int;

/// The library's own file. These three differ from AFL's, so that its runtime stays out of it.
pub(crate) const LIBRARY: c_int = 195;
pub(crate) const CONTROL: c_int = 196;
pub(crate) const STATUS: c_int = 197;

pub(crate) const GREETING: u32 = u32::from_be_bytes(*b"QFZ1");

/// The orders. A server that is first told to rewind does so from then on, if it can.
pub(crate) const FORK: u32 = 0;
pub(crate) const REWIND: u32 = 1;

/// The variable that holds the supervisor's process id.
pub(crate) const SUPERVISOR: &str = "QUICKFUZZ_SUPERVISOR";

/// The variables that may follow it for the loader's sake. They hide earlier ones of the same name.
pub(crate) const FOR_LOADER: [&str; 2] = ["LD_PRELOAD", "LD_BIND_NOW"];
