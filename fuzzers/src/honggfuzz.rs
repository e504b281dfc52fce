//! honggfuzz, which has no way to print a mutant: it only runs a program on it.
//!
//! That program is `cat MUTANT separator`, so the mutants arrive as one stream. With one thread and
//! no feedback, honggfuzz takes its inputs once each, in the order in which their folder lists
//! them, which tells whose mutant each one is. It is killed after the last one, since it would take
//! a second to notice that it has finished.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Stdio;

use memchr::memmem;

use crate::program::{Program, output_limit};
use crate::{Failure, Mutator, Request};

pub(crate) struct Honggfuzz(pub(crate) Program);

impl Mutator for Honggfuzz {
    fn mutate(&self, requests: &[Request<'_>]) -> Vec<Result<Vec<u8>, Failure>> {
        match self.mutate_all(requests) {
            Ok(mutants) => mutants.into_iter().map(Ok).collect(),
            // After one lost mutant, the others could be paired with the wrong originals.
            Err(failure) => vec![Err(failure); requests.len()],
        }
    }

    /// A start costs about as much as ten mutants.
    fn batch_size(&self) -> usize {
        64
    }
}

impl Honggfuzz {
    fn mutate_all(&self, requests: &[Request<'_>]) -> Result<Vec<Vec<u8>>, Failure> {
        let Some(first) = requests.first() else {
            return Ok(Vec::new());
        };
        let scratch = tempfile::TempDir::with_prefix("quickfuzz-honggfuzz-")?;
        let order = write_originals(&scratch.path().join("originals"), requests)?;
        // No original can be expected to hold this.
        let separator = format!("\n--- end of mutant {:016x} ---\n", first.seed);
        fs::write(scratch.path().join("separator"), &separator)?;

        let mut command = self.0.command();
        command
            .args(["--noinst", "--threads", "1", "--timeout", "60"])
            .args(["--quiet", "--verbose", "--keep_output"])
            .args(["--input", "originals", "--iterations"])
            .arg(requests.len().to_string())
            .args(["--", "/bin/cat", "___FILE___", "separator"])
            .current_dir(scratch.path())
            .stdin(Stdio::null());
        let mut running = self.0.start(&mut command)?;

        // honggfuzz lets any mutant grow to the length of the longest original.
        let limits = requests.iter().map(|request| output_limit(request.original));
        let limit = limits.max().unwrap_or_default();
        let mut stream = Vec::new();
        let mut mutants = vec![Vec::new(); requests.len()];
        for index in order {
            mutants[index] = loop {
                if let Some(mutant) = take_piece(&mut stream, separator.as_bytes()) {
                    break mutant;
                }
                if !running.read_more(&mut stream, limit)? {
                    return running.expect_success().and(Err(Failure::Incomplete));
                }
            };
            running.renew_deadline();
        }
        Ok(mutants)
    }
}

/// Gives the requests' indices in the order in which the folder lists their files.
fn write_originals(folder: &Path, requests: &[Request<'_>]) -> io::Result<Vec<usize>> {
    fs::create_dir(folder)?;
    for (index, request) in requests.iter().enumerate() {
        fs::write(folder.join(index.to_string()), request.original)?;
    }
    fs::read_dir(folder)?
        .map(|entry| {
            let name = entry?.file_name();
            name.to_string_lossy().parse().map_err(io::Error::other)
        })
        .collect()
}

/// Removes the stream's first piece and the separator after it, if both have arrived.
fn take_piece(stream: &mut Vec<u8>, separator: &[u8]) -> Option<Vec<u8>> {
    let end = memmem::find(stream, separator)?;
    let piece = stream[..end].to_vec();
    stream.drain(..end + separator.len());
    Some(piece)
}
