//! Any folder of files is sorted by signature, and can be imported.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::TWO_BUGS;
use crate::common::Folder;

/// One with `pile/`, in which three files have the first bug, one has the second, and one none.
fn with_pile() -> Folder {
    let folder = Folder::with_c(TWO_BUGS);
    folder.write("pile/id:000000,sig:11,time:1.5,op:havoc", "12345");
    folder.write("pile/deep/er/a.gif", "1");
    folder.write(Path::new("pile").join(OsStr::from_bytes(b"-\xff\n\x1b@@")), "123456789");
    folder.write("pile/b", "123");
    folder.write("pile/fine", "12");
    folder.write("pile/.state/c", "1");
    folder
}

#[test]
fn files_are_grouped_by_signature_and_unreadable_ones_are_named() {
    let folder = with_pile();
    folder.shell("mkfifo pile/pipe; ln -s nowhere pile/link; ln -s .. pile/deep/up");
    let sorted = folder.quickfuzz("replay pile './t @@'").exits(1);
    let sorted = sorted.says("3 files  crash: memory error in palette").never_says("\x1b");
    sorted.says("4 of 5 files, with 2 signatures").says("pile/pipe").says("pile/link");

    let listed = folder.quickfuzz("replay pile './t @@' --json").exits(1);
    assert_eq!(listed.findings().iter().filter(|file| file["kind"] == "crash").count(), 4);
    assert_eq!(listed.findings().len(), 5);
    folder.quickfuzz("replay pile true").exits(2);
    folder.quickfuzz("replay pile/deep/er true").exits(0);
    folder.quickfuzz("replay pile").exits(2).says("with a command");
    folder.quickfuzz("replay tmp true").exits(2).says("nothing to run");
    folder.quickfuzz("shrink pile './t @@'").exits(2).says("-o OUTDIR");
}

#[test]
fn files_of_one_extension_share_a_supervisor() {
    let folder = Folder::new();
    folder.shell("mkdir pile; for n in 1 2 3 4 5 6; do echo >pile/$n.a; echo >pile/$n.b; done");
    folder.script("t", &format!("pwd >>{}", folder.path("log").display()));
    folder.quickfuzz("replay pile './t @@'").exits(0).says("0 of 12 files");
    assert_eq!(folder.shell("sort -u log").stdout.lines().count(), 2);
}

#[test]
fn imported_files_are_findings_like_any_other() {
    let folder = with_pile();
    for _ in 0..2 {
        folder.quickfuzz("replay pile './t @@' -o pile/out").exits(1).says("Imported: 2 crashes");
    }
    folder.shell("mv pile/out outdir");
    let one = folder.crash("outdir", "palette");
    let record = folder.read_json(format!("{one}/finding.json"));
    assert!(record["count"] == 3 && record["repeats"]["reproduced"] != 0, "{record}");
    assert_eq!(record["stack"][0]["function"], "palette");
    assert_eq!(folder.read_text(format!("{one}/input.gif")), "1");
    assert_eq!(folder.list("outdir"), ["campaign.json", "crashes", "report.html"]);

    folder.reproduce("outdir").exits(139);
    folder.quickfuzz("replay outdir").exits(1).says("2 of 2");
    folder.quickfuzz("replay outdir/crashes './t @@'").exits(1).says("2 of 2 files");
    folder.quickfuzz("shrink outdir").exits(0).never_says("warning");
    folder.quickfuzz("merge -o merged outdir").exits(0).says("2 crashes").never_says("warning");
    folder.fuzz("./t @@", "-t 30 --fail-on-new").exits(0).finds("crash", &["palette", "pixels"]);
    folder.quickfuzz("replay pile/b 'cat @@' -o outdir").exits(2).says("another target");
    folder.quickfuzz("replay merged -o outdir").exits(2).says("give one");
}
