//! Readers with no limit on their depth.

use crate::{assert_minimized_files_keep_their_signatures, fuzz, text, without_gdb};

fn overflows_and_shrinks(format: &str, function: &str) {
    let folder = without_gdb();
    folder.compile("recursive_reader");
    let findings =
        fuzz(&folder, &format!("{format} './recursive_reader {format} @@' -t 2000 -j 1"));
    assert_eq!(text(&findings[0], "signature"), format!("stack overflow in {function}"));
    let [input, minimized] =
        ["input", "minimized"].map(|key| folder.read(text(&findings[0], key)).len());
    assert!(minimized < input, "{minimized} of {input} bytes");
    assert_minimized_files_keep_their_signatures(&folder, &findings);
}

#[test]
fn extreme_nesting_crashes_a_json_reader() {
    overflows_and_shrinks("json", "json_value");
}

#[test]
fn extreme_nesting_crashes_an_xml_reader() {
    overflows_and_shrinks("xml", "xml_element");
}
