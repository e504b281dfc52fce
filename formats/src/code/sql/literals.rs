//! Literal values, and the words that go with them.

use super::catalog::Sql;
use crate::code::shared::{Small, forms, operations};
use crate::parts::Word;

operations! {
    enum Literal in Sql {
        #[generate(weight = 3)]
        Small(Small),
        ;
        Null() = ["NULL"],
        Integer() = [
            "-1", "TRUE", "FALSE", "127", "-128", "32768", "8388608", "2147483647", "-2147483649",
            "140737488355328", "9223372036854775807", "-9223372036854775808", "0x10",
            "0xffffffffffffffff", "007",
        ],
        #[generate(weight = 0.7)]
        Real() = [
            "0.5", "1.0", "-0.0", "2.", "1e3", "1.5E-7", "1e308", "1e999", "-1e999", "4.9e-324",
            "9223372036854775808", "9007199254740993.0", "2451545.25",
        ],
        Word(word: Word) = ["'<0>'"],
        #[generate(weight = 1.5)]
        Text() = [
            "''", "'a'", "'A'", "'a  '", "'ab'", "'1'", "' 2 '", "'1e2'", "'3x'", "'it''s'", "'%'",
            "'ßİǅ€😀'", "'-9223372036854775809'", "'2000-02-29'", "'12:34:56.789'",
            "'1999-12-31T23:59:59+01:30'", "'-0001-01-01 00:00Z'", "'one two three'", "'[1]'",
        ],
        #[generate(weight = 0.5)]
        Blob() = ["x''", "x'00'", "X'6162'", "x'31'", "x'ff80c3'", "x'00d800dc'"],
    }
}

forms! {
    /// One for each rule of affinity. `INTEGER` is left out, as it would make a key the rowid.
    TypeName = [
        "INT", "TEXT", "REAL", "BLOB", "NUMERIC", "VARCHAR(10)", "DECIMAL(10, -2)", "CLOB",
        "UNSIGNED BIG INT", "DOUBLE PRECISION", "FLOAT", "\"quoted type\"",
    ];
    Collation = ["NOCASE", "BINARY", "RTRIM"];
    Direction = ["", " DESC", " ASC"];
    LikePattern = ["'a%'", "'%'", "'_b'", "'%a%b_'", "'A'", r"'\%%'", "'1%'", "'ß%'", "''"];
    GlobPattern = ["'a*'", "'*'", "'?b'", "'[a-m]*'", "'[^]a-]?'", "'*[0-9]'", "'1*'", "'['"];
    PrintFormat = [
        "%d", "%s", "%5.2f", "%-8s|", "%+05d", "%,d", "%#x", "%o", "%e", "%G", "%!.20g", "%c",
        "%.3c", "%q", "%Q", "%w", "%!5.2s", "%lld%%", "% i", "%u", "%r", "%p", "%010.3f", "%z%n",
    ];
    TimeFormat = ["%Y-%m-%d", "%H:%M:%S", "%f", "%j %J", "%s", "%w %W", "%%", "%?"];
    TimeModifier = [
        "+1 day", "-13 months", "+1.5 years", "+90 minutes", "-0.5 seconds", "+25 hours", "+01:30",
        "start of month", "start of year", "start of day", "weekday 3", "unixepoch", "julianday",
        "auto", "unknown",
    ];
    JsonPath = ["$", "$[0]", "$.a", "$.a.b", "$[#]", "$[#-1]", "$[1][0]", "$.\"b c\"", "$.b[2].a"];
}
