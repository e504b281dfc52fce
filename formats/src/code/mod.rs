//! Programming languages.

mod glsl;
mod js;
mod lisp;
mod lua;
mod python;
mod sh;
mod shared;
mod sql;

use crate::Format;

pub(crate) const FORMATS: &[Format] =
    &[glsl::FORMAT, js::FORMAT, lisp::FORMAT, lua::FORMAT, python::FORMAT, sh::FORMAT, sql::FORMAT];
