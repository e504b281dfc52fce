//! Keeps the panics that are caught off the terminal.

use std::cell::Cell;
use std::panic;
use std::sync::Once;

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
    static LAST: Cell<Option<String>> = const { Cell::new(None) };
}

/// Does `work` with this thread's panics unprinted, or printed again.
pub fn hushed<T>(is_quiet: bool, work: impl FnOnce() -> T) -> T {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if IS_QUIET.get() { LAST.set(Some(info.to_string())) } else { print(info) }
        }));
    });
    let _restore = Restore(IS_QUIET.replace(is_quiet));
    work()
}

/// The place and the message of this thread's last unprinted panic, once.
pub(crate) fn take_last_panic() -> Option<String> {
    LAST.take()
}

struct Restore(bool);

impl Drop for Restore {
    fn drop(&mut self) {
        IS_QUIET.set(self.0);
    }
}
