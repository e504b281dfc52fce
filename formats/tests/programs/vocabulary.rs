//! Programs must have no way to reach files, signals, other programs or the network.

use quickfuzz_formats::{Format, Options};

/// For each language, the text that would lead to the host, or to running text as code.
const FORBIDDEN: &[(&str, &[&str])] = &[
    ("js", &["require(", "import(", "process.", "eval(", " Function(", "globalThis", "fetch("]),
    ("python", &["open(", "eval(", "exec(", "__import__", "import os", "import sys", "socket"]),
];

pub fn is_listed(format: &Format) -> bool {
    FORBIDDEN.iter().any(|(name, _)| *name == format.name())
}

/// The default profile has lies, which must keep to this too.
pub fn programs_cannot_reach_the_host(format: &Format) {
    let (_, forbidden) = FORBIDDEN.iter().find(|(name, _)| *name == format.name()).unwrap();
    let model = format.model(&Options::default()).unwrap();
    for seed in 0..300 {
        let file = model.generate(seed).unwrap();
        let text = String::from_utf8_lossy(&file);
        let found = forbidden.iter().find(|word| text.contains(*word));
        assert_eq!(found, None, "seed {seed}");
    }
}
