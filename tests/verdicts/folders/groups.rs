//! Findings at one place stay apart, and are shown together.

use crate::common::Folder;

const TWO_CALLERS: &str = "
void copy(void) { CRASH; }
void other(void) { CRASH; }
void header(void) { copy(); }
void body(void) { copy(); }
int main(int c, char **v) { long n = size(v[1]) % 3; n == 0 ? header() : n == 1 ? other() : body(); }";

#[test]
fn findings_at_one_place_are_shown_together_also_across_targets() {
    let folder = Folder::with_c(TWO_CALLERS);
    let alone =
        folder.quickfuzz("gif './t @@' -k -t 30 -s 2 --seed 1 --no-shrink -o alone").exits(1);
    alone.says("2 of 2 at the same place").says("2 findings share 1 place");

    let target = |name| format!("[targets.{name}]\nformats = 'gif'\ncommand = './t @@'\n");
    let options = "tries = 30\nseed = 1\nsize = 2\nno-shrink = true\n";
    folder.write("f.toml", format!("{options}{}{}", target("a"), target("b")));
    folder.quickfuzz("campaign f.toml").exits(1).says("6 findings share 2 places");

    let table = folder.quickfuzz("report outdir").exits(0).says("same place, from ").stdout;
    let rows = table.lines().filter(|row| row.starts_with("crash"));
    let mut is_in_copy: Vec<_> = rows.map(|row| row.contains("in copy")).collect();
    is_in_copy.dedup();
    assert_eq!(is_in_copy.len(), 2, "{table}");

    let findings = folder.quickfuzz("report outdir --json").findings();
    let in_copy = findings
        .iter()
        .filter(|it| it["group"].as_str().unwrap().starts_with("crash in copy t.c:"));
    assert_eq!(in_copy.clone().count(), 4);
    let page = folder.read_text("outdir/report.html");
    for finding in in_copy {
        let [target, id] = ["target", "id"].map(|key| finding[key].as_str().unwrap());
        // From the index, and from each of the three others.
        assert_eq!(page.matches(&format!("href=\"#{target}-{id}\"")).count(), 4);
    }
}
