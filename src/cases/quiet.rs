//! Keeps the panics that a model catches off the terminal.

use std::cell::Cell;
use std::panic;
use std::sync::Once;

use quickfuzz_formats::{EncodeError, Model};

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// [`Model::generate`], without the message and backtrace of each panic.
pub(crate) fn generate(model: &Model, seed: u64) -> Result<Vec<u8>, EncodeError> {
    hushed(true, || model.generate(seed))
}

/// Does `work` with this thread's panics unprinted, or printed again.
pub(crate) fn hushed<T>(is_quiet: bool, work: impl FnOnce() -> T) -> T {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                print(info);
            }
        }));
    });
    let before = IS_QUIET.replace(is_quiet);
    let result = work();
    IS_QUIET.set(before);
    result
}
