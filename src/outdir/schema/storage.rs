//! What a record holds about its own folder and files.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// How a finding lay in the user's project, by which it can tell a copy of that.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Anchor {
    /// The finding's folder.
    pub saved_in: PathBuf,
    /// The command's files and filled folders, from the folder that it was typed in.
    pub paths: Vec<PathBuf>,
    /// Likewise its working folder, those that it may write to, and the empty ones.
    pub folders: Vec<PathBuf>,
}

/// One of a finding's files as it was saved. This tells accidents, and not forgeries.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checksum {
    pub file: String,
    pub bytes: u64,
    /// 64 bits, in hexadecimal.
    pub fnv1a: String,
}
