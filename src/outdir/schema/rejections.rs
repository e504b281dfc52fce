//! Why a target rejects files.

use serde::{Deserialize, Serialize};

/// What came of a sample of the model's well-formed files, or of any cases if there is no model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rejections {
    pub files: u64,
    pub accepted: u64,
    /// The commonest first.
    pub complaints: Vec<Complaint>,
    /// The constructions of all those, as far as the model can do without them.
    pub without: Vec<String>,
    /// The constructions that the campaign has made rarer by itself.
    pub avoided: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Complaint {
    /// With `*` for numbers and for parts of the input.
    pub message: String,
    pub example: String,
    pub files: u64,
    /// Those whose files are seldom accepted, and mostly get this complaint.
    pub constructions: Vec<String>,
}
