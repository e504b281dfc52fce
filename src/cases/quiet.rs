//! Keeps the panics that a model catches off the terminal.

use std::cell::Cell;
use std::panic;
use std::sync::Once;

use quickfuzz_formats::{EncodeError, Model};

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// [`Model::generate`], without the message and backtrace of each panic. Any other panic, also on
/// this thread, is printed as before.
pub(crate) fn generate(model: &Model, seed: u64) -> Result<Vec<u8>, EncodeError> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                print(info);
            }
        }));
    });
    IS_QUIET.set(true);
    let file = model.generate(seed);
    IS_QUIET.set(false);
    file
}
