//! Short campaigns, and what they came to.

use std::fs;
use std::ops::Deref;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

use crate::common::{Finished, Folder};

/// What a campaign uses where its test says nothing. No loaded machine reaches this timeout.
const DEFAULTS: [[&str; 2]; 6] = [
    ["-t", "3"],
    ["-j", "1"],
    ["-a", "none"],
    ["--seed", "1"],
    ["--profile", "valid"],
    ["--timeout", "100s"],
];

/// AFL++ 4.40c's runtime, which `scripts/setup` builds.
pub const AFL_RUNTIME: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/.tools/share/afl-4.40c-runtime.o");

/// That runtime as a library. Preloaded, it gives any program AFL's fork server.
static AFL_LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = Folder::new();
    let options =
        r#"const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }"#;
    folder.write("options.c", options);
    shell(&folder, &format!("cc -shared -fPIC -o afl.so options.c '{AFL_RUNTIME}'"));
    folder.read("afl.so")
});

/// Makes a test for each engine out of each function that takes a [`Rig`].
macro_rules! under_each_engine {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            use crate::support::Rig;

            #[test]
            fn spawn() {
                super::$test(Rig::spawn());
            }

            #[test]
            fn preload() {
                super::$test(Rig::preload());
            }

            #[test]
            fn afl() {
                super::$test(Rig::afl());
            }
        }
    )+};
}
pub(crate) use under_each_engine;

/// A folder whose campaigns all use one engine.
pub struct Rig {
    folder: Folder,
    /// `None` leaves the choice to quickfuzz.
    pub engine: Option<&'static str>,
}

impl Rig {
    pub fn automatic() -> Self {
        Self { folder: Folder::new(), engine: None }
    }

    pub fn spawn() -> Self {
        Self { engine: Some("spawn"), ..Self::automatic() }
    }

    pub fn preload() -> Self {
        Self { engine: Some("preload"), ..Self::automatic() }
    }

    pub fn afl() -> Self {
        let rig = Self { engine: Some("afl"), ..Self::automatic() };
        rig.write("afl.so", &*AFL_LIBRARY);
        rig
    }

    /// Adds `./misbehave`.
    pub fn misbehaving(self) -> Self {
        self.compile("misbehave");
        self
    }

    /// Adds `./sanitized`.
    pub fn sanitized(self, compiler: &str, sanitizer: &str) -> Self {
        self.compile_with(compiler, "sanitized", &[&format!("-fsanitize={sanitizer}")]);
        self
    }

    /// All of `cases` under spawn. The judging is the same for all engines, so the others take the
    /// first and the last.
    pub fn share<T>(&self, cases: impl Into<Vec<T>>) -> Vec<T> {
        let mut cases = cases.into();
        if self.engine != Some("spawn") {
            cases.drain(1..cases.len() - 1);
        }
        cases
    }
}

impl Deref for Rig {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

/// Runs a line of shell in the folder, which must succeed.
#[track_caller]
pub fn shell(folder: &Folder, line: &str) {
    Finished::of(Command::new("sh").args(["-c", line]).current_dir(folder.root())).exits(0);
}

/// An idle process in a group of its own. It ends when it is waited for or dropped.
pub fn bystander() -> Child {
    Command::new("cat").stdin(Stdio::piped()).process_group(0).spawn().unwrap()
}

/// The arguments of a short campaign whose output folder is new.
pub fn arguments(folder: &Rig, format: &str, command: &str, options: &str) -> Vec<String> {
    let outdir = format!("out{}", folder.list(".").len());
    let mut words = [format, command, "--json", "-o", &outdir].map(String::from).to_vec();
    words.push("--no-shrink".to_owned());
    words.extend(shell_words::split(options).unwrap());
    words.extend(folder.engine.map(|engine| format!("--engine={engine}")));
    if folder.engine == Some("afl") {
        words.push("--env=LD_PRELOAD=./afl.so".to_owned());
    }
    for default in DEFAULTS {
        if !words.iter().any(|word| word == default[0]) {
            words.extend(default.map(String::from));
        }
    }
    words
}

/// Runs `command` on a few GIFs.
pub fn fuzz(folder: &Rig, command: &str, options: &str) -> Campaign {
    Campaign::of(folder, &mut folder.command(arguments(folder, "gif", command, options)))
}

/// As [`fuzz`], but never as root, whom no permission stops.
pub fn fuzz_unprivileged(folder: &Rig, command: &str, options: &str) -> Campaign {
    Campaign::of(folder, folder.unprivileged().args(arguments(folder, "gif", command, options)))
}

/// A campaign that has ended, with its scratch folders gone.
pub struct Campaign {
    pub finished: Finished,
    root: PathBuf,
}

/// A saved finding.
pub struct Finding {
    /// Its entry in the campaign's JSON.
    pub summary: Value,
    pub folder: PathBuf,
}

impl Campaign {
    #[track_caller]
    pub fn of(folder: &Folder, quickfuzz: &mut Command) -> Self {
        let finished = Finished::of(quickfuzz);
        assert_eq!(folder.list("tmp"), [""; 0], "{finished}");
        Self { finished, root: folder.root().into() }
    }

    /// Checks that the target exited 0 every time.
    #[track_caller]
    pub fn accepts_all(self) -> Finished {
        let json = self.finished.json();
        assert_eq!(json["accepted"], json["runs"], "{}", self.finished);
        self.finds_nothing()
    }

    /// Checks that the target never exited 0, and that this was no finding.
    #[track_caller]
    pub fn rejects_all(self) -> Finished {
        assert_eq!(self.finished.json()["accepted"], 0, "{}", self.finished);
        self.finds_nothing()
    }

    #[track_caller]
    pub fn finds_nothing(self) -> Finished {
        let json = self.finished.json();
        assert!(json["runs"].as_u64() > Some(0), "{}", self.finished);
        assert_eq!(json["findings"], Value::Array(Vec::new()), "{}", self.finished);
        self.finished.exits(0)
    }

    /// Checks that there is one finding, of this kind, and that only a crash fails the campaign.
    #[track_caller]
    pub fn finds(&self, kind: &str) -> Finding {
        let json = self.finished.json();
        let [summary] = &json["findings"].as_array().unwrap()[..] else {
            panic!("expected one finding\n{}", self.finished);
        };
        assert_eq!(summary["kind"], kind, "{}", self.finished);
        assert_eq!(self.finished.code, Some(i32::from(kind == "crash")), "{}", self.finished);
        Finding {
            summary: summary.clone(),
            folder: self.root.join(summary["path"].as_str().unwrap()),
        }
    }

    /// Checks the engine, and the words about it on screen.
    #[track_caller]
    pub fn uses(self, engine: &str, remark: &str) -> Self {
        assert_eq!(self.finished.json()["engine"], engine, "{}", self.finished);
        Self { finished: self.finished.says(&format!("{engine} engine")).says(remark), ..self }
    }

    /// Checks for exit status 2 with `cause` in the message.
    #[track_caller]
    pub fn refuses(self, cause: &str) -> Finished {
        self.finished.exits(2).says(cause)
    }
}

impl Finding {
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.join(name)).unwrap()).into_owned()
    }

    /// Checks that the finding's file `name` contains `text`.
    #[track_caller]
    pub fn holds(self, name: &str, text: &str) -> Self {
        let content = self.read(name);
        assert!(content.contains(text), "expected {text:?} in {name}:\n{content}");
        self
    }
}
