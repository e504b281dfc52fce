//! Texts that end inside a token.

use quickfuzz_formats::Profile;

use crate::support::Files;

const LONG_OPENERS: &[(&str, &str)] = &[
    ("css", "/* url("),
    ("csv", "\"\""),
    ("dot", "/* //"),
    ("glsl", "/* //"),
    ("html", "&# &#x </ <! <!-- <![CDATA["),
    ("js", r"\u ${ /*"),
    ("json", r"\u"),
    ("lisp", r"#\ #| #( ,@"),
    ("lua", "[[ [= -- --[["),
    ("markdown", "&# &#x ``` ~~~ ![ [^ ]( ][ ]: </ <! <!-- <? <!["),
    ("python", "''' f'"),
    ("regex", "[: (? (*"),
    ("sh", "$( $(( ${ <<"),
    ("sql", "/* x'"),
    ("svg", "</ <!-- <![CDATA[ url("),
    ("toml", r#"""" ''' \u \U [[ 0x"#),
    ("xml", "&# &#x </ <!-- <![CDATA[ <?"),
    ("yaml", r"\x \u \U !! !< %YAML %TAG --- ... <<"),
];

#[test]
fn each_text_ends_just_after_each_of_its_long_openers() {
    for (format, openers) in LONG_OPENERS {
        let mut missing = Vec::from_iter(openers.split(' '));
        let mut files = Files::small(format, Profile::Hostile).budget(8 << 10).fitting(30_000);
        let is_complete = files.any(|file| {
            missing.retain(|opener| !file.ends_with(opener.as_bytes()));
            missing.is_empty()
        });
        assert!(is_complete, "{format}: no file ends with {missing:?}");
    }
}
