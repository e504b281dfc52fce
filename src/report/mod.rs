//! All that the user reads in the terminal.

pub(crate) mod campaign;
mod live;
pub(crate) mod terminal;
pub(crate) mod text;

pub(crate) use live::Live;
