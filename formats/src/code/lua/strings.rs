//! The little languages of the string library: patterns, formats and packing (§6.4).

use quickfuzz_generate::Generate;

use super::Lua;
use super::scalars::{IntExpr, NumberExpr, StrExpr};
use super::values::{AnyExpr, Callback};
use crate::code::shared::{Emit, Writer, emit, forms, operations};
use crate::parts::Word;

/// §6.4.1. It is short, since matching backtracks.
#[derive(Generate)]
pub(super) struct Pattern {
    #[generate(chance = 0.15)]
    at_start: bool,
    #[generate(len = 1..=3)]
    items: Vec<PatternItem>,
    #[generate(chance = 0.15)]
    at_end: bool,
}

forms! {
    Class = [
        ".", ".", "%a", "%a", "%c", "%d", "%g", "%l", "%p", "%s", "%u", "%w", "%x", "%A", "%D",
        "%S", "%W", "a", "e", " ", "%.", "%%", r"\0", "é", "[a-m]", "[^%s]", "[%w_]", "[]a]",
        "[^]]", "[a-]", r"[%]\128-\255]", "[aeiou]",
    ];
    Quantifier = ["", "", "*", "+", "-", "?"];
    IntSpecifier = [
        "%d", "%i", "%5d", "%-8d", "%+.3d", "% 020d", "%u", "%o", "%#x", "%08X", "%c", "%-3c", "%q",
    ];
    FloatSpecifier = [
        "%f", "%.0f", "%99.99f", "%+e", "%#.3E", "%g", "%-12.4G", "%a", "%.2A", "%q", "%q", "%s",
    ];
    StrSpecifier = ["%s", "%q"];
    WordSpecifier = ["%10s", "%-10s", "%.3s", "%5.0s", "%%%s"];
    AnySpecifier = ["%s", "%p", "%20p"];
    /// An odd size cannot be aligned.
    NarrowOption = ["b", "h", "i", "i2", "!1i3", "!1i7"];
    UnsignedOption = ["B", "H", "I", "I1", "!1I5"];
    WideOption = ["j", "J", "l", "L", "T", "i8", "i16", "I16", "!1i9"];
    FloatOption = ["f", "d", "n"];
    StrOption = ["s", "s4", "s16"];
    WordOption = ["z", "s1", "c12", "c20"];
    Layout = ["<", ">", "=", "!", "!4", "!16", " ", "x", "Xi4", "Xd"];
}

operations! {
    enum PatternItem in Lua {
        ;
        #[generate(weight = 3)]
        Single(class: Class, quantifier: Quantifier) = ["<0><1>"],
        #[generate(weight = 2)]
        Capture(class: Class, quantifier: Quantifier) = [
            "(<0><1>)", "(<0><1>)%1", "(.)((<0>)<0><1>)",
        ],
        Special() = ["()", "%b()", "%b[]", "%baa", "%f[%w]", "%f[%W]", r"%f[^\0]", "$a", "%z?"],
        #[generate(lie, weight = 0.3)]
        Malformed() = ["(", ")", "%", "[a", "[^", "[%", "%b", "%ba", "%fa", "%0", "%9", "(%1)"],
    }

    enum Replacement in Lua {
        Function(Callback),
        ;
        Text() = [
            "''", "'x'", "'%0%0'", "'<%1>'", "'%%'", "7", "{a = 'A', e = false, 1, 2}",
            "string.upper",
        ],
    }
}

impl Emit<Lua> for Pattern {
    fn emit(&self, w: &mut Writer<'_, Lua>) {
        emit!(w, "'", self.at_start.then_some("^"));
        w.join(&self.items, "");
        emit!(w, self.at_end.then_some("$"), "'");
    }
}

/// A piece of a format string, and the argument that it takes.
trait Directive {
    fn specifier(&self) -> &str;

    /// Writes the argument behind a comma, if there is one.
    fn argument(&self, w: &mut Writer<'_, Lua>);
}

fn format_string(directives: &[impl Directive]) -> String {
    format!("'{}'", directives.iter().map(Directive::specifier).collect::<String>())
}

fn call(w: &mut Writer<'_, Lua>, function: &str, directives: &[impl Directive]) {
    emit!(w, function, "(", format_string(directives));
    directives.iter().for_each(|directive| directive.argument(w));
    w.put(")");
}

/// A call of `string.format`.
#[derive(Generate)]
pub(super) struct Formatted(#[generate(len = 1..=3)] Vec<Conversion>);

#[derive(Generate)]
enum Conversion {
    Int(IntSpecifier, IntExpr),
    Float(FloatSpecifier, NumberExpr),
    Str(StrSpecifier, StrExpr),
    /// A string that is padded may not hold a zero.
    Word(WordSpecifier, Word),
    Any(AnySpecifier, AnyExpr),
}

impl Directive for Conversion {
    fn specifier(&self) -> &str {
        match self {
            Self::Int(specifier, _) => specifier,
            Self::Float(specifier, _) => specifier,
            Self::Str(specifier, _) => specifier,
            Self::Word(specifier, _) => specifier,
            Self::Any(specifier, _) => specifier,
        }
    }

    fn argument(&self, w: &mut Writer<'_, Lua>) {
        match self {
            Self::Int(_, value) => emit!(w, ", ", value),
            Self::Float(_, value) => emit!(w, ", ", value),
            Self::Str(_, value) => emit!(w, ", ", value),
            Self::Word(_, word) => emit!(w, ", '", word, "'"),
            Self::Any(_, value) => emit!(w, ", ", value),
        }
    }
}

impl Emit<Lua> for Formatted {
    fn emit(&self, w: &mut Writer<'_, Lua>) {
        call(w, "string.format", &self.0);
    }
}

/// A call of `string.pack` (§6.4.2).
#[derive(Generate)]
pub(super) struct Packed(#[generate(len = 1..=4)] Vec<PackItem>);

/// A call of `string.unpack`, on what the same format has packed.
#[derive(Generate)]
pub(super) struct Unpacked(Packed);

#[derive(Generate)]
enum PackItem {
    Narrow(NarrowOption, i8),
    Unsigned(UnsignedOption, u8),
    Wide(WideOption, IntExpr),
    Float(FloatOption, NumberExpr),
    Str(StrOption, StrExpr),
    Word(WordOption, Word),
    #[generate(weight = 2)]
    Layout(Layout),
}

impl Directive for PackItem {
    fn specifier(&self) -> &str {
        match self {
            Self::Narrow(option, _) => option,
            Self::Unsigned(option, _) => option,
            Self::Wide(option, _) => option,
            Self::Float(option, _) => option,
            Self::Str(option, _) => option,
            Self::Word(option, _) => option,
            Self::Layout(option) => option,
        }
    }

    fn argument(&self, w: &mut Writer<'_, Lua>) {
        match self {
            Self::Narrow(_, value) => emit!(w, ", ", value),
            Self::Unsigned(_, value) => emit!(w, ", ", value),
            Self::Wide(_, value) => emit!(w, ", ", value),
            Self::Float(_, value) => emit!(w, ", ", value),
            Self::Str(_, value) => emit!(w, ", ", value),
            Self::Word(_, word) => emit!(w, ", '", word, "'"),
            Self::Layout(_) => {}
        }
    }
}

impl Emit<Lua> for Packed {
    fn emit(&self, w: &mut Writer<'_, Lua>) {
        call(w, "string.pack", &self.0);
    }
}

impl Emit<Lua> for Unpacked {
    fn emit(&self, w: &mut Writer<'_, Lua>) {
        emit!(w, "string.unpack(", format_string(&self.0.0), ", ", self.0, ")");
    }
}
