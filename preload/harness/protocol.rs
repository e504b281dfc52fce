//! What the library and the supervisor agree on about a libFuzzer harness.
//!
//! 1. The shared file starts with words of 64 bits: the role, the id of the coverage map, and the
//!    distance from the program's entry point of each of [`FUNCTIONS`] and [`CALLBACKS`], or zero.
//! 2. The library initialises the harness, which may load more code, and greets.
//! 3. The supervisor leaves [`MOST_REGIONS`] pairs of such words in the file, which are the address
//!    and the length of each array of counters. Then it sends a word, and gets one back.
//! 4. Each order has the input's length above its [`ORDER_BITS`] flags. The input is in the file.

use core::ffi::CStr;

pub(crate) const TEST_ONE_INPUT: &CStr = c"LLVMFuzzerTestOneInput";

pub(crate) const FUNCTIONS: [&CStr; 4] = [
    TEST_ONE_INPUT,
    c"LLVMFuzzerInitialize",
    c"__sanitizer_install_malloc_and_free_hooks",
    c"__lsan_do_recoverable_leak_check",
];

/// The functions by which instrumented code and the sanitizers tell libFuzzer of comparisons. They
/// take much of a run's time, so they are made to return at once, except in a recorded run.
pub(crate) const CALLBACKS: [&CStr; 20] = [
    c"__sanitizer_cov_trace_cmp1",
    c"__sanitizer_cov_trace_cmp2",
    c"__sanitizer_cov_trace_cmp4",
    c"__sanitizer_cov_trace_cmp8",
    c"__sanitizer_cov_trace_const_cmp1",
    c"__sanitizer_cov_trace_const_cmp2",
    c"__sanitizer_cov_trace_const_cmp4",
    c"__sanitizer_cov_trace_const_cmp8",
    c"__sanitizer_cov_trace_switch",
    c"__sanitizer_weak_hook_memcmp",
    c"__sanitizer_weak_hook_strncmp",
    c"__sanitizer_weak_hook_strncasecmp",
    c"__sanitizer_weak_hook_strcmp",
    c"__sanitizer_weak_hook_strcasecmp",
    c"__sanitizer_weak_hook_strstr",
    c"__sanitizer_weak_hook_strcasestr",
    c"__sanitizer_cov_trace_pc_indir",
    c"__sanitizer_cov_trace_div4",
    c"__sanitizer_cov_trace_div8",
    c"__sanitizer_cov_trace_gep",
];

/// So much of a callback is overwritten. A shorter one is left out.
pub(crate) const PATCH_BYTES: usize = 16;

/// There is one array of counters for each instrumented file.
pub(crate) const MOST_REGIONS: usize = 64;

pub(crate) const ORDER_BITS: u32 = 2;
/// A flag of an order. Each comparison is left as a tag, the lengths of its two operands, and their
/// bytes. A number has eight, and its tag is its true width, perhaps with [`CONSTANT`].
pub(crate) const RECORD: u32 = 1;
/// A flag of an order: the answer may be [`MAY_LEAK`].
pub(crate) const CHECK_LEAKS: u32 = 2;

/// The tag of a comparison of strings.
pub(crate) const BYTES: u8 = 0;
/// In a tag: the second operand stands in the code.
pub(crate) const CONSTANT: u8 = 0x80;

/// The status of a call that has kept some memory, twice in a row.
pub(crate) const MAY_LEAK: u8 = 1;
