//! Independent readers take files whose trees have been written anew, and many of their mutants.

use quickfuzz_formats::tree::Part;

use crate::common::{Finished, Folder};

const FILES: usize = 12;
const MUTANTS: usize = 60;

/// Each format with a command that takes `$1` or refuses it.
const READERS: [(&str, &str); 13] = [
    ("png", "pngtopam $1"),
    ("jpeg", "djpeg $1"),
    ("gif", "gif2rgb -1 -o pixels $1"),
    ("tiff", "tiffinfo -D $1"),
    ("wav", "sox $1 -n stats"),
    ("ogg", "oggz-validate $1"),
    ("ttf", "ots-sanitize $1"),
    ("x509", "openssl asn1parse -inform der -in $1"),
    ("pdf", "qpdf --show-npages $1"),
    ("zip", "unzip -tqq -P x $1"),
    ("tar", "tar -tf $1"),
    ("gzip", "gzip -t <$1"),
    ("svg", "xmllint --nonet --noout $1"),
];

fn rewritten(part: &Part) -> Part {
    let Some(mut node) = part.open() else { return part.clone() };
    node.parts_mut().iter_mut().for_each(|part| *part = rewritten(part));
    node.close()
}

/// The names of the files in `subfolder` that `reader` takes.
fn accepted(folder: &Folder, subfolder: &str, reader: &str) -> Vec<String> {
    let script = format!(
        "takes() {{ ulimit -t 2 -f 9999; {reader}; }}; cd {subfolder}
        for file in 0*; do if (takes $file) >/dev/null 2>&1; then echo $file; fi; done"
    );
    let finished = Finished::of(folder.program("bash").args(["-c", &script])).exits(0);
    finished.stdout.lines().map(String::from).collect()
}

#[test]
fn real_readers_take_what_is_written_anew_and_a_sixth_of_the_mutants() {
    for (format, reader) in READERS {
        let folder = Folder::new();
        let line = format!("gen {format} --profile valid -s 8 -c {FILES} --seed 1 -o samples");
        folder.quickfuzz(&line).exits(0);
        let valid = accepted(&folder, "samples", reader);
        assert!(valid.len() >= FILES / 2, "{format}: {valid:?}");
        for name in &valid {
            let file = Part::file(&folder.read(format!("samples/{name}")));
            folder.write(format!("anew/{name}"), rewritten(&file).bytes());
        }
        assert_eq!(accepted(&folder, "anew", reader), valid, "{format}");

        let line = format!("gen bytes -i anew -a structure -c {MUTANTS} --seed 1 -o mutants");
        folder.quickfuzz(&line).exits(0);
        let mutants = accepted(&folder, "mutants", reader).len();
        assert!(mutants >= MUTANTS / 6, "{format}: {mutants}");
    }
}
