//! Compiles the preload engine's library, which the executable embeds.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

/// The processors whose system calls `preload/lib.rs` knows.
const ARCHITECTURES: [&str; 3] = ["x86_64", "aarch64", "riscv64"];

const FLAGS: &str = "--crate-type cdylib --crate-name quickfuzz_preload --edition 2024 \
    -C opt-level=2 -C panic=abort -C strip=symbols -C relro-level=off \
    -C lto -C link-arg=-nostartfiles -C link-arg=-Wl,-z,defs";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=preload");
    let variable = |name| env::var(name).unwrap_or_default();
    let library = PathBuf::from(variable("OUT_DIR")).join("preload.so");
    if variable("CARGO_CFG_TARGET_ENV") != "gnu"
        || !ARCHITECTURES.contains(&variable("CARGO_CFG_TARGET_ARCH").as_str())
    {
        // An empty library turns the engine off.
        return fs::write(library, []);
    }
    // Under `cargo clippy` the wrapper is its driver, which so gets to see this code too.
    let compiler = [variable("RUSTC_WORKSPACE_WRAPPER"), variable("RUSTC")];
    let mut words = compiler.iter().filter(|word| !word.is_empty());
    let mut rustc = Command::new(words.next().map_or("rustc", String::as_str));
    rustc.args(words).args(FLAGS.split_whitespace()).args(["--target", &variable("TARGET")]);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    let status = rustc.arg("preload/lib.rs").arg("-o").arg(library).status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other("preload/lib.rs did not compile")) }
}
