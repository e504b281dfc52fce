//! The ways in which a result can be wrong although nothing has crashed.

use std::fmt;

use clap::ValueEnum;
use similar::{Algorithm, capture_diff_slices};

use crate::text::{self, pattern};

/// How much of two lines is shown before and after their first difference.
const CONTEXT_BYTES: usize = 40;

/// What the user wants checked of each result. The program to compare with is the target's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Checks {
    pub agree_on: AgreeOn,
    pub round_trip: bool,
    pub must_accept: bool,
}

/// What two programs must have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum AgreeOn {
    /// Whether they accept the file
    #[default]
    Status,
    /// That, their standard output, and what they write to @out@
    Output,
}

/// Each string is the [template](super::Complaint::template) of a complaint, or says how a run failed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mismatch {
    OnlyFirstAccepts(String),
    OnlySecondAccepts(String),
    SecondFails(String),
    Output,
    OwnOutputRefused(String),
    RoundTrip,
    ValidRefused(String),
}

/// What shows a mismatch.
#[derive(Debug)]
pub(crate) struct Contrast {
    /// A line or two, which are safe to show.
    pub message: String,
    /// Those of the first program and the second, or of the first pass and the second.
    pub outputs: Option<[Vec<u8>; 2]>,
}

impl Checks {
    pub(crate) fn need_product(self) -> bool {
        self.round_trip || self.agree_on == AgreeOn::Output
    }
}

impl Mismatch {
    /// `None` for a wrong output, which says nothing of its cause.
    pub(crate) fn complaint(&self) -> Option<&str> {
        match self {
            Self::OnlyFirstAccepts(said)
            | Self::OnlySecondAccepts(said)
            | Self::SecondFails(said)
            | Self::OwnOutputRefused(said)
            | Self::ValidRefused(said) => Some(said),
            Self::Output | Self::RoundTrip => None,
        }
    }
}

impl Contrast {
    pub(super) fn of_outputs(outputs: [Vec<u8>; 2]) -> Self {
        let at = first_difference(&outputs);
        let message = if outputs.iter().all(|it| text::is_text(it)) {
            let [first, second] = outputs.each_ref().map(|output| line_around(output, at));
            format!("- {first}\n+ {second}")
        } else {
            let [first, second] = outputs.each_ref().map(|it| text::number(it.len() as u64));
            format!("They have {first} and {second} bytes, and first differ at offset {at}")
        };
        Self { message, outputs: Some(outputs) }
    }

    /// What the second of two texts has in place of what the first has, where they first differ.
    /// `None` if that is no more than other digits, which many causes have in common.
    pub(crate) fn edit(&self) -> Option<String> {
        let outputs =
            self.outputs.as_ref().filter(|both| both.iter().all(|it| text::is_text(it)))?;
        let at = first_difference(outputs);
        let [old, new] = outputs.each_ref().map(|it| &it[at..it.len().min(at + CONTEXT_BYTES)]);
        let (_, removed, added) =
            capture_diff_slices(Algorithm::Myers, old, new).first()?.as_tag_tuple();
        let [removed, added] = [&old[removed], &new[added]].map(String::from_utf8_lossy);
        let [removed, added] =
            [removed, added].map(|it| pattern!("[0-9]+").replace_all(&it, "0").into_owned());
        let says_more = |text: &String| text.contains(|letter| letter != '0');
        (says_more(&removed) || says_more(&added)).then(|| format!("{removed:?} against {added:?}"))
    }

    /// The kinds of byte at which the outputs first differ, such as `a digit against '.'`.
    pub(crate) fn shape(&self) -> Option<String> {
        let outputs = self.outputs.as_ref()?;
        if !outputs.iter().all(|it| text::is_text(it)) {
            let is_as_long = outputs[0].len() == outputs[1].len();
            return Some(format!("other {}", if is_as_long { "bytes" } else { "lengths" }));
        }
        let at = first_difference(outputs);
        let [first, second] = outputs.each_ref().map(|output| match output.get(at) {
            None => "the end".to_owned(),
            Some(b'0'..=b'9') => "a digit".to_owned(),
            Some(byte) if byte.is_ascii_whitespace() => "a space".to_owned(),
            Some(&byte) if byte.is_ascii_punctuation() => format!("{:?}", char::from(byte)),
            Some(_) => "a letter".to_owned(),
        });
        Some(format!("{first} against {second}"))
    }
}

fn first_difference([first, second]: &[Vec<u8>; 2]) -> usize {
    first.iter().zip(second).take_while(|(ours, theirs)| ours == theirs).count()
}

fn line_around(output: &[u8], at: usize) -> String {
    let in_line = |&&byte: &&u8| byte != b'\n';
    let before = output[..at].iter().rev().take(CONTEXT_BYTES).take_while(in_line).count();
    let after = output[at..].iter().take(CONTEXT_BYTES).take_while(in_line).count();
    text::safe(&String::from_utf8_lossy(&output[at - before..at + after]))
}

/// Signatures hold these words, so they never change.
impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OnlyFirstAccepts(_) => "only the first accepts",
            Self::OnlySecondAccepts(_) => "only the second accepts",
            Self::SecondFails(_) => "the second fails",
            Self::Output => "different output",
            Self::OwnOutputRefused(_) => "rejects its own output",
            Self::RoundTrip => "changes its own output",
            Self::ValidRefused(_) => "rejects a valid file",
        })
    }
}
