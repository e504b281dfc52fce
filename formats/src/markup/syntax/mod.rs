//! What the text formats share: tables, prose, addresses, character sets and faults of syntax.

mod charset;
mod extremes;
mod lists;
mod prose;
mod references;
mod slip;
mod url;

pub(super) use charset::Charset;
pub(super) use extremes::{Nesting, Run};
pub(super) use lists::{Joined, Maybe, Pair, pairs};
pub(super) use prose::{Prose, Space};
pub(super) use references::{Reference, Registry};
pub(crate) use slip::Slip;
pub(super) use slip::Stray;
pub(super) use url::Url;
