//! File-format models.
