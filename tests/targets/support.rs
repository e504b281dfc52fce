//! Short campaigns, and what they came to.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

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

/// A folder that holds `./misbehave`.
pub fn misbehaving() -> Folder {
    let folder = Folder::new();
    folder.compile("misbehave");
    folder
}

/// An idle process in a group of its own. It ends when it is waited for or dropped.
pub fn bystander() -> Child {
    Command::new("cat").stdin(Stdio::piped()).process_group(0).spawn().unwrap()
}

/// The arguments of a short campaign whose output folder is new.
pub fn arguments(folder: &Folder, format: &str, command: &str, options: &str) -> Vec<String> {
    let outdir = format!("out{}", folder.list(".").len());
    let mut words = [format, command, "--json", "-o", &outdir].map(String::from).to_vec();
    words.push("--no-shrink".to_owned());
    words.extend(shell_words::split(options).unwrap());
    for default in DEFAULTS {
        if !words.iter().any(|word| word == default[0]) {
            words.extend(default.map(String::from));
        }
    }
    words
}

/// Runs `command` on a few GIFs.
pub fn fuzz(folder: &Folder, command: &str, options: &str) -> Campaign {
    Campaign::of(folder, &mut folder.command(arguments(folder, "gif", command, options)))
}

/// As [`fuzz`], but never as root, whom no permission stops.
pub fn fuzz_unprivileged(folder: &Folder, command: &str, options: &str) -> Campaign {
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
