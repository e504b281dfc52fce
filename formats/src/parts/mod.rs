//! What the models share: numbers that can lie, bulk data, text, and faults of structure.

mod bits;
mod charset;
mod damage;
mod data;
mod deflate;
mod dictionary;
mod envelope;
mod interruption;
pub(crate) mod leb128;
mod lines;
mod numbers;
mod put;
mod structure;
pub(crate) mod symbols;
mod text;
mod tokens;
mod variants;
mod vast;
mod words;

pub(crate) use bits::{LsbWriter, MsbWriter};
pub(crate) use charset::Charset;
pub(crate) use damage::Damage;
pub(crate) use data::{Blob, Fill, Length, Seed, Side};
pub(crate) use deflate::Deflate;
pub(crate) use dictionary::Dictionary;
pub(crate) use envelope::{Envelope, RecordFlaw};
pub(crate) use interruption::{Cutoff, Interruption};
pub(crate) use lines::with_line_ends;
pub(crate) use numbers::{Boundary, Checksum, Claim, Index, Number, Wrong};
pub(crate) use put::Put;
pub(crate) use structure::{Ending, Order, Part, Times};
pub(crate) use text::{Phrase, Unicode, Word};
pub(crate) use tokens::{Edit, Tokens};
pub(crate) use variants::first_of_each_kind;
pub(crate) use vast::Vast;
pub(crate) use words::{Keyword, WordList, words};
