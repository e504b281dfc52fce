//! What a finding's record keeps of the target's own files, which a reader of the report may lack.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::outdir::culprit;
use crate::outdir::schema::{Build, Excerpt, Record};
use crate::stack::Frame;
use crate::text;

/// A stack is the target's own output, and so must not bring just any file into a report.
const SOURCE_EXTENSIONS: [&str; 18] = [
    "c", "cc", "cjs", "cpp", "cxx", "go", "h", "hpp", "inc", "java", "js", "kt", "l", "mjs", "py",
    "rs", "ts", "y",
];

/// A Java frame has no folder, and its package is looked for in these.
const JAVA_ROOTS: [&str; 3] = ["", "src", "src/main/java"];

const LINES_AROUND: u64 = 2;
const WIDEST_LINE: usize = 160;
const LARGEST_SOURCE: u64 = 32 << 20;

/// The lines around the place where the finding fails.
pub(super) fn excerpt(record: &Record) -> Option<Excerpt> {
    let frame = culprit(&record.stack)?;
    let (path, line) = (source_file(&frame, record.folder.as_ref())?, frame.line?);
    let first_line = line.saturating_sub(LINES_AROUND).max(1);
    let all = BufReader::new(File::open(path).ok()?.take(LARGEST_SOURCE)).split(b'\n');
    let wanted = all
        .map_while(Result::ok)
        .skip(first_line as usize - 1)
        .zip(first_line..=line + LINES_AROUND);
    let show = |(bytes, _): (Vec<u8>, _)| {
        text::clipped(String::from_utf8_lossy(&bytes).trim_end(), WIDEST_LINE)
    };
    let lines: Vec<_> = wanted.map(show).collect();
    (first_line + lines.len() as u64 > line).then_some(Excerpt {
        file: frame.file?,
        line,
        first_line,
        lines,
    })
}

/// The programs, and the library or the script in which the finding fails. A runtime is left out.
pub(super) fn builds(record: &Record) -> Vec<Build> {
    let commands = [&record.target.command].into_iter().chain(&record.target.compare);
    let own_files = commands.flat_map(|command| match &command.call {
        Some(call) => {
            let jars =
                command.args.iter().flat_map(|it| it.split(':')).filter(|it| it.ends_with(".jar"));
            jars.chain([&*call.module]).collect()
        }
        None => vec![&*command.program],
    });
    let mut paths: Vec<_> = own_files.map(PathBuf::from).collect();
    paths.dedup();
    if let Some(frame) = culprit(&record.stack).filter(|frame| !frame.runtime) {
        let source = || source_file(&frame, record.folder.as_ref());
        let path = frame.module.clone().map(PathBuf::from).or_else(source);
        paths.extend(path.filter(|path| paths.iter().all(|it| it.file_name() != path.file_name())));
    }
    paths
        .iter()
        .filter(|path| path.is_absolute() && path.is_file())
        .filter_map(|it| build(it).ok())
        .collect()
}

fn build(path: &Path) -> io::Result<Build> {
    let (mut file, mut hash) = (BufReader::new(File::open(path)?), Sha256::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        let length = bytes.len();
        hash.update(bytes);
        file.consume(length);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Build { name, sha256: hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect() })
}

fn source_file(frame: &Frame, folder: &Path) -> Option<PathBuf> {
    let file = frame.file.as_deref()?.trim_start_matches("file://");
    file.rsplit_once('.').filter(|(_, extension)| SOURCE_EXTENSIONS.contains(extension))?;
    let package =
        frame.function.as_deref().and_then(|it| it.rsplitn(3, '.').nth(2)).unwrap_or_default();
    let in_package =
        JAVA_ROOTS.map(|root| folder.join(root).join(package.replace('.', "/")).join(file));
    [folder.join(file)].into_iter().chain(in_package).find(|path| path.is_file())
}
