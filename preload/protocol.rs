//! What the preloaded library and the supervisor agree on. Both are compiled with this file.
//!
//! Every message is one word of 32 bits. The server sends [`GREETING`]. Then, for each *order* on
//! [`CONTROL`], it starts a run, which sends its process id on [`STATUS`]. The server hands the
//! order on to the run, and so that tells the run its conditions without a further call.

use core::ffi::c_int;

/// The library's own file. These four differ from AFL's, so that its runtime stays out of it.
pub(crate) const LIBRARY: c_int = 195;
pub(crate) const CONTROL: c_int = 196;
pub(crate) const STATUS: c_int = 197;
/// A file with the next run's arguments. It starts with a word that tells how many of the server's
/// last arguments they replace, and then has each as a C string.
pub(crate) const ARGUMENTS: c_int = 194;

pub(crate) const GREETING: u32 = u32::from_be_bytes(*b"QFZ1");

/// A flag of an order. A server that is first told to rewind does so from then on, if it can.
pub(crate) const REWIND: u32 = 1;
/// A flag of an order: the run is to have the heap guard.
pub(crate) const GUARD: u32 = 2;
/// A flag of an order: if so, as many blocks are to be guarded as in a fresh process.
pub(crate) const THOROUGH: u32 = 4;
/// Above this many bits, an order has the length of what [`ARGUMENTS`] holds for its run. With
/// zero, the run has the server's own arguments.
pub(crate) const FLAG_BITS: u32 = 8;

/// For an argument with this text, `main` gets a pointer that faults when it is read.
pub(crate) const UNREADABLE: &str = "@unreadable@";

/// The variable that holds the supervisor's process id.
pub(crate) const SUPERVISOR: &str = "QUICKFUZZ_SUPERVISOR";

/// The variables that may follow it for the loader's sake. They hide earlier ones of the same name.
pub(crate) const FOR_LOADER: [&str; 2] = ["LD_PRELOAD", "LD_BIND_NOW"];
