//! Small targets whose bugs depend on the length of their input.

use serde_json::Value;

use crate::common::{Finished, Folder};

/// What every C program here begins with.
const PRELUDE: &str = "\
#define _GNU_SOURCE
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#define CRASH (*(volatile int *)0 = 1)
static long size(const char *path) { struct stat s; stat(path, &s); return s.st_size; }
";

/// What a campaign uses where its test says nothing. No loaded machine reaches this timeout.
const DEFAULTS: [[&str; 2]; 5] =
    [["-t", "200"], ["-j", "1"], ["--seed", "1"], ["-s", "4"], ["--timeout", "100s"]];

impl Folder {
    /// One in which gdb, which is slow to start, is hidden behind one that fails.
    pub fn without_gdb() -> Self {
        let folder = Self::new();
        folder.script("bin/gdb", "exit 1");
        folder
    }

    /// One with `./t`, compiled from C by gcc.
    pub fn with_c(source: &str) -> Self {
        let folder = Self::without_gdb();
        folder.build_c("gcc -o t", source);
        folder
    }

    /// Compiles `source` as `t.c`, with a line such as `clang -O2 -o t`.
    #[track_caller]
    pub fn build_c(&self, compiler: &str, source: &str) {
        self.write("t.c", format!("{PRELUDE}{source}"));
        let (program, flags) = compiler.split_once(' ').unwrap();
        self.shell(&format!("AFL_QUIET=1 {program} -g -w t.c {flags}"));
    }

    /// Runs a line of shell, which must succeed.
    #[track_caller]
    pub fn shell(&self, line: &str) -> Finished {
        Finished::of(self.program("sh").args(["-c", line])).exits(0)
    }

    /// Runs a short campaign on GIFs into `outdir`, past its findings.
    pub fn fuzz(&self, command: &str, options: &str) -> Finished {
        let mut words = ["gif", command, "-k", "--no-shrink", "--json"].map(String::from).to_vec();
        words.extend(shell_words::split(options).unwrap());
        for default in DEFAULTS {
            if !words.iter().any(|word| word == default[0]) {
                words.extend(default.map(String::from));
            }
        }
        Finished::of(self.command(words).env_remove("RUST_BACKTRACE"))
    }
}

impl Finished {
    #[track_caller]
    pub fn findings(&self) -> Vec<Value> {
        self.json()["findings"].as_array().unwrap_or_else(|| panic!("{self}")).clone()
    }

    /// Checks for exactly one finding of this kind for each word, with that word in its signature.
    #[track_caller]
    pub fn finds(self, kind: &str, words: &[&str]) -> Self {
        let findings = self.findings();
        let of_kind = findings.iter().filter(|finding| finding["kind"] == kind);
        let signatures: Vec<_> = of_kind.map(|it| it["signature"].as_str().unwrap()).collect();
        let is_found = |word: &&str| signatures.iter().any(|signature| signature.contains(word));
        assert!(
            signatures.len() == words.len() && words.iter().all(is_found),
            "expected {words:?}, and got {signatures:#?}\n{}",
            self.stderr
        );
        self
    }
}
