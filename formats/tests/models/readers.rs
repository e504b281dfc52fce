//! An independent reader for each format.

use std::path::Path;
use std::process::{Command, Stdio};

use quickfuzz_formats::Format;

enum Reader {
    /// A shell command that succeeds if it accepts the file `$1`.
    Shell(&'static str),
    /// A Python statement that raises unless it accepts the file `p`. One process reads them all.
    Python(&'static str),
}

fn reader(format: &str) -> Reader {
    use Reader::{Python, Shell};
    match format {
        "bmp" => Shell(r#"bmptopnm "$1""#),
        "gif" => Shell(r#"gif2rgb -1 -o /dev/null "$1""#),
        "ico" => Shell(r#"icotool -x -o . "$1" 2>err && [ ! -s err ]"#),
        "jpeg" => Shell(r#"djpeg -outfile /dev/null "$1""#),
        "png" => Shell(r#"pngcheck -q "$1""#),
        "pnm" => Shell(r#"pamtopam <"$1""#),
        "tga" => Shell(r#"tgatoppm "$1""#),
        "tiff" => Shell(r#"tiffinfo -D "$1""#),
        "webp" => Python(
            "import subprocess as s, PIL.Image as i; s.run(['webpinfo', '-quiet', p], check=True); i.open(p).load()",
        ),

        "flac" => Shell(r#"flac -t "$1""#),
        "id3" => Python("import mutagen.id3 as m; m.ID3(p)"),
        "midi" => Shell(r#"midicsv "$1""#),
        "mkv" => Shell(
            r#"mkvinfo "$1" && ffmpeg -nostdin -v error -xerror -f matroska -i "$1" -f null - 2>err && [ ! -s err ]"#,
        ),
        "mp4" => Shell(
            r#"ffmpeg -nostdin -v error -xerror -f mp4 -i "$1" -f null - 2>err && [ ! -s err ]"#,
        ),
        "ogg" => Shell(r#"oggz-validate "$1""#),
        "ttf" => Shell(r#"ots-sanitize "$1""#),
        "wav" => Shell(r#"sox -t wav "$1" -n"#),

        "css" => Python(
            "import tinycss2 as t; assert all(r.type != 'error' for r in t.parse_stylesheet_bytes(open(p, 'rb').read())[0])",
        ),
        "dot" => Shell(r#"[ -s "$1" ] && nop "$1" 2>err && ! grep -q Error err"#),
        "html" => Python("import html5lib; html5lib.HTMLParser(strict=True).parse(open(p, 'rb'))"),
        "json" => Python("import json; json.load(open(p, 'rb'))"),
        "markdown" => Shell(r#"iconv -f utf-8 -t utf-8 "$1" && cmark "$1""#),
        "regex" => Shell(r#"pcre2grep -f "$1" /dev/null; [ $? -le 1 ]"#),
        "svg" => Shell(r#"rsvg-convert -w 32 -h 32 "$1""#),
        "xml" => Shell(r#"xmllint --nonet --noout "$1""#),

        "cbor" => Python("import cbor2; f = open(p, 'rb'); cbor2.load(f); assert not f.read()"),
        "csv" => Python(
            "import csv; list(csv.reader(open(p, newline='', encoding='utf-8-sig'), strict=True))",
        ),
        "msgpack" => Python(
            "import msgpack; b = open(p, 'rb').read(); u = msgpack.Unpacker(); u.feed(b); u.skip(); assert u.tell() == len(b)",
        ),
        "toml" => Python("import tomllib; tomllib.load(open(p, 'rb'))"),
        "yaml" => Python("import yaml; list(yaml.compose_all(open(p, 'rb'), yaml.CLoader))"),

        "glsl" => Shell(r#"cp "$1" case.frag && glslangValidator case.frag"#),
        "js" => Shell(r#"node --check "$1""#),
        "lisp" => Shell(
            r#"cp "$1" case && clisp -q -norc -x '(with-open-file (s "case") (let ((*read-eval* nil)) (loop until (eq s (read s nil s)))))'"#,
        ),
        "lua" => Shell(r#"luac5.4 -p "$1""#),
        "python" => Python("compile(open(p, 'rb').read(), p, 'exec')"),
        "sh" => Shell(r#"bash -n "$1""#),
        "sql" => Shell(r#"sqlite3 -safe -bail :memory: <"$1""#),

        "7z" => Shell(r#"7z t -t7z -px "$1""#),
        "bzip2" => Shell(r#"bzip2 -t <"$1""#),
        "cpio" => Shell(r#"cpio -it <"$1" 2>err && ! grep -qi 'warning\|malformed' err"#),
        "gzip" => Shell(r#"gzip -t <"$1""#),
        "tar" => Shell(r#"[ "$(stat -c%s "$1")" -ge 512 ] && tar -tf "$1""#),
        "xz" => Shell(r#"xz -t --format=xz <"$1""#),
        "zip" => Shell(r#"unzip -tqq "$1""#),
        "zstd" => Shell(r#"zstd -t <"$1""#),

        "docx" => Python("import docx; docx.Document(p)"),
        "email" => Python(
            "import email, email.policy as y; m = email.message_from_binary_file(open(p, 'rb'), policy=y.strict); assert m['from']; [part.get_payload(decode=True) for part in m.walk()]",
        ),
        "eps" | "ps" => Shell(
            r#"head -c2 "$1" | grep -q '%!' && gs -q -dSAFER -dBATCH -dNOPAUSE -sDEVICE=nullpage "$1""#,
        ),
        "ical" => Python(
            "import icalendar as i; assert not any(c.errors for c in i.Calendar.from_ical(open(p, 'rb').read()).walk())",
        ),
        "odt" => Python("import odf.opendocument as o; o.load(p).text"),
        "pdf" => Shell(r#"qpdf --check "$1""#),
        "rtf" => Shell(r#"head -c5 "$1" | grep -qF '{\rtf' && unrtf --text "$1""#),
        "xlsx" => Python("import openpyxl; openpyxl.load_workbook(open(p, 'rb'))"),

        "asn1" => Shell(r#"openssl asn1parse -inform DER -in "$1""#),
        "crl" => Shell(r#"openssl crl -inform DER -noout -text -in "$1""#),
        "crt" => Shell(r#"openssl x509 -inform PEM -noout -text -in "$1""#),
        "x509" => Shell(r#"openssl x509 -inform DER -noout -text -in "$1""#),

        "elf" => Shell(r#"readelf -aW "$1" 2>err && [ ! -s err ]"#),
        "pcap" => Shell(r#"tcpdump -nn -vv -r - <"$1""#),
        "wasm" => Shell(r#"wasm-validate --enable-all "$1""#),
        _ => panic!("{format} has no reader; add one here"),
    }
}

/// The positions of those of `files` that the format's reader does not accept.
pub fn rejected(format: &Format, files: impl Iterator<Item = Vec<u8>>) -> Vec<usize> {
    let folder = tempfile::tempdir().unwrap();
    let name = |(position, file)| {
        let name = format!("{position}.{}", format.extension());
        std::fs::write(folder.path().join(&name), file).unwrap();
        name
    };
    let names: Vec<_> = files.enumerate().map(name).collect();
    match reader(format.name()) {
        Reader::Shell(command) => (0..names.len())
            .filter(|&at| !shell_accepts(command, folder.path(), &names[at]))
            .collect(),
        Reader::Python(statement) => python_rejects(statement, folder.path(), &names),
    }
}

fn shell_accepts(command: &str, folder: &Path, name: &str) -> bool {
    let mut shell = Command::new("timeout");
    shell.args(["60", "sh", "-c", command, "reader", name]).current_dir(folder);
    let status =
        shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert_ne!(status.code(), Some(127), "a program of `{command}` is missing; run scripts/setup");
    status.success()
}

fn python_rejects(statement: &str, folder: &Path, names: &[String]) -> Vec<usize> {
    let script = format!(
        "import sys\n\
         for position, p in enumerate(sys.argv[1:]):\n \
           try: {statement}\n \
           except ImportError: raise\n \
           except Exception: print('rejected', position)"
    );
    // Debian's own Python is the one that has Debian's modules.
    let mut python = Command::new("/usr/bin/python3");
    let output = python
        .args(["-W", "ignore", "-c", &script])
        .args(names)
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let stdout = String::from_utf8_lossy(&output.stdout);
    stdout.lines().filter_map(|line| line.strip_prefix("rejected ")?.parse().ok()).collect()
}
