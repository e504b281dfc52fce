//! Formats that carry a program's own data.

mod cbor;
mod csv;
mod msgpack;
mod shared;
mod toml;
mod yaml;

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] =
    &[cbor::FORMAT, csv::FORMAT, msgpack::FORMAT, toml::FORMAT, yaml::FORMAT];

pub(crate) const READERS: &[Reader] = &[cbor::tree::read, msgpack::tree::read];
