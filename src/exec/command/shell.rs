//! Tells a shell that wraps the program under test from one that is under test itself.

use super::placeholder::{OPTIONS, has_input};
use crate::text::file_name;

const SHELLS: [&str; 7] = ["sh", "ash", "bash", "dash", "ksh", "mksh", "zsh"];
/// Programs that run the rest of their arguments as a command.
const LAUNCHERS: [&str; 7] = ["busybox", "env", "nice", "nohup", "stdbuf", "taskset", "timeout"];

/// Where a shell takes its commands from, as an index into the arguments.
enum Source {
    Inline(usize),
    File(usize),
}

pub(super) fn is_shell(program: &str) -> bool {
    SHELLS.contains(&file_name(program))
}

pub(super) fn is_launcher(program: &str) -> bool {
    LAUNCHERS.contains(&file_name(program))
}

/// Whether this is a shell running the user's commands, and not the input's.
pub(super) fn wraps(program: &str, args: &[String]) -> bool {
    match source(program, args) {
        Some(Source::Inline(_)) => true,
        Some(Source::File(index)) => !has_input(&args[index]) && args[index] != "/dev/stdin",
        None => false,
    }
}

/// Which argument is the script of `sh -c SCRIPT`.
pub(super) fn inline_script(program: &str, args: &[String]) -> Option<usize> {
    match source(program, args)? {
        Source::Inline(index) => Some(index),
        Source::File(_) => None,
    }
}

/// `None` for another program, and for a shell that reads its commands from standard input.
fn source(program: &str, args: &[String]) -> Option<Source> {
    let mut index = if is_shell(program) {
        0
    } else if is_launcher(program) {
        args.iter().position(|arg| is_shell(arg))? + 1
    } else {
        return None;
    };
    let mut inline = false;
    while let Some(letters) = option_letters(args.get(index)?) {
        if !letters.starts_with('-') {
            if letters.contains('s') {
                return None;
            }
            inline |= letters.contains('c');
            index += letters.matches(['o', 'O']).count();
        }
        index += 1;
    }
    Some(if inline { Source::Inline(index) } else { Source::File(index) })
}

/// `None` if `word` is no option. Those that `@vary@` stands for are not known.
fn option_letters(word: &str) -> Option<&str> {
    if word == OPTIONS { Some("") } else { word.strip_prefix(['-', '+']) }
}
