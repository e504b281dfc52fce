//! What quickfuzz itself does must never become the finding.

mod rewinding;
mod temporary_files;
mod variables;

use crate::common::Finished;

impl Finished {
    #[track_caller]
    fn accepts_every_run(self) {
        let summary = self.json();
        assert!(summary["runs"] != 0 && summary["accepted"] == summary["runs"], "{self}");
        assert!(self.findings().is_empty(), "{self}");
    }
}
