//! Output folders that were moved or damaged, and folders of other files.

mod checkouts;
mod damage;
mod groups;
mod paths;
mod piles;

use crate::common::{Finished, Folder};

impl Folder {
    /// Runs quickfuzz in a subfolder.
    fn quickfuzz_in(&self, folder: &str, line: &str) -> Finished {
        let words = shell_words::split(line).unwrap();
        Finished::of(self.command(words).current_dir(self.path(folder)))
    }

    /// Runs the `reproduce.sh` of an output folder's first crash, from elsewhere.
    fn reproduce(&self, outdir: &str) -> Finished {
        let script = self.path(self.crash(outdir, "")).join("reproduce.sh");
        Finished::of(self.program(script).current_dir("/"))
    }

    /// The folder of the first crash with `word` in its ID.
    fn crash(&self, outdir: &str, word: &str) -> String {
        let ids = self.list(format!("{outdir}/crashes"));
        format!("{outdir}/crashes/{}", ids.iter().find(|id| id.contains(word)).unwrap())
    }

    /// Makes a finding's record one of the first release.
    fn age(&self, finding: &str) {
        let path = format!("{finding}/finding.json");
        let mut record = self.read_json(&path);
        for key in ["anchor", "checksums"] {
            record.as_object_mut().unwrap().remove(key).unwrap();
        }
        self.write(path, record.to_string());
    }
}

/// The options of a campaign that ends at its first case.
const ONCE: &str = "-t 1 -j 1 --seed 1 -s 2 --no-shrink --timeout 100s";

const TWO_BUGS: &str = "
void palette(void) { CRASH; }
void pixels(void) { abort(); }
int main(int c, char **v) { long n = size(v[1]); if (n % 4 == 1) palette(); if (n % 4 == 3) pixels(); }";
