//! The symbols that stand for text.

use std::sync::Arc;

use quickfuzz_generate::rules::{Alternative, Body, Lexeme, RuleId, Rules};

use crate::Error;

pub(crate) type TerminalId = usize;

pub(crate) struct Terminal {
    pub name: String,
    pub spelling: Spelling,
}

pub(crate) enum Spelling {
    /// One text, or one for each of [`CASES`].
    Fixed(Vec<Vec<u8>>),
    Drawn(Arc<dyn Lexeme>),
    /// The end of the file.
    End,
    /// No text is read as it, for this reason.
    Missing(Error),
}

/// How the keywords that may have any case are written in one file.
const CASES: [(&str, f64); 4] =
    [("AsWritten", 4.0), ("Upper", 1.0), ("Lower", 1.0), ("Alternating", 0.5)];

impl Spelling {
    pub fn fixed(text: Vec<u8>, is_caseless: bool) -> Self {
        if !is_caseless || !text.iter().any(u8::is_ascii_alphabetic) {
            return Self::Fixed(vec![text]);
        }
        let (upper, lower) = (text.to_ascii_uppercase(), text.to_ascii_lowercase());
        let alternating = (0..text.len()).map(|at| [&upper, &lower][at % 2][at]).collect();
        Self::Fixed(vec![text, upper, lower, alternating])
    }

    /// Its texts if it is fixed, and otherwise none.
    pub fn cases(&self) -> &[Vec<u8>] {
        if let Self::Fixed(cases) = self { cases } else { &[] }
    }
}

/// One for all that are missing.
pub(super) fn warning(terminals: &[Terminal]) -> Option<Error> {
    let mut causes = terminals.iter().filter_map(|terminal| match &terminal.spelling {
        Spelling::Missing(why) => Some(why),
        _ => None,
    });
    let first = causes.next()?;
    let subject = match causes.count() {
        0 => "it".to_owned(),
        others => format!("it, or any of {others} more such,"),
    };
    let message = format!("{}. What needs {subject} is left out", first.message);
    Some(Error { message, ..first.clone() })
}

pub(super) fn has_cases(terminals: &[Terminal]) -> bool {
    terminals.iter().any(|terminal| terminal.spelling.cases().len() > 1)
}

pub(super) fn define_case(rules: &mut Rules) -> RuleId {
    let case = |(name, weight)| Alternative { weight, ..Alternative::new(name, Vec::new()) };
    rules.add("Case", Body::Choice(CASES.map(case).into()))
}
