//! All that the user reads: in the terminal, in a browser, or through a CI service.

pub(crate) mod campaign;
mod coverage;
mod evidence;
pub(crate) mod findings;
mod groups;
pub(crate) mod html;
pub(crate) mod ignore_list;
pub(crate) mod junit;
pub(crate) mod markdown;
mod rejections;
pub(crate) mod sarif;
pub(crate) mod series;
