//! The `quickfuzz` command.

fn main() {}
