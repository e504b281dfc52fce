//! The `quickfuzz` command.

fn main() -> std::process::ExitCode {
    quickfuzz::main_with(&[])
}
