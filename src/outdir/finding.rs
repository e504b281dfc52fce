//! What the folder of one finding holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Entry, SCRIPT, script};
use crate::cases::{Action, Case, Recipe};
use crate::target::{Signal, Target};
use crate::triage::{Kind, Repeats, Signature};

/// The longest readable part of an ID.
const SLUG_LENGTH: usize = 48;

/// The content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub id: String,
    pub kind: Kind,
    pub signal: Option<Signal>,
    /// How the run ended, in words.
    pub outcome: String,
    pub signature: String,
    /// Runs with this signature, in all the campaigns that saved this input.
    pub count: u64,
    pub repeats: Repeats,
    /// The input's file in the finding's folder.
    pub input: String,
    /// The command as the user gave it, and the folder that they gave it in.
    pub command: String,
    pub folder: String,
    /// What was set on top of the inherited environment.
    pub environment: BTreeMap<String, String>,
    pub target: Target,
    pub timeout_seconds: f64,
    pub format: String,
    pub seed: u64,
    pub case: u64,
    pub action: Action,
    /// The rules of the format that the original breaks or strains.
    pub lies: Vec<String>,
    pub versions: Versions,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Versions {
    quickfuzz: String,
    kernel: String,
}

/// What a finding's other files are made from.
pub(crate) struct Evidence<'a> {
    pub recipe: &'a Recipe,
    pub case: &'a Case,
    pub tape: &'a quickfuzz_formats::Tape,
    pub output: &'a [u8],
}

impl Versions {
    pub(crate) fn current() -> Self {
        Self {
            quickfuzz: env!("CARGO_PKG_VERSION").to_owned(),
            kernel: rustix::system::uname().release().to_string_lossy().into_owned(),
        }
    }
}

impl Evidence<'_> {
    pub(super) fn entries(&self, record: &Record) -> [Entry; 6] {
        let Recipe { format, model, .. } = self.recipe;
        let entry = |name: &str, content: &[u8]| Entry {
            name: name.to_owned(),
            content: content.to_owned(),
        };
        [
            entry(&record.input, self.case.input()),
            entry(&format!("original.{}", format.extension()), &self.case.original),
            entry("value.txt", model.describe(self.tape).as_bytes()),
            entry("tape", &self.tape.to_bytes()),
            entry("output.txt", self.output),
            entry(SCRIPT, script::write(record, format).as_bytes()),
        ]
    }
}

/// A name such as `sigsegv-5b1c07e94a2d`, of lower-case letters, digits and inner hyphens.
///
/// A signature is too coarse to tell last night's bug from tonight's, or one program's from
/// another's. So the command and the input are part of the name, and neither hides the other.
pub(crate) fn identify(signature: &Signature, command: &str, input: &[u8]) -> String {
    let key = signature.key.to_ascii_lowercase();
    let words = key.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(SLUG_LENGTH);
    let parts = [signature.key.as_bytes(), command.as_bytes(), input];
    let id = format!("{}-{:012x}", slug.trim_end_matches('-'), fnv1a(&parts.join(&0)) >> 16);
    id.trim_start_matches('-').to_owned()
}

/// The standard library's hashes may change between releases, and IDs must not.
fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    // The padding carries the last bytes' influence into the high bits, which are the ones used.
    bytes.iter().copied().chain([0; 4]).fold(0xcbf2_9ce4_8422_2325, step)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn id(key: &str, command: &str, input: &[u8]) -> String {
        let signature = Signature { kind: Kind::Crash, key: key.to_owned() };
        identify(&signature, command, input)
    }

    #[test]
    fn ids_never_change() {
        assert_eq!(id("SIGSEGV", "giffix @@", b"GIF89a"), "sigsegv-f51eeb02395d");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_id_is_one_plain_word_that_depends_on_every_part(key in "(?s).{0,200}", input: Vec<u8>) {
            let plain = id(&key, "a", &input);
            prop_assert!(plain.len() <= 64 && !plain.starts_with('-'));
            prop_assert!(plain.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')));
            prop_assert_ne!(&plain, &id(&format!("{key}!"), "a", &input));
            prop_assert_ne!(&plain, &id(&key, "b", &input));
            prop_assert_ne!(&plain, &id(&key, "a", &[&input[..], b"\0"].concat()));
        }
    }
}
