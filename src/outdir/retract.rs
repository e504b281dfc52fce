//! Takes back a finding that has turned out to be another.

use std::fs;

use super::{Error, Outdir, STAGING, Saved};
use crate::files;

impl Outdir {
    /// Removes its folder, whole or not at all, and that of its kind if it was the only one there.
    pub(crate) fn retract(&self, saved: &Saved) -> Result<(), Error> {
        if saved.folder.exists() {
            let staged = self.root.join(STAGING).join(&saved.record.id);
            let removed =
                fs::rename(&saved.folder, &staged).and_then(|()| fs::remove_dir_all(staged));
            removed.map_err(files::writing(&saved.folder))?;
        }
        // This fails for a folder that holds others.
        let _ = fs::remove_dir(self.root.join(saved.record.kind.plural()));
        Ok(())
    }
}
