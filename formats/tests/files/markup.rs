//! What the markup models promise beyond the tests that every model has.

use quickfuzz_formats::Profile;

use crate::support::Files;

/// The file's ASCII, also if it is in one of the wide encodings, which pad with zeros.
fn text(file: Vec<u8>) -> String {
    String::from_utf8_lossy(&file).replace('\0', "")
}

#[test]
fn xml_without_comments_has_none_anywhere() {
    let has_comment = |file: Vec<u8>| {
        let is_ebcdic = file.starts_with(b"\x4c\x6f");
        is_ebcdic && file.windows(4).any(|it| it == b"\x4c\x5a\x60\x60")
            || text(file).contains("<!--")
    };
    let usual = Files::of("xml").first(100);
    assert!(usual.map(has_comment).filter(|&it| it).count() > 20);
    assert_eq!(
        Files::of("xml").without(&["Node::Comment"]).first(1000).position(has_comment),
        None
    );
}

#[test]
fn html_without_its_interface_has_only_the_skeleton_and_custom_elements() {
    let is_known = |tag: &str| {
        let name: String = tag.chars().take_while(char::is_ascii_alphabetic).collect();
        !["", "x", "html", "head", "meta", "title", "body"].contains(&name.as_str())
    };
    let pages_with_known = |files: Files| {
        // Comments and attribute values may hold a `<`, but only a tag has one after a `>`.
        let pages = files.profile(Profile::Valid).first(100);
        pages.map(text).filter(|page| page.split("><").skip(1).any(is_known)).count()
    };
    assert!(pages_with_known(Files::of("html")) > 50);
    assert_eq!(pages_with_known(Files::of("html").without(&["Tags"])), 0);
}

#[test]
fn a_hundred_thousand_levels_come_up_early() {
    for (format, level) in [("xml", "<a>"), ("json", "[")] {
        let start = level.repeat(100_000);
        let is_deep = |file: &Vec<u8>| {
            file.len() > start.len() && String::from_utf8_lossy(file).contains(&start)
        };
        let deep = Files::of(format).first(2000).filter(is_deep);
        assert_eq!(deep.take(5).count(), 5, "{format:?}");
    }
}

#[test]
fn five_in_ten_thousand_xml_files_nest_past_175_000_levels() {
    let start = "<a>".repeat(175_001);
    let is_deep = |file: &Vec<u8>| {
        file.len() > start.len() && memchr::memmem::find(file, start.as_bytes()).is_some()
    };
    assert_eq!(Files::of("xml").first(10_000).filter(is_deep).take(5).count(), 5);
}

#[test]
fn files_end_just_after_each_opener() {
    for (format, openers) in [
        ("css", &["\\", "\"", "/*"][..]),
        ("dot", &["\\", "\"", "/*"]),
        ("html", &["&", "\"", "<!--"]),
        ("json", &["\\", "\\u"]),
        ("regex", &["\\", "(?"]),
        ("svg", &["\"", "</"]),
        ("xml", &["&", "\"", "<!--", "<![CDATA["]),
    ] {
        let mut missing = openers.to_vec();
        let is_complete = Files::of(format).first(10_000).any(|file| {
            missing.retain(|opener| !file.ends_with(opener.as_bytes()));
            missing.is_empty()
        });
        assert!(is_complete, "{format:?}: no file ends with {missing:?}");
    }
}

#[test]
fn every_host_is_invalid_or_names_a_namespace() {
    let mut hosts = 0;
    for format in quickfuzz_formats::all().filter(|format| format.family() == "markup") {
        for file in Files::of(format.name()).first(200).filter(|it| it.len() < 50_000).map(text) {
            for rest in
                ["http://", "https://", "ftp://"].iter().flat_map(|it| file.split(it).skip(1))
            {
                // An address without its slash is at the end of a file that was cut short.
                let Some((authority, _)) = rest.split_once('/') else { continue };
                let host = authority.rsplit('@').next().unwrap().split(':').next().unwrap();
                assert!(host.ends_with(".invalid") || host == "www.w3.org", "{format:?}: {host}");
                hosts += 1;
            }
        }
    }
    assert!(hosts > 100);
}

/// libxml2, which is xml's usual reader, does not check this.
#[test]
fn a_standalone_document_refers_to_no_entity_that_expat_would_miss() {
    const CHECK: &str = "import pathlib, pyexpat, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    for parsing in pyexpat.XML_PARAM_ENTITY_PARSING_NEVER, pyexpat.XML_PARAM_ENTITY_PARSING_ALWAYS:
        parser = pyexpat.ParserCreate()
        parser.SetParamEntityParsing(parsing)
        try: parser.Parse(path.read_bytes(), True)
        except Exception as error:
            assert not str(error).startswith(('undefined entity', 'entity declared in')), path";
    let favoured = ["Parameter::Declarations", "Markup::ParameterReference"];
    let files = Files::of("xml").profile(Profile::Valid).only(&["Standalone::Yes"]);
    let folder = tempfile::tempdir().unwrap();
    for (seed, file) in files.favouring(&favoured, 10.0).first(1000).enumerate() {
        std::fs::write(folder.path().join(seed.to_string()), file).unwrap();
    }
    let mut python = std::process::Command::new("/usr/bin/python3");
    assert!(python.args(["-c", CHECK]).arg(folder.path()).status().unwrap().success());
}
