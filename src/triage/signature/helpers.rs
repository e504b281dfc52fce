//! Takes a signature past the functions that many different failures go through.

use std::sync::LazyLock;

use regex::Regex;

use super::clues::{Clues, Shape};
use super::key::without_recursion;
use crate::oracle::{Cause, Outcome, Subject};
use crate::stack::{self, Frame};
use crate::text;

/// No signature goes further than this past its usual depth.
const MOST_HELPERS: usize = 8;

/// The words that say that a function reports a failure.
const FAILURE: &str = "abort|assert|assertion|bail|bug|check|die|ensure|error|expect|fail|failed|\
    failure|fatal|fatalf|invariant|must|panic|panicf|precondition|raise|require|throw|unreachable|verify";

/// The words that such a name may have besides.
const FILLER: &str = "at|cond|condition|do|eq|equal|exception|false|fmt|handle|handler|impl|\
    internal|log|message|msg|my|ne|not|null|ok|on|op|or|os|report|that|true|with";

/// Leaves out the frames of `--skip-frame`, marks the helpers, and makes room for them in the key.
pub(super) fn look_past(clues: &mut Clues, outcome: &Outcome, subject: &Subject) {
    let has_skipped = skip(&mut clues.stack, &subject.rules.skip_frames);
    if clues.shape != Shape::Exact {
        return;
    }
    keep_innermost_library_frame(&mut clues.stack);
    let is_deliberate = outcome.is_abort() || outcome.signal().is_none() && !is_sanitizers(outcome);
    for frame in clues.stack.iter_mut().filter(|frame| !frame.runtime) {
        frame.helper |= is_deliberate && is_named_like_a_helper(frame);
        if !frame.helper {
            break;
        }
    }
    let program = &subject.target.command.program;
    let decides_nothing = |frame: &Frame| match (outcome, &frame.function) {
        (Outcome::Crash(Cause::Panic), Some(function)) => stack::never_returns(program, function),
        _ => outcome.is_abort() && stack::is_dead_end(frame),
    };
    let frames = without_recursion(&clues.stack);
    let is_helper =
        |frame: &&&Frame| frame.helper || is_named_like_a_helper(frame) || decides_nothing(frame);
    let mut helpers = frames.iter().take_while(is_helper).count();
    if outcome.is_abort() {
        // Helpers without telling names may have been inlined into the function that decides.
        let inlined =
            frames[helpers..].windows(2).take_while(|pair| is_inlined_into(pair[0], pair[1]));
        helpers += (inlined.count() + 1).saturating_sub(clues.depth);
    }
    // A panic names its own place, which is enough unless that lies in a helper.
    let is_place_enough = clues.depth == 0
        && (*outcome != Outcome::Crash(Cause::Panic)
            || (helpers == 0 && !has_skipped)
            || helpers == frames.len());
    if !is_place_enough {
        clues.depth = clues.depth.max(1) + helpers.min(MOST_HELPERS);
    }
}

/// Treats the frames that match as the runtime's. Says whether the innermost own one was among them.
pub(super) fn skip(stack: &mut [Frame], globs: &[String]) -> bool {
    let innermost = stack.iter().position(|frame| !frame.runtime);
    for frame in stack.iter_mut().filter(|_| !globs.is_empty()) {
        let (routine, name) = (frame.routine(), short_name(frame).map(str::to_owned));
        let mut names = [routine].into_iter().chain(name);
        frame.runtime |= names.any(|name| globs.iter().any(|glob| text::glob_matches(glob, &name)));
    }
    innermost.is_some_and(|at| stack[at].runtime)
}

/// The way from the project's code through a library varies, and only its two ends tell the bug.
fn keep_innermost_library_frame(stack: &mut [Frame]) {
    let mut own = stack.iter().filter(|frame| !frame.runtime);
    let library = own.clone().take_while(|frame| frame.helper).count();
    if own.any(|frame| !frame.helper) {
        let own = stack.iter_mut().filter(|frame| !frame.runtime);
        own.take(library).skip(1).for_each(|frame| frame.runtime = true);
    } else {
        // The library itself is under test.
        stack.iter_mut().for_each(|frame| frame.helper = false);
    }
}

fn is_sanitizers(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Crash(Cause::Sanitizer { .. } | Cause::Heap(_)) | Outcome::Leak)
}

fn is_inlined_into(inner: &Frame, outer: &Frame) -> bool {
    inner.offset.is_some() && (inner.offset, &inner.module) == (outer.offset, &outer.module)
}

/// A function's name without its namespace, class and parameters.
pub(super) fn short_name(frame: &Frame) -> Option<&str> {
    let name = frame.function.as_deref()?;
    let name = name
        .split_once(['(', '<'])
        .filter(|(start, _)| !start.ends_with('.') && !start.is_empty())
        .map_or(name, |it| it.0);
    name.trim_end_matches(".cold").rsplit([':', '.']).next()
}

/// Such as `check`, `log_fatal` and `png_assert_fail`, but not `check_header`.
fn is_named_like_a_helper(frame: &Frame) -> bool {
    static HELPER: LazyLock<Regex> = LazyLock::new(|| {
        let word = format!("(?:(?:{FAILURE}|{FILLER})_*)*");
        let prefixed = "[a-z0-9]+_+(?:abort|assert|fatal|panic|die)";
        let pattern = format!("(?i)^[_~]*(?:{word}(?:{FAILURE})|{prefixed})_*{word}$");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    short_name(frame).is_some_and(|name| HELPER.is_match(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_helper_is_named_for_failing_and_for_nothing_else() {
        let is_helper = |name: &str| {
            is_named_like_a_helper(&Frame { function: Some(name.into()), ..Frame::default() })
        };
        let helpers =
            ["check", "log_fatal", "png_assert_fail", "base::CheckFailed(int)", "main.must"];
        assert!(helpers.into_iter().all(is_helper));
        let others = ["check_header", "parse_assertion", "fail::read", "main.(*T).read", "diet"];
        assert!(!others.into_iter().any(is_helper));
    }
}
