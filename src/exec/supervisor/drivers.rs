//! Writes out the drivers of `--call`, in a folder beside the scratch folder, where a sandboxed
//! target cannot change them.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{io, process};

use super::scratch;
use crate::exec::Command;
use crate::exec::call::{Runtime, Source};
use crate::text;

const PREFIX: &str = "quickfuzz-drivers-";

/// The JDK's compiler, with the options under which it starts soonest.
const JAVAC: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    -m jdk.compiler/com.sun.tools.javac.Main -proc:none -cp . -d .";

/// Has the call of `command`, if it has one, made by the driver that `choose` gives.
pub(super) fn install(
    command: &mut Command,
    scratch: &Path,
    choose: fn(Runtime) -> Source,
) -> io::Result<()> {
    let (program, folder) = (command.runtime_program().cloned(), folder(scratch));
    let Some((call, program)) = command.call.as_mut().zip(program) else { return Ok(()) };
    if !is_ours(&folder) {
        DirBuilder::new().mode(0o700).create(&folder)?;
        call.runtime.sources().try_for_each(|it| fs::write(folder.join(it.name), it.text))?;
        if call.runtime == Runtime::Java {
            compile(&program, &folder)?;
        }
    }
    let (folder, name) = (folder.display(), choose(call.runtime).name);
    call.driver = match name.strip_suffix(".java") {
        // This leaves the class path to the user.
        Some(class) => vec![format!("-Xbootclasspath/a:{folder}"), class.to_owned()],
        None => vec![format!("{folder}/{name}")],
    };
    Ok(())
}

/// `java` could run the source as it is, but would then take a second more for each process.
fn compile(java: &str, folder: &Path) -> io::Result<()> {
    let mut compiler = process::Command::new(java);
    compiler.args(JAVAC.split_whitespace()).args(Runtime::Java.sources().map(|it| it.name));
    let output = compiler.current_dir(folder).env_remove("JAVA_TOOL_OPTIONS").output()?;
    if output.status.success() {
        return Ok(());
    }
    let said = text::excerpt(&[output.stdout, output.stderr].concat());
    Err(io::Error::other(format!(
        "--call needs a JDK of version 11 or later, with its compiler\n{said}"
    )))
}

pub(super) fn remove(scratch: &Path) {
    let folder = folder(scratch);
    if is_ours(&folder) {
        // It is small, and nothing else will use its name.
        let _ = fs::remove_dir_all(folder);
    }
}

fn folder(scratch: &Path) -> PathBuf {
    let name = scratch.file_name().unwrap_or_default().to_string_lossy();
    scratch.with_file_name(format!("{PREFIX}{}", name.trim_start_matches(scratch::PREFIX)))
}

/// The parent is shared, so another user could have taken the name.
fn is_ours(path: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    path.symlink_metadata().is_ok_and(|found| found.is_dir() && found.uid() == user)
}
