//! What the preloaded library and the supervisor agree on. Both are compiled with this file.
//!
//! Every message is one word of 32 bits. The server sends [`GREETING`]. Then, for each *order* on
//! [`CONTROL`], it starts a run, which sends its process id on [`STATUS`]. The server hands the
//! order on to the run, and so that tells the run its conditions without a further call.
//!
//! A *persistent* server makes each run itself, by a call: that is a libFuzzer harness, or one of
//! `drivers/`. It answers each order when the call returns. The low [`FLAG_BITS`] of an answer are
//! the status, and the rest is the length of what the server has left in [`EXCHANGE`]:
//!
//! - A driver leaves a word for each block that has run, with the block's number above its count,
//!   which takes a byte. Before it greets it may leave tokens, each behind a byte with its length.
//! - A harness leaves its comparisons, if it was told to record them. `harness/protocol.rs` has the
//!   rest.

use core::ffi::c_int;

/// The library's own file. These four differ from AFL's, so that its runtime stays out of it.
pub(crate) const LIBRARY: c_int = 195;
pub(crate) const CONTROL: c_int = 196;
pub(crate) const STATUS: c_int = 197;
/// A file for what does not fit in a word. At the start it has the server's role, in 64 bits.
///
/// For a fork it has the run's arguments: a word that tells how many of the server's last arguments
/// they replace, and then each as a C string.
pub(crate) const EXCHANGE: c_int = 194;

/// A role: to fork before `main`.
pub(crate) const AT_MAIN: u64 = 0;
/// A role: to fork where the program first touches its input. The library gives the tracer an
/// address, by a `prctl` with the option [`GREETING`], and the tracer sends the thread there.
pub(crate) const AT_INPUT: u64 = 1;
/// A role: to call a libFuzzer harness in place of `main`.
pub(crate) const HARNESS: u64 = 2;
/// A server that stops at its input puts back the offsets of the descriptors below this.
pub(crate) const KEPT_DESCRIPTORS: usize = 32;

pub(crate) const GREETING: u32 = u32::from_be_bytes(*b"QFZ1");

/// A flag of an order. A server that is first told to rewind does so from then on, if it can.
pub(crate) const REWIND: u32 = 1;
/// A flag of an order: the run is to have the heap guard.
pub(crate) const GUARD: u32 = 2;
/// A flag of an order: if so, as many blocks are to be guarded as in a fresh process.
pub(crate) const THOROUGH: u32 = 4;
/// Above this many bits, an order has the length of what [`EXCHANGE`] holds for its run. With
/// zero, the run has the server's own arguments.
pub(crate) const FLAG_BITS: u32 = 8;

/// For an argument with this text, `main` gets a pointer that faults when it is read.
pub(crate) const UNREADABLE: &str = "@unreadable@";

/// The variable that holds the supervisor's process id.
pub(crate) const SUPERVISOR: &str = "QUICKFUZZ_SUPERVISOR";

/// The variables that may follow it for the loader's sake. They hide earlier ones of the same name.
pub(crate) const FOR_LOADER: [&str; 2] = ["LD_PRELOAD", "LD_BIND_NOW"];
