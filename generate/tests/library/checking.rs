//! `check`, in a process of its own, since it reads the environment and prints.

use std::env;
use std::path::Path;
use std::process::Command;

use quickfuzz_generate::{Generate, Generator, check};

/// Tells [`subject`] which version of its type to use.
const VERSION: &str = "QUICKFUZZ_TEST_VERSION";

/// A version of a type, and a property that fails on few of its values.
macro_rules! version {
    ($module:ident { $($added:tt)* }) => {
        mod $module {
            use super::*;

            #[derive(Generate)]
            enum Expr {
                $($added)*
                Number(u32),
                Pair(Box<Expr>, Box<Expr>),
            }

            pub fn run(is_any: bool) {
                check(&Generator::new().unwrap(), |expr| {
                    let Expr::Pair(left, _) = expr else { return true };
                    let is_bad = matches!(*left, Expr::Number(n) if n == 777_777 || (is_any && n > 777_777));
                    assert!(!is_bad, "a bad pair");
                    true
                });
            }
        }
    };
}

version!(old {});
version!(new { Flag(Option<bool>), Name(String), });

#[test]
#[ignore = "the test below runs it"]
fn subject() {
    if env::var(VERSION).is_ok_and(|it| it == "old") { old::run(true) } else { new::run(false) }
}

/// What it prints, if it fails.
fn failure(version: &str, folder: &Path) -> Option<String> {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--ignored", "--exact", "--nocapture", "checking::subject"]);
    command.env(VERSION, version).env("QUICKFUZZ_REGRESSIONS", folder).env("RUST_BACKTRACE", "0");
    command.envs((version == "old").then_some(("QUICKFUZZ_SEED", "1")));
    let output = command.output().unwrap();
    (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_failure_is_printed_once_and_outlasts_new_variants() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(failure("new", folder.path()), None);

    let first = failure("old", folder.path()).unwrap();
    assert_eq!(first.matches("a bad pair").count(), 1, "{first}");
    assert!(first.contains("shrinks to:\nPair(Number(777777), Number(0))\n"), "{first}");
    assert!(first.contains("To repeat this, set QUICKFUZZ_SEED="), "{first}");

    let again = failure("new", folder.path()).unwrap();
    assert!(again.contains("the value saved in") && again.contains("Number(777777)"), "{again}");
}
