//! Output folders that were moved or damaged, and folders of other files.
