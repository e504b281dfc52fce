//! Compiles the libraries that are preloaded into targets, which the executable embeds.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

/// The processors whose system calls `preload/lib.rs` knows.
const ARCHITECTURES: [&str; 3] = ["x86_64", "aarch64", "riscv64"];

const FLAGS: &str = "--crate-type cdylib --edition 2024 \
    -C opt-level=2 -C panic=abort -C strip=symbols -C relro-level=off \
    -C lto -C link-arg=-nostartfiles -C link-arg=-Wl,-z,defs";

/// The guard unwinds through its own frames. Binding a function late would take more of a signal's
/// stack than may be left.
const GUARD_FLAGS: &str = "-C force-unwind-tables=yes -C link-arg=-Wl,-z,now";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=preload");
    compile("preload/lib.rs", "preload", &ARCHITECTURES, "")?;
    compile("preload/temporary.rs", "temporary", &ARCHITECTURES, "")?;
    compile("preload/guard/lib.rs", "guard", &["x86_64"], GUARD_FLAGS)
}

fn compile(source: &str, name: &str, architectures: &[&str], flags: &str) -> io::Result<()> {
    let variable = |name| env::var(name).unwrap_or_default();
    let library = PathBuf::from(variable("OUT_DIR")).join(format!("{name}.so"));
    if variable("CARGO_CFG_TARGET_ENV") != "gnu"
        || !architectures.contains(&variable("CARGO_CFG_TARGET_ARCH").as_str())
    {
        // An empty library is never loaded.
        return fs::write(library, []);
    }
    // Under `cargo clippy` the wrapper is its driver, which so gets to see this code too.
    let compiler = [variable("RUSTC_WORKSPACE_WRAPPER"), variable("RUSTC")];
    let mut words = compiler.iter().filter(|word| !word.is_empty());
    let mut rustc = Command::new(words.next().map_or("rustc", String::as_str));
    rustc.args(words).args(FLAGS.split_whitespace()).args(["--target", &variable("TARGET")]);
    rustc.args(flags.split_whitespace()).arg(format!("--crate-name=quickfuzz_{name}"));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    let status = rustc.arg(source).arg("-o").arg(library).status()?;
    if status.success() {
        Ok(())
    } else {
        Err(io::Error::other(format!("{source} did not compile")))
    }
}
