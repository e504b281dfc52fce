//! A library for sandboxed targets, which sends their temporary files to the scratch folder.
//!
//! It stands in for what uses `/tmp` whatever `TMPDIR` says: C's `tmpfile` and Java. It is a crate
//! of its own, since every process of a run loads it. `build.rs` compiles it.

#![no_std]
#![deny(clippy::undocumented_unsafe_blocks)]

use core::ffi::{CStr, c_char, c_int, c_void};
use core::{mem, ptr};

type Opaque = *mut c_void;
type Words = *const *const c_char;

#[link(name = "c")]
#[link(name = "dl")]
unsafe extern "C" {
    safe fn abort() -> !;
    safe fn calloc(count: usize, size: usize) -> Opaque;
    fn close(descriptor: c_int) -> c_int;
    fn dlsym(handle: Opaque, name: *const c_char) -> Opaque;
    fn fdopen(descriptor: c_int, mode: *const c_char) -> Opaque;
    fn getenv(name: *const c_char) -> *const c_char;
    fn mkstemp(template: *mut c_char) -> c_int;
    fn snprintf(buffer: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
    fn strstr(text: *const c_char, part: *const c_char) -> *const c_char;
    fn unlink(path: *const c_char) -> c_int;
}

const RTLD_NEXT: Opaque = ptr::without_provenance_mut(usize::MAX);
const PATH_MAX: usize = 4096;

/// The scratch folder, or `/tmp` if the program has cleared its environment.
fn folder() -> *const c_char {
    // SAFETY: the name is a C string.
    let scratch = unsafe { getenv(c"QUICKFUZZ_SCRATCH".as_ptr()) };
    if scratch.is_null() { c"/tmp".as_ptr() } else { scratch }
}

/// tmpfile(3).
#[unsafe(no_mangle)]
pub extern "C" fn tmpfile() -> Opaque {
    let mut buffer = [0; PATH_MAX];
    let path = buffer.as_mut_ptr();
    // SAFETY: `snprintf` leaves a C string within the buffer, and the descriptor is ours until a
    // stream has it.
    unsafe {
        snprintf(path, PATH_MAX, c"%s/tmpfXXXXXX".as_ptr(), folder());
        let descriptor = mkstemp(path);
        if descriptor < 0 {
            return ptr::null_mut();
        }
        unlink(path);
        let stream = fdopen(descriptor, c"w+b".as_ptr());
        if stream.is_null() {
            close(descriptor);
        }
        stream
    }
}

/// The name that `tmpfile` has under `_FILE_OFFSET_BITS=64`.
#[unsafe(no_mangle)]
pub extern "C" fn tmpfile64() -> Opaque {
    tmpfile()
}

/// GCC's ASan refuses to start unless it is the first library. This tells it not to mind, even
/// where a wrapper script has replaced `ASAN_OPTIONS`.
#[unsafe(no_mangle)]
pub extern "C" fn __asan_default_options() -> *const c_char {
    c"verify_asan_link_order=0".as_ptr()
}

/// An argument that is passed on unread. Each takes one register or one word of the stack.
type Word = usize;

/// Takes the place of the function that `java` and the JDK's other tools call from `main`, to add
/// `-Djava.io.tmpdir`. `JAVA_TOOL_OPTIONS` would do that too, but the JVM prints that variable, and
/// the user's `--crash-output` might match it.
///
/// # Safety
/// The arguments must be those that OpenJDK's `java.h` declares.
#[unsafe(export_name = "JLI_Launch")]
#[allow(clippy::too_many_arguments, reason = "OpenJDK's signature")]
#[rustfmt::skip]
pub unsafe extern "C" fn launch_java(
    count: c_int, words: Words, a: Word, b: Word, c: Word, d: Word, e: Word, f: Word, g: Word,
    h: Word, is_tool: u8, i: Word, j: Word, k: Word,
) -> c_int {
    type Launch = unsafe extern "C" fn(
        c_int, Words, Word, Word, Word, Word, Word, Word, Word, Word, u8, Word, Word, Word,
    ) -> c_int;
    // SAFETY: the caller was linked against a function of this name and type, in a later library,
    // and passes a command line.
    unsafe {
        let launch = mem::transmute::<Opaque, Launch>(dlsym(RTLD_NEXT, c"JLI_Launch".as_ptr()));
        let longer = with_java_folder(count, words, is_tool != 0);
        let (count, words) = longer.map_or((count, words), |words| (count + 1, words));
        launch(count, words, a, b, c, d, e, f, g, h, is_tool, i, j, k)
    }
}

/// A copy of the command line with our option first, where a later one of the user's overrides it.
/// `None` if the user's is in `JAVA_TOOL_OPTIONS`, which ours would override.
///
/// # Safety
/// `words` must hold `count` strings.
unsafe fn with_java_folder(count: c_int, words: Words, is_tool: bool) -> Option<Words> {
    const PROPERTY: &CStr = c"-Djava.io.tmpdir=";
    let arguments = usize::try_from(count).ok()?.checked_sub(1)?;
    // SAFETY: the copy has room for the program, the option, the arguments and a null, and
    // `snprintf` keeps within the option's block. Both blocks last as long as the process.
    unsafe {
        let chosen = getenv(c"JAVA_TOOL_OPTIONS".as_ptr());
        if !chosen.is_null() && !strstr(chosen, PROPERTY.as_ptr()).is_null() {
            return None;
        }
        let option = calloc(PATH_MAX, 1).cast::<c_char>();
        let copy = calloc(arguments + 3, size_of::<Words>()).cast::<*const c_char>();
        if option.is_null() || copy.is_null() {
            return None;
        }
        // A tool such as `javac` passes an option on to its JVM if it begins with `-J`.
        let format = if is_tool { c"-J%s%s" } else { c"%s%s" };
        snprintf(option, PATH_MAX, format.as_ptr(), PROPERTY.as_ptr(), folder());
        copy.write(words.read());
        copy.add(1).write(option);
        copy.add(2).copy_from_nonoverlapping(words.add(1), arguments);
        Some(copy)
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    abort()
}
