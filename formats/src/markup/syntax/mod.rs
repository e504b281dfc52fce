//! What the text formats share: tables, prose, addresses and faults of syntax.

mod extremes;
mod lists;
mod prose;
mod references;
mod slip;
mod url;

pub(super) use extremes::{Nesting, Run};
pub(super) use lists::{Joined, Maybe, Pair, pairs};
pub(super) use prose::{Prose, Space};
pub(super) use references::{Reference, Registry};
pub(crate) use slip::Slip;
pub(super) use slip::Stray;
pub(super) use url::Url;
