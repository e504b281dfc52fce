//! What the text formats share: vocabularies, prose, addresses, character sets and faults of syntax.

mod charset;
mod extremes;
mod prose;
mod references;
mod slip;
mod url;
mod words;

pub(super) use charset::Charset;
pub(super) use extremes::{Nesting, Run};
pub(super) use prose::{Prose, Space};
pub(super) use references::{Reference, Registry};
pub(crate) use slip::Slip;
pub(super) use slip::Stray;
pub(super) use url::Url;
pub(super) use words::{Joined, Maybe, Pair, pairs, words};
