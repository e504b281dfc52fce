use super::FORMAT;
use crate::Options;

fn files(options: &Options, count: u64) -> impl Iterator<Item = Vec<u8>> {
    let model = FORMAT.model(options).unwrap();
    (0..count).map(move |seed| model.generate(seed).unwrap())
}

/// In any of the encodings: the wide ones pad with zeros, and the second pattern is EBCDIC.
fn has_comment(mut file: Vec<u8>) -> bool {
    file.retain(|&byte| byte != 0);
    file.windows(4).any(|bytes| matches!(bytes, b"<!--" | b"\x4c\x5a\x60\x60"))
}

#[test]
fn without_comments_there_is_none_anywhere() {
    let mut options = Options::default();
    assert!(files(&options, 100).map(has_comment).filter(|&it| it).count() > 20);
    options.without = vec!["Node::Comment".to_owned()];
    assert_eq!(files(&options, 1000).position(has_comment), None);
}

#[test]
fn extreme_nesting_comes_up_early() {
    let start = "<a>".repeat(100_000);
    let is_deep =
        |file: &Vec<u8>| file.len() > start.len() && String::from_utf8_lossy(file).contains(&start);
    assert_eq!(files(&Options::default(), 2000).filter(is_deep).take(5).count(), 5);
}
