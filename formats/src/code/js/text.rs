//! Strings and regular expressions.

use super::expressions::{AnyExpr, Generic, Modern};
use super::numbers::{BigIntExpr, DateExpr, NumberExpr};
use super::objects::{ArrayExpr, RecordExpr};
use super::types::Js;
use crate::code::shared::{Escaped, Variable, forms, operations};
use crate::parts::{Unicode, Word};

forms! {
    Flags = ["", "g", "i", "m", "gi", "gim"];
    ModernFlags = ["u", "y", "s", "d", "giu", "dgsy"];
}

operations! {
    enum StringExpr in Js {
        #[generate(weight = 10)]
        Variable(Variable<StringExpr>),
        #[generate(weight = 0.7)]
        Generic(Box<Generic<StringExpr>>),
        #[generate(weight = 4)]
        Modern(Modern<ModernString>),
        ;
        Word(word: Word) = ["'<0>'"],
        /// §12.8.4.
        #[generate(weight = 1.5)]
        Literal(text: Escaped<Unicode>) = ["'<0>'", "\"<0>\"", "'<0>\\\n'"],
        Notable() = [
            "''", "' '", "'a'", "'b'", "'0'", r"'\b\f\n\r\t\v\0'", r"'\x7f\xff\q'",
            r"'\u20ac\ud83d\ude00'", r"'\ud800'", "'ßİǅﬁΣ'", "' -0x1F '", "'1e5'", "'Infinity'",
            "'a,b,,c'", "'$1 $& $$'", "'length'", "'4294967295'", r"'one\ntwo\r\n\u2028'",
            "'Hello, World'", r"'e\u0301\u1100\u1161'", "'aaaaaaab'", "'2001-02-03'",
            "'%41%u20ac%'",
        ],
        #[generate(weight = 1.5)]
        Unary(text: StringExpr) = [
            "<0>.toUpperCase()", "<0>.toLowerCase()", "<0>.toLocaleUpperCase()", "<0>.trim()",
            "<0>.split('').reverse().join('')", "<0>.split(' ').sort().join()", "escape(<0>)",
            "unescape(<0>)", "JSON.parse(JSON.stringify(<0>))", "encodeURI(escape(<0>))",
            "new String(<0>).valueOf()",
            r"decodeURIComponent(encodeURIComponent(<0>.replace(/[\ud800-\udfff]/g, '')))",
        ],
        #[generate(weight = 2)]
        Binary(left: StringExpr, right: StringExpr) = [
            "(<0> + <1>)", "(<0> + <1>)", "<0>.concat(<1>, 1)", "<0>.replace(<1>, \"[$`$']\")",
            "<0>.split(<1>).join('|')", "<0>.replace('a', <1>)",
        ],
        WithNumber(text: StringExpr, number: NumberExpr) = [
            "(<0> + <1>)", "<0>.charAt(<1>)", "<0>.slice(<1>)", "<0>.slice(1, <1>)",
            "<0>.substring(<1>, 2)", "<0>.substr(<1>, 3)", "(<0>[<1>] || '')",
        ],
        OfNumber(number: NumberExpr, digits: NumberExpr) = [
            "(<0>).toString((<1> & 31) + 2)", "(<0>).toFixed(<1> & 15)",
            "(<0>).toExponential(<1> & 15)", "(<0>).toPrecision((<1> & 15) + 1)",
            "String.fromCharCode(<0>, <1>)",
        ],
        OfAny(value: AnyExpr) = [
            "String(<0>)", "('' + <0>)", "(typeof <0>)", "Object.prototype.toString.call(<0>)",
        ],
        #[generate(weight = 0.5)]
        OfArray(array: ArrayExpr) = [
            "<0>.join()", "<0>.join(' - ')", "<0>.toString()", "JSON.stringify(<0>, null, '\\t')",
            "String.fromCharCode.apply(null, <0>)",
        ],
        #[generate(weight = 0.5)]
        OfRecord(record: RecordExpr) = [
            "JSON.stringify(<0>)", "JSON.stringify(<0>, ['a', 'b'], 2)", "Object.keys(<0>).join()",
            "JSON.stringify(<0>, function (key, value) { return key ? value * 2 : value; })",
        ],
        #[generate(weight = 0.3)]
        OfDate(date: DateExpr) = [
            "<0>.toString()", "<0>.toUTCString()", "<0>.toDateString()", "<0>.toTimeString()",
            "String(<0>.toJSON())",
        ],
        Replaced(text: StringExpr, pattern: RegExpExpr) = [
            "<0>.replace(<1>, '-')", "<0>.replace(<1>, '[$1$&]')", "(<0> + <1>.source)",
            "<0>.replace(<1>, function (found) { return found.length + arguments.length; })",
        ],
    }

    enum ModernString in Js {
        ;
        #[generate(weight = 0.2)]
        Literal() = [
            r"'\u{1f600}\u{0}'", "`two\nlines`", r"String.raw`\n${1}\u`",
            "Symbol.for('a').toString()",
        ],
        /// §13.2.8.
        Template(word: Word, value: AnyExpr) = ["`<0>${<1>}`", "`${<1>}\\`<0>${`${1}`}`"],
        #[generate(weight = 0.5)]
        Unary(text: StringExpr) = [
            "<0>.normalize('NFD')", "<0>.normalize('NFKC')", "<0>.trimStart()", "<0>.trimEnd()",
            "[...<0>].reverse().join('')", "Symbol(<0>).description", "<0>.link('a\"b')",
        ],
        #[generate(weight = 0.5)]
        WithNumber(text: StringExpr, number: NumberExpr) = [
            "<0>.repeat(<1> & 3)", "<0>.padStart(<1> & 31, 'ab')", "<0>.padEnd(<1> & 31)",
            "(<0>.at(<1>) ?? '')", "(<0> + String.fromCodePoint(<1> & 0xfffff))",
        ],
        #[generate(weight = 0.3)]
        Binary(left: StringExpr, right: StringExpr) = [
            "<0>.replaceAll(<1>, '_')", "<0>.padEnd(20, <1>)",
        ],
        #[generate(weight = 0.2)]
        OfBigInt(value: Modern<BigIntExpr>) = [
            "<0>.toString()", "<0>.toString(36)", "<0>.toString(2)",
        ],
        #[generate(weight = 0.2)]
        Replaced(text: StringExpr, pattern: RegExpExpr) = [
            "<0>.replaceAll(new RegExp(<1>, 'g'), '$<name>')", "(<0> + <1>.flags)",
        ],
    }

    /// §22.2.
    enum RegExpExpr in Js {
        #[generate(weight = 1.5)]
        Variable(Variable<RegExpExpr>),
        #[generate(weight = 0.7)]
        Modern(Modern<ModernRegExp>),
        ;
        #[generate(weight = 1.5)]
        Literal(first: Term, second: Term, flags: Flags) = [
            "/<0><1>/<2>", "/<0>|<1>/<2>", "new RegExp(/(<0>)<1>/.source, '<2>')",
        ],
    }

    enum ModernRegExp in Js {
        ;
        #[generate(weight = 0.7)]
        Literal(term: Term, flags: ModernFlags) = [
            "/<0>/<1>", r"/(?<name><0>)\k<name>?/<1>", "/(?<=<0>)./<1>", "/(?<!<0>)./<1>",
            r"/\p{L}<0>/<1>", r"/[\P{Script=Greek}\u{1f600}]<0>/<1>",
        ],
    }

    /// Each is legal with the `u` flag and without it.
    enum Term in Js {
        ;
        #[generate(weight = 1.5)]
        Atom() = [
            "a", ".", r"\w+", r"\d*", r"\s?", "[a-m]{1,3}", r"[^\W\d]+?", "^", "$", r"\b", r"\B",
            "e*?", "[^]", r"[\u0100-\uffff]", r"(.)\1", "(o)?", r"\x20", r"\cJ?", r"[\b\-\]/]",
            r"\S{2,}", r"\/?", "(|a)+",
        ],
        #[generate(weight = 0.7)]
        Group(first: Term, second: Term) = [
            "<0><1>", "(?:<0>|<1>)", "(?=<0>)<1>", "(?!<0>)<1>", "(<0>){0,2}<1>", "(<0>)(?:<1>)??",
        ],
    }
}
