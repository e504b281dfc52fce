//! Literals (§3.1) and names.

use quickfuzz_generate::Generate;

use super::{Kind, Lua, Type};
use crate::code::shared::{Emit, Use, Writer, emit, forms, operations};
use crate::parts::{Unicode, Word};

operations! {
    enum IntLiteral in Lua {
        #[generate(weight = 3)]
        Small(Position),
        Decimal(u32),
        ;
        /// At the limits of the operands of instructions, and of the type.
        Edge() = [
            "127", "128", "129", "(-127)", "(-128)", "255", "256", "65535", "65536", "65537",
            "(-65536)", "0x7fffffff", "0X80000000", "(1 << 53)", "(1 << 53 | 1)", "63", "64",
            "(-64)", "9223372036854775807", "0x8000000000000000", "0xFFFFFFFFFFFFFFFFF", "007",
            "math.maxinteger", "math.mininteger",
        ],
    }

    /// Never NaN, so it can be a key.
    enum FloatLiteral in Lua {
        ;
        Plain(digits: Count) = [
            "<0>.0", "<0>.5", "(-<0>.0)", "(-<0>.25)", "<0>.", ".<0>", "<0>e2", "<0>E-3", "1e+<0>",
            "0x<0>p4", "0x.<0>", "0XA.<0>P-1",
        ],
        Edge() = [
            "0.0", "(-0.0)", "1e308", "1e999", "(-1e999)", "5e-324", "0x1p53", "0x1p63",
            "(-0x1p63)", "9223372036854775808", "1e15", "1e100", "128.0", "65536.0", "math.pi",
            "math.huge",
        ],
    }

    enum StrLiteral in Lua {
        Text(Quoted),
        Numeric(Numeral),
        ;
        #[generate(weight = 2)]
        Word(word: Word) = [
            "\"<0>\"", "'<0>'", "[[<0>]]", "[==[\n<0>]]\r\n]=]==]", "'<0> (a [b]) 12, Z_9'",
            "'<0> is too long a string to be interned by Lua'",
        ],
        Escaped(word: Word, first: Escape, second: Escape) = ["\"<0><1><2>\"", "'<1> <0><2>'"],
    }
}

forms! {
    Escape = [
        r"\n", r"\a\b\f", r"\r\t\v", r"\\", r#"\""#, r"\'", r"\000", r"\65 ", r"\0011", r"\255",
        r"\x41", r"\xfF", r"\xc0\x80", r"\x80", r"\u{0}", r"\u{e9}", r"\u{20AC}", r"\u{d800}",
        r"\u{10FFFF}", r"\u{7FFFFFFF}", "\\z \n\t", "\\\n", "\\\r\n",
    ];
    /// A string that arithmetic converts to a number (§3.4.3).
    Numeral = [
        "'1'", "'-7'", "' 0x1F '", "'+12'", "'2.5'", "'1e3'", "'0x.8p1'", "'-0.5'",
        "'9223372036854775808'", "'-9223372036854775808'",
    ];
    FieldName = ["x", "y", "n", "size", "_", "a_field_whose_name_is_too_long_to_be_interned"];
}

#[derive(Generate)]
pub(super) struct Quoted(Unicode);

impl Emit<Lua> for Quoted {
    fn emit(&self, w: &mut Writer<'_, Lua>) {
        // An unescaped `]` could end the long string of a chunk around it.
        let text = self.0.replace('\\', r"\\").replace('"', "\\\"").replace(']', r"\x5d");
        emit!(w, "\"", text, "\"");
    }
}

#[derive(Clone, Copy, Generate)]
pub(super) struct Count(#[generate(range = 0..=6)] u8);

impl Emit<Lua> for Count {
    fn emit(&self, w: &mut Writer<'_, Lua>) {
        self.0.emit(w);
    }
}

/// A place in a short string or list, from either end.
#[derive(Generate)]
pub(super) struct Position(#[generate(range = -4..=12)] i8);

impl Emit<Lua> for Position {
    fn emit(&self, w: &mut Writer<'_, Lua>) {
        if self.0 < 0 { emit!(w, "(", self.0, ")") } else { self.0.emit(w) }
    }
}

/// Declares the variables of each type, with the value that stands in while none is visible.
macro_rules! variables {
    ($($name:ident: $type:ident = $default:literal;)+) => {$(
        #[derive(Generate)]
        pub(super) struct $name(Use);

        impl Emit<Lua> for $name {
            fn emit(&self, w: &mut Writer<'_, Lua>) {
                variable(w, self.0, Type::$type, $default);
            }
        }
    )+};
}

variables! {
    IntVar: Int = "same(3)";
    NumberVar: Number = "same(1.5)";
    StrVar: Str = "_VERSION";
    BoolVar: Bool = "same(true)";
    ListVar: List = "{3, 1, 2}";
    TableVar: Table = "{1, x = 2}";
    ObjectVar: Object = "object(pause)";
    FunctionVar: Function = "pause";
    ThreadVar: Thread = "coroutine.create(pause)";
    FileVar: File = "scratch('12 0x1p4 -.5e1 a\\n\\nb')";
    AnyVar: Any = "same(nil)";
}

fn variable(w: &mut Writer<'_, Lua>, using: Use, wanted: Type, default: &str) {
    let fits = |kind| match kind {
        Kind::Variable(found) | Kind::Constant(found) => found == wanted || wanted == Type::Any,
        Kind::Label => false,
    };
    match w.names.name(using, |it| fits(it.kind)) {
        Some(name) => name.emit(w),
        None => w.put(default),
    }
}
