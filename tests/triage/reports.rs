//! `quickfuzz report`, and what a target's text can do to it.

use std::path::Path;
use std::process::Command;

use crate::common::{Finished, Folder};
use crate::{PATIENT, fuzz, text, without_gdb};

const ODD_FOLDER: &str = "it's a \"<b>odd\" $(folder) {0}";

/// Prints markup, terminal escapes, invalid UTF-8 and a character that XML forbids, and crashes.
const RUDE: &str = r#"
#include <stdio.h>
int main(void) {
    if (getchar() == EOF) return 0;
    puts("</pre><script>alert(1)</script> ]]> &amp; {{ 7*7 }}");
    puts("\033[2J\033]0;title\a \xff\xfe \xef\xbf\xbf \xe2\x80\xae\r");
    fflush(stdout);
    return *(volatile int *)0;
}"#;

/// Parses a page, and prints its tags and then its text.
const READ_PAGE: &str = "
import html.parser, sys
class Page(html.parser.HTMLParser):
    tags, text = set(), []
    def handle_starttag(self, tag, attributes): self.tags.add(tag)
    def handle_data(self, data): self.text.append(data)
Page().feed(open(sys.argv[1], encoding='utf-8').read())
print(*(f'tag:{tag};' for tag in Page.tags), ''.join(Page.text))";

fn python(folder: &Folder, script: &str, arguments: &[&Path]) -> Finished {
    // Debian's own, for which scripts/setup installs modules.
    let mut python = Command::new("/usr/bin/python3");
    Finished::of(python.args(["-c", script]).args(arguments).current_dir(folder.root())).exits(0)
}

fn assert_valid_sarif(folder: &Folder, name: &str) {
    let schema = Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/share/sarif-2.1.0.json");
    let script = "import json, jsonschema, sys
jsonschema.validate(*(json.load(open(path, encoding='utf-8')) for path in sys.argv[1:]))";
    python(folder, script, &[name.as_ref(), &schema]);
}

fn xpath(folder: &Folder, name: &str, expression: &str) -> String {
    let mut xmllint = Command::new("xmllint");
    let found = Finished::of(xmllint.args(["--xpath", expression]).arg(folder.path(name)));
    found.exits(0).stdout.trim_end().to_owned()
}

#[track_caller]
fn assert_is_inert(finished: &Finished) {
    let is_active = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    assert!(!finished.stdout.contains(is_active), "{finished}");
    assert!(!finished.stderr.contains(is_active), "{finished}");
}

#[test]
fn a_rude_target_in_an_odd_folder_leaves_every_report_intact() {
    let folder = without_gdb();
    folder.write(format!("{ODD_FOLDER}/<i>\x1b[1m rude.c"), RUDE);
    let here = folder.path(ODD_FOLDER);
    let mut cc = Command::new("cc");
    Finished::of(cc.args(["-g", "-o", "<u>rude", "<i>\x1b[1m rude.c"]).current_dir(&here)).exits(0);
    let quickfuzz = |words: &[&str]| {
        let finished = Finished::of(folder.command(words).current_dir(&here));
        assert_is_inert(&finished);
        finished
    };
    let outdir = "out '<s>' dir";
    quickfuzz(&["gif", "-j", "1", "-o", outdir, "--", "./<u>rude"]).exits(1).says("<script>");
    quickfuzz(&["replay", outdir]).exits(1);
    quickfuzz(&["shrink", outdir]).exits(0);
    quickfuzz(&["report", outdir, "--junit", "../j.xml", "--sarif", "../s.sarif"]).exits(0);

    let page = python(&folder, READ_PAGE, &[&here.join(outdir).join("report.html")]);
    assert_is_inert(&page);
    let page = page.says("</pre><script>alert(1)</script> ]]> &amp; {{ 7*7 }}").says("<u>rude");
    ["script", "i", "u", "s"]
        .iter()
        .fold(page, |page, tag| page.never_says(&format!("tag:{tag};")));

    assert!(xpath(&folder, "j.xml", "string(//failure)").contains("alert(1)</script> ]]> &amp;"));
    assert_valid_sarif(&folder, "s.sarif");
    let place = &folder.read_json("s.sarif")["runs"][0]["results"][0]["locations"][0];
    assert_eq!(place["physicalLocation"]["artifactLocation"]["uri"], "%3Ci%3E%1B%5B1m%20rude.c");

    let crashes = here.join(outdir).join("crashes");
    let script = crashes.join(&folder.list(&crashes)[0]).join("reproduce.sh");
    Finished::of(&mut Command::new(script)).exits(139).says("<script>");
}

#[test]
fn every_report_has_every_finding() {
    let folder = without_gdb();
    folder.compile("three_bugs");
    let findings = fuzz(&folder, "gif './three_bugs @@' -k -t 300 -s 4 -a havoc");
    assert!(folder.read_text("outdir/report.html").contains("<polyline"));
    let hang = "gif 'sleep 100' -t 1 --timeout 20ms --no-shrink -o hung";
    folder.quickfuzz(hang).exits(0);
    folder.quickfuzz("merge -o outdir hung --same-target").exits(0);
    std::fs::remove_file(folder.path("outdir/report.html")).unwrap();

    let table = folder.quickfuzz("report outdir --junit j.xml --sarif s.sarif").exits(0);
    let table = table.says("3 crashes, 1 hang").says("SIGFPE in aspect_ratio");
    let page = python(&folder, READ_PAGE, &["outdir/report.html".as_ref()]);
    let page = page.says("Hangs").says("original against mutated");
    let listed = folder.quickfuzz("report outdir --json").exits(0).json();
    for finding in &findings {
        assert!(table.stdout.contains(text(finding, "path")));
        assert!(page.stdout.contains(&format!("quickfuzz replay crashes/{}", text(finding, "id"))));
        let mut known = finding.clone();
        known["new"] = false.into();
        assert!(listed["findings"].as_array().unwrap().contains(&known));
    }
    let count = |element| xpath(&folder, "j.xml", &format!("count(//{element})"));
    assert_eq!(["testcase", "failure", "skipped"].map(count), ["5", "3", "1"]);
    assert_valid_sarif(&folder, "s.sarif");
    assert_eq!(folder.read_json("s.sarif")["runs"][0]["results"].as_array().unwrap().len(), 4);
}

#[test]
fn sarif_has_what_github_needs_and_no_result_for_an_ignored_finding() {
    let folder = without_gdb();
    folder.write("src/t.c", "void fail(void) { *(volatile int *)0 = 1; }\nint main() { fail(); }");
    folder.write("build/all", "*");
    let mut cc = Command::new("cc");
    cc.args(["-g", "-o", "t", "./../src//t.c"]).current_dir(folder.path("build"));
    Finished::of(&mut cc).exits(0);
    let sarif = |options: &str| {
        folder.quickfuzz(&format!("gif build/t -t 1 --no-shrink {PATIENT} {options}"));
        folder.quickfuzz("report --sarif s.sarif").exits(0);
        assert_valid_sarif(&folder, "s.sarif");
        folder.read_json("s.sarif")["runs"][0].take()
    };

    let run = sarif("");
    let rule = &run["tool"]["driver"]["rules"][0];
    assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string());
    let place = &run["results"][0]["locations"][0];
    assert_eq!(place["physicalLocation"]["artifactLocation"]["uri"], "src/t.c");
    let steps = run["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"].as_array();
    let [.., caller, last] = steps.unwrap().as_slice() else { panic!("{run}") };
    assert_eq!(caller["location"]["physicalLocation"]["region"]["startLine"], 2);
    assert_eq!(last["location"], *place);

    let run = sarif("--ignore build/all");
    assert_eq!(run["results"].as_array().unwrap().len(), 0);
    assert_eq!(run["properties"]["ignoredResults"][0]["suppressions"][0]["kind"], "external");
}

#[test]
fn a_clean_campaign_has_valid_reports_and_another_folder_is_refused() {
    let folder = without_gdb();
    folder.quickfuzz(&format!("gif true -t 3 {PATIENT}")).exits(0);
    assert!(folder.read_text("outdir/report.html").contains("No findings"));
    folder.quickfuzz("report --junit j.xml --sarif s.sarif").exits(0).says("No findings");
    assert_eq!(xpath(&folder, "j.xml", "count(//testcase[not(*)])"), "1");
    assert_valid_sarif(&folder, "s.sarif");
    folder.quickfuzz("replay outdir").exits(0);
    folder.quickfuzz("report tmp").exits(2).says("not an output folder");
    folder.quickfuzz("report outdir --junit missing/j.xml").exits(2).says("cannot write");
}
