//! What quickfuzz itself does must never become the finding.
