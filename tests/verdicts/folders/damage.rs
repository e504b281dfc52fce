//! A file that is not as it was saved is damage, and no fix.

use super::{ONCE, TWO_BUGS};
use crate::common::Folder;

const WAYS: [&str; 8] = [
    ": >$f",
    "truncate -s -3 $f",
    "truncate -s 20G $f",
    "rm $f",
    "rm $f; mkfifo $f",
    "rm $f; mkdir $f",
    "ln -sf nowhere $f",
    "ln -sf /dev/zero $f",
];

fn with_two_findings() -> Folder {
    let folder = Folder::with_c(TWO_BUGS);
    folder.fuzz("./t @@", "-t 30 -a none").exits(1).finds("crash", &["palette", "pixels"]);
    folder
}

#[test]
fn damage_is_named_and_blocks_no_other_finding() {
    let folder = with_two_findings();
    folder.shell("mv outdir whole");
    let changed = "printf X | dd of=$f conv=notrunc";
    for name in ["input.gif", "finding.json", "tape"] {
        for way in WAYS.into_iter().chain([changed]) {
            folder.shell("rm -rf outdir merged && cp -r whole outdir");
            let one = folder.crash("outdir", "palette");
            folder.shell(&format!("f={one}/{name}; {way}"));

            folder
                .quickfuzz(&format!("replay {one} true"))
                .exits(2)
                .says(name)
                .never_says("passes");
            folder.quickfuzz("replay outdir").exits(1).says(name).says("in pixels");
            folder.quickfuzz("merge -o merged outdir").exits(2).says(name);
            assert_eq!(folder.list("merged/crashes").len(), 1, "{name}: {way}");
            folder.quickfuzz("report outdir --junit j.xml").exits(0).says(name);
            let junit = folder.read_text("j.xml");
            assert!(junit.contains(r#"tests="3" failures="1" errors="1""#), "{junit}");
            assert!(junit.contains("<error ") && junit.contains(name), "{junit}");
            assert!(folder.read_text("outdir/report.html").contains("class=\"notice\""));
        }
    }
}

#[test]
fn the_minimized_and_latest_files_are_guarded_also_in_old_folders() {
    let folder = Folder::without_gdb();
    folder.script("t", "[ -s \"$1\" ] && exit 3");
    let fuzz = "gif './t @@' --crash-exit 3 -t 1 -j 1 -o whole --seed";
    folder.quickfuzz(&format!("{fuzz} 1")).exits(1);
    folder.quickfuzz(&format!("{fuzz} 2")).exits(1);
    for is_old in [false, true] {
        if is_old {
            folder.age(&folder.crash("whole", ""));
        }
        folder.quickfuzz("replay whole true").exits(0);
        for name in ["input.gif", "minimized.gif", "latest.gif"] {
            folder.shell(&format!(
                "rm -rf outdir; cp -r whole outdir; truncate -s 0 outdir/*/*/{name}"
            ));
            folder.quickfuzz("replay outdir true").exits(2).says(name).never_says("passes");
            folder.quickfuzz("replay outdir").exits(1).says(name);
            folder.quickfuzz("shrink outdir").exits(0).says(name);
        }
    }
}

#[test]
fn an_input_that_was_empty_is_no_damage() {
    let folder = Folder::without_gdb();
    folder.script("t", "kill -SEGV $$");
    folder.write("empty.gif", "");
    folder.quickfuzz("replay empty.gif './t @@' -o outdir").exits(1);
    folder.quickfuzz("shrink outdir").exits(0);
    folder.quickfuzz("replay outdir true").exits(0).says("passes");
    folder.quickfuzz("merge -o merged outdir").exits(0);
}

#[test]
fn a_campaign_marks_no_damaged_finding_as_fixed_and_mends_it_when_it_can() {
    let folder = with_two_findings();
    let [one, other] = ["palette", "pixels"].map(|word| folder.crash("outdir", word));
    folder.shell(&format!("cp -r outdir whole; printf mine >{one}/input.gif; rm {other}/tape"));
    folder.shell("cp -r outdir copy");
    let passed = folder.quickfuzz(&format!("gif true {ONCE} --same-target --json")).exits(0);
    assert!(passed.says("is damaged").json()["fixed"][0].is_null());

    folder.fuzz("./t @@", "-t 30 --seed 2 --same-target").exits(1);
    folder.quickfuzz("replay outdir").exits(1).says("2 of 2").never_says("damaged");
    assert_eq!(folder.read_text(format!("{one}/damaged-input.gif")), "mine");
    folder.quickfuzz("merge -o copy whole").exits(0);
    folder.quickfuzz("replay copy").exits(1).says("2 of 2").never_says("damaged");
}

#[test]
fn a_finding_whose_record_is_lost_keeps_its_input() {
    let folder = with_two_findings();
    let one = folder.crash("outdir", "palette");
    let input = folder.read(format!("{one}/input.gif"));
    folder.shell(&format!("rm {one}/finding.json; mkfifo {one}/finding.json"));
    folder.fuzz("./t @@", "-t 30 --seed 2").exits(1).says("finding.json");
    assert_eq!(folder.read(format!("{one}/input.gif")), input);
    folder.quickfuzz("replay outdir").exits(1).says("2 of 2").never_says("damaged");
}
