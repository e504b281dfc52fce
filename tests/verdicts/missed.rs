//! Crashes that the campaign itself could lose.

use crate::common::Folder;

#[test]
fn ignored_findings_leave_room_for_a_new_one() {
    let folder = Folder::new();
    let varied = "code=$(($(cksum <\"$1\" | cut -d' ' -f1) % 120 + 1))";
    let saved = format!("ls {}/outdir/crashes | wc -l", folder.root().display());
    let late = format!("[ $code != 1 ] || [ $({saved}) -lt 100 ] || code=200");
    folder.script("varied", &format!("{varied}; {late}; exit $code"));
    let codes: Vec<_> = (1..=120).chain([200]).map(|code| code.to_string()).collect();
    let entries = (1..=120).map(|code| format!("exit status {code} *\n"));
    folder.write("known.txt", entries.collect::<String>());
    let options = format!("-t 700 --ignore known.txt --crash-exit {}", codes.join(","));
    let findings = folder.fuzz("./varied @@", &options).exits(1).findings();
    assert_eq!(findings.iter().filter(|finding| finding["failing"] == true).count(), 1);
}

#[test]
fn a_blind_campaign_runs_each_sample_as_it_is_in_exactly_one_shard() {
    let folder = Folder::with_c("int main(int c, char **v) { if (size(v[1]) == 54321) CRASH; }");
    folder.write("samples/a.gif", "GIF89a");
    folder.write("samples/b.gif", [7; 54321]);
    let counts = ["1/2", "2/2"].map(|shard| {
        let options = format!("-i samples -t 2 --shard {shard} -o {}", &shard[..1]);
        let findings = folder.fuzz("./t @@", &options).findings();
        findings.iter().filter(|finding| finding["case"].is_null()).count()
    });
    assert_eq!(counts, [0, 1]);
}

#[test]
fn a_guided_campaign_cuts_no_run_on_its_way_to_a_slow_crash() {
    let folder = Folder::without_gdb();
    let source = r#"int main(int c, char **v) {
        long n = size(v[1]);
        if (n % 16 == 3) usleep(40000);
        if (n % 16 != 7) return 0;
        FILE *seen = fopen(SEEN, "a"); fprintf(seen, "%ld\n", n); fclose(seen);
        usleep(100000);
        CRASH;
    }"#;
    folder.build_c(
        &format!("afl-clang-fast -O0 -DSEEN='\"{}\"' -o t", folder.path("seen").display()),
        source,
    );
    let summary =
        folder.quickfuzz("gif './t @@' -k -t 400 -j 1 -s 4 --no-shrink --json").exits(1).json();
    let mut lengths: Vec<_> = folder.read_text("seen").lines().map(str::to_owned).collect();
    lengths.sort();
    lengths.dedup();
    assert!(summary["findings"][0]["count"].as_u64() >= Some(lengths.len() as u64), "{summary}");
}

#[test]
fn a_hang_that_ends_in_a_crash_is_that_crash_and_shrinks_as_one() {
    let folder = Folder::with_c(
        "void slow(void) { usleep(400000); CRASH; }
        int main(int c, char **v) { if (size(v[1]) > 0) slow(); }",
    );
    let finished = folder.fuzz("./t @@", "-t 2 --timeout 30ms").exits(1);
    finished.finds("hang", &[]).finds("crash", &["memory error in slow"]);
    assert_eq!(folder.list("outdir"), ["campaign.json", "crashes", "report.html"]);
    folder.quickfuzz("replay outdir").exits(1).says("reproduces");

    folder.write("slow.gif", "GIF8");
    let shrunk = folder.quickfuzz("shrink slow.gif './t @@' --timeout 30ms").exits(0);
    shrunk.says("memory error in slow");
    assert_eq!(folder.read("slow.min.gif").len(), 1);
}

#[test]
fn work_that_a_short_campaign_has_no_time_for_waits_for_a_longer_one() {
    let folder =
        Folder::with_c("int main(int c, char **v) { if (size(v[1]) % 2) for (;;) pause(); }");
    let line = "gif './t @@' -k -j 1 -s 4 --seed 1 --timeout 20ms -t 10 --no-shrink --json";
    let first = folder.quickfuzz(&format!("{line} --duration 30s")).exits(0).says("Left for");
    let record = format!("{}/finding.json", first.findings()[0]["path"].as_str().unwrap());
    assert!(folder.read_json(&record)["long_run"].is_null());

    folder.build_c("gcc -o t", "int main(int c, char **v) { if (size(v[1]) % 2) sleep(1); }");
    folder.quickfuzz(&format!("{line} --duration 1h")).exits(0).never_says("Left for");
    assert_eq!(folder.read_json(&record)["long_run"]["ended"], true);
}
