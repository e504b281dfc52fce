//! Strings and bytes.

use quickfuzz_generate::Generate;

use super::containers::{DictExpr, IterExpr, ListExpr};
use super::expressions::{AnyExpr, Generic};
use super::numbers::{FloatExpr, IntExpr};
use super::types::{Python, Type, Writer};
use crate::code::shared::{Emit, Escaped, Small, Variable, emit, forms, operations};
use crate::parts::{Phrase, Unicode, Word};

/// A formatted string literal (§2.4.3).
#[derive(Generate)]
pub(crate) struct Formatted {
    prefix: Word,
    value: AnyExpr,
    /// Taken modulo the number of specifications that the value's type has.
    #[generate(range = 0..60)]
    specification: usize,
    #[generate(chance = 0.2)]
    shows_source: bool,
    /// Since 3.12 a field may hold anything; before, some values need `str.format`.
    #[generate(exotic, weight = 0.5)]
    is_unrestricted: bool,
}

impl Formatted {
    fn specification(&self) -> &'static str {
        let known: &[&str] = match self.value.of() {
            Type::Int => &["", ":d", ":#x", ":_b", ":+08,", ":*^12o", ":=+9", ":n", ": X", "!r:>5"],
            Type::Float => &["", ":.3f", ":e", ":12.4g", ":.0%", ":z.1f", ":#.0F", ":+015,.2f"],
            Type::Complex => &["", ":.2f", ":>30e"],
            Type::Str => &["", "!r", "!a", ":>20", ":.3", ":-^9s"],
            _ => &["", "!r", "!s:^20", "!a:.9"],
        };
        known[self.specification % known.len()]
    }
}

impl Emit<Python> for Formatted {
    fn emit(&self, w: &mut Writer<'_>) {
        let (prefix, specification) = (&self.prefix, self.specification());
        let value = w.captured(|w| self.value.emit(w));
        if self.is_unrestricted || !value.iter().any(|byte| b"\"\\#\n".contains(byte)) {
            emit!(w, "f\"", prefix, "{ ");
            w.out.put(value);
            emit!(w, self.shows_source.then_some(" = "), specification, "}\"");
        } else {
            emit!(w, "'", prefix, "{", specification, "}'.format(");
            w.out.put(value);
            w.put(")");
        }
    }
}

forms! {
    Codec = [
        "'utf-8'", "'ascii'", "'latin-1'", "'utf-16'", "'utf-16-be'", "'utf-32'", "'utf-7'",
        "'utf-8-sig'", "'cp1252'", "'cp437'", "'shift_jis'", "'euc-kr'", "'gb18030'", "'big5'",
        "'iso2022_jp'", "'hz'", "'raw_unicode_escape'", "'unicode_escape'",
    ];
    /// Those that both encoding and decoding have, and that never raise.
    ErrorHandler = ["'replace'", "'ignore'", "'backslashreplace'"];
}

operations! {
    enum StrExpr in Python {
        #[generate(weight = 10)]
        Variable(Variable<StrExpr>),
        #[generate(weight = 1.5)]
        Formatted(Box<Formatted>),
        #[generate(weight = 0.7)]
        Generic(Box<Generic<StrExpr>>),
        ;
        #[generate(weight = 2)]
        Word(word: Word) = [
            "'<0>'", "'<0>'", "r'<0>\\d'", "U'<0>'", "('<0>' ' ' 'joined')", "Rf'{{<0>}}'",
        ],
        #[generate(weight = 2)]
        Literal(text: Escaped<Unicode>) = [
            "'<0>'", "\"<0>\"", "'''<0>\n'''", "\"\"\"\\\n<0>\"\"\"",
        ],
        Notable() = [
            "''", "' '", "'a'", r"'\a\b\f\n\r\t\v\0'", r"'\x7f\xff\377'", r"'\u20ac\U0001f600'",
            r"'\N{SNOWMAN}'", "'ßİǅﬁΣ'", "'12'", "' -0x1F '", "'1e5'", "'٣²½'", "'a,b,,c'",
            "'%s {}'", r"'one\ntwo\r\n\x85'", r"'\tTab\tbed'", "'Hello, World'",
            r"'e\u0301\u1100\u1161'", "f'{1.5:{9}.{2}}'", "f'''{'a' + f\"{1}\"!r}'''", "'aaaaaaab'",
            r"'\uffff\U0010ffff'",
        ],
        /// Half a surrogate pair, which cannot be printed or encoded.
        #[generate(weight = 0.05)]
        Surrogate() = [r"'\ud800'", r"'a\udcff'"],
        #[generate(weight = 2)]
        Unary(text: StrExpr) = [
            "<0>.upper()", "<0>.lower()", "<0>.title()", "<0>.capitalize()", "<0>.casefold()",
            "<0>.swapcase()", "<0>.strip()", "<0>.lstrip()", "<0>.rstrip()", "<0>.expandtabs(3)",
            "<0>[::-1]", "<0>[1:]", "''.join(sorted(<0>))", "'|'.join(<0>.splitlines(True))",
            "'-'.join(<0>.rsplit(None, 2))", "<0>.translate({97: 'bb', 101: None, 32: 0x20ac})",
            "<0>.translate(str.maketrans('abc', 'xyz'))", "re.escape(<0>)", "max(<0> or 'a')",
            "unicodedata.normalize('NFD', <0>)", "unicodedata.normalize('NFKC', <0>)",
            "unicodedata.name((<0> or 'a')[0], '')", "unicodedata.category((<0> or 'a')[-1])",
            "json.loads(json.dumps(<0>))", "<0>.encode('punycode').decode('punycode')",
        ],
        #[generate(weight = 2)]
        Binary(left: StrExpr, right: StrExpr) = [
            "(<0> + <1>)", "(<0> + <1>)", "<0>[:3].join(<1>)", "<0>.strip(<1>)", "min(<0>, <1>)",
            "<0>.removeprefix(<1>)", "<0>.removesuffix(<1>)", "<0>.partition(<1> or ' ')[0]",
            "<0>.rpartition(<1> or ' ')[2]", "<0>.split(<1> or ',')[-1]", "<0>.replace(<1>, '_')",
            "<0>.replace('a', <1>, 2)", "('%s=%-5r' % (<0>, <1>))", "'{1}{0:>4}'.format(<0>, <1>)",
        ],
        WithInt(text: StrExpr, number: IntExpr) = [
            "(<0> * (<1> % 4))", "<0>[<1>:]", "<0>[:<1>]", "<0>[::<1> or 1]",
            "<0>.center(<1> % 40)", "<0>.ljust(<1> % 40, '.')", "<0>.rjust(<1> % 40, '€')",
            "<0>.zfill(<1> % 40)", "('%*s' % (<1> % 20, <0>))",
        ],
        OfInt(number: IntExpr) = [
            "str(<0>)", "hex(<0>)", "oct(<0>)", "bin(<0>)", "chr(<0> % 0xd800)",
            "format(<0>, '_x')", "('%+05d' % <0>)", "('%#o' % <0>)", "('%c' % (<0> % 999))",
            "format(decimal.Decimal(<0>), ',.2e')",
            "(datetime.datetime(2000, 1, 1) + datetime.timedelta(hours=<0> % 10 ** 6)).isoformat()",
            "datetime.date.fromordinal(<0> % 10 ** 6 + 1).strftime('%a %d %b %Y %j')",
        ],
        #[generate(weight = 0.4)]
        OfFloat(number: FloatExpr, digits: Small) = [
            "('%.<1>f' % <0>)", "('%<1>g' % <0>)", "format(<0>, '.<1>e')", "<0>.hex()[:<1>]",
        ],
        OfAny(value: AnyExpr) = [
            "str(<0>)", "repr(<0>)", "ascii(<0>)", "format(<0>)", "('%r' % (<0>,))",
            "type(<0>).__name__", "'{a!s:.20}'.format_map({'a': <0>})", "'{0[0]!r}'.format([<0>])",
        ],
        #[generate(weight = 0.4)]
        OfDict(dict: DictExpr) = [
            "json.dumps(<0>)", "json.dumps(<0>, indent=1, sort_keys=True, ensure_ascii=False)",
            "','.join(<0>)", "max(<0>, default='')", "('%(a)d' % ({'a': 0} | <0>))",
        ],
        #[generate(weight = 0.4)]
        OfBytes(bytes: BytesExpr) = [
            "<0>.hex()", "<0>.hex(':', 2)", "str(<0>, 'latin-1')",
            "hashlib.sha256(<0>).hexdigest()",
        ],
        #[generate(weight = 0.4)]
        Decoded(bytes: BytesExpr, codec: Codec, errors: ErrorHandler) = ["<0>.decode(<1>, <2>)"],
        #[generate(weight = 0.5)]
        Substituted(pattern: Regex, text: StrExpr) = [
            "re.sub(<0>, '-', <1>)", r"re.sub(<0>, r'[\g<00>]', <1>, count=3)",
            "re.compile(<0>, re.I | re.M).subn(lambda m: m[0].upper(), <1>)[0]",
        ],
        /// Template strings, of 3.14.
        #[generate(exotic, weight = 0.05)]
        Template(value: AnyExpr) = ["repr(t\"a{ <0>!r:>9}\")", "rt'{ <0> = }'.strings[0]"],
    }

    enum BytesExpr in Python {
        #[generate(weight = 1.5)]
        Variable(Variable<BytesExpr>),
        #[generate(weight = 0.2)]
        Generic(Box<Generic<BytesExpr>>),
        ;
        Literal(text: Escaped<Phrase>) = [
            "b'<0>'", r"B'\x00\xff<0>'", "b'''<0>\n'''", r"(b'<0>' rb'\n')", r"b'\xe2\x82<0>\200'",
        ],
        Unary(bytes: BytesExpr) = [
            "<0>.upper()", "<0>.title()", "<0>.strip()", "<0>[::-1]", "<0>.swapcase()",
            "<0>.expandtabs()", "<0>.center(20, b'*')", "<0>.translate(None, b'ae')",
            "base64.b64encode(<0>)", "base64.b85decode(base64.b85encode(<0>))",
            "base64.b32encode(<0>)", "binascii.a2b_qp(<0>)", "binascii.b2a_qp(<0>)",
            "binascii.b2a_uu(<0>[:45])", "zlib.compress(<0>)",
            "zlib.decompress(zlib.compress(<0>, 9))", "bytes.fromhex(<0>.hex())",
            "hashlib.md5(<0>).digest()", "hashlib.blake2s(<0>).digest()",
            "hashlib.shake_128(<0>).digest(9)", "memoryview(<0>)[::2].tobytes()",
            "bytes(bytearray(<0>) * 2)", "b','.join(<0>.split())",
        ],
        #[generate(weight = 0.5)]
        Binary(left: BytesExpr, right: BytesExpr) = [
            "(<0> + <1>)", "<0>.replace(<1>, b'_')", "<0>.partition(<1> or b' ')[2]",
            "<0>.rstrip(<1>)", "(b'%b %5a' % (<0>, <1>))", "<0>.removeprefix(<1>)",
        ],
        #[generate(weight = 0.5)]
        OfInt(number: IntExpr) = [
            "bytes(<0> % 20)", "(<0> % 2 ** 64).to_bytes(8, 'big')", "(b'%x' % <0>)",
            "struct.pack('>Q', <0> % 2 ** 64)", "struct.pack('@?hxd3s', 1, <0> % 999, 0.5, b'ab')",
        ],
        #[generate(weight = 0.3)]
        OfIterable(items: IterExpr) = ["bytes(map((255).__and__, <0>))"],
        #[generate(weight = 0.2)]
        OfList(list: ListExpr) = ["array.array('d', <0>).tobytes()", "json.dumps(<0>).encode()"],
        #[generate(weight = 0.7)]
        Encoded(text: StrExpr, codec: Codec, errors: ErrorHandler) = [
            "<0>.encode(<1>, <2>)", "bytes(<0>, encoding=<1>, errors=<2>)",
        ],
    }

    /// A regular expression, as a literal.
    enum Regex in Python {
        ;
        Pattern(first: RegexPart, second: RegexPart) = ["r'<0><1>'", "r'<0>|<1>'", "r'(?i)<0><1>'"],
    }

    enum RegexPart in Python {
        ;
        Atom() = [
            "a", ".", r"\w+", r"\d*", r"\s?", "[a-m]{1,3}", r"[^\W\d]+?", "^", "$", r"\b", r"\Z",
            "e*+", r"[\u0100-\uffff]", "(?<=a)", "(?<![a-c])", r"(.)\1", "(o)?(?(1)n|e)", r"\B",
            "(?#note)",
        ],
        #[generate(weight = 0.5)]
        Group(first: RegexPart, second: RegexPart) = [
            "<0><1>", "(?:<0>|<1>)", "(?=<0>)<1>", "(?!<0>)<1>", "(?><0>)<1>", "(?:<0>){0,2}<1>",
            "(?s:<0>)(?:<1>)??",
        ],
    }
}
