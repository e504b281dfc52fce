//! What matches one character.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::words;

#[derive(Clone, Copy, Generate)]
pub(super) struct Literal {
    #[generate(with = |source| *source.pick(CHARACTERS))]
    char: char,
    spelling: Spelling,
}

/// Common ones, metacharacters, and those with several cases or at an edge of an encoding.
const CHARACTERS: &[char] = &[
    'a',
    'a',
    'a',
    'b',
    'b',
    'c',
    'k',
    's',
    'z',
    'A',
    'Z',
    '0',
    '9',
    '_',
    ' ',
    '-',
    '.',
    '*',
    '(',
    '[',
    ']',
    '\\',
    '^',
    '#',
    '\0',
    '\t',
    '\n',
    '\r',
    '\x1b',
    '\x7f',
    'é',
    'ÿ',
    'µ',
    'Ā',
    'σ',
    'K',
    '\u{2028}',
    '中',
    '😀',
    '\u{10ffff}',
];

#[derive(Clone, Copy, Generate)]
enum Spelling {
    #[generate(weight = 3)]
    Itself,
    #[generate(weight = 0.3)]
    Hexadecimal,
    #[generate(weight = 0.2)]
    Octal,
    /// A control escape, or a code point's name.
    #[generate(weight = 0.2)]
    Symbolic,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Set {
    Any,
    #[generate(weight = 2)]
    Type(CharacterType),
    Property(#[generate(chance = 0.3)] bool, Property),
}

#[derive(Generate)]
pub(super) struct Class {
    #[generate(chance = 0.3)]
    negated: bool,
    #[generate(len = 1..=4)]
    items: Vec<Item>,
}

#[derive(Generate)]
enum Item {
    Literal(Literal),
    /// Its ends are put in order.
    #[generate(weight = 1.5)]
    Range([Literal; 2]),
    Set(Set),
    #[generate(weight = 0.7)]
    Posix(#[generate(chance = 0.2)] bool, PosixName),
    #[generate(lie, weight = 2)]
    Malformed(MalformedItem),
}

impl Literal {
    /// Without Unicode, a character is a byte.
    fn code(self, unicode: bool) -> u32 {
        u32::from(self.char) & if unicode { u32::MAX } else { 0xff }
    }

    pub fn write(self, out: &mut Output, unicode: bool) {
        let (char, code) = (self.char, self.code(unicode));
        match self.spelling {
            Spelling::Itself if char.is_ascii_punctuation() && char != '_' => {
                write!(out, "\\{char}")
            }
            Spelling::Itself if char.is_ascii_graphic() => write!(out, "{char}"),
            Spelling::Itself if unicode && char.is_alphabetic() => write!(out, "{char}"),
            Spelling::Itself | Spelling::Symbolic if code == 0x09 => out.put("\\t"),
            Spelling::Itself | Spelling::Symbolic if code == 0x0a => out.put("\\n"),
            Spelling::Itself if code == 0x0d => out.put("\\r"),
            Spelling::Itself if code == 0x1b => out.put("\\e"),
            Spelling::Symbolic if code < 0x1c => {
                write!(out, "\\c{}", char::from(code as u8 + 0x40))
            }
            Spelling::Symbolic if unicode => write!(out, "\\N{{U+{code:X}}}"),
            Spelling::Octal if code < 0o100 => write!(out, "\\{code:03o}"),
            Spelling::Octal => write!(out, "\\o{{{code:o}}}"),
            _ if code < 0x100 => write!(out, "\\x{code:02x}"),
            _ => write!(out, "\\x{{{code:X}}}"),
        }
    }
}

impl Set {
    pub fn write(self, out: &mut Output) {
        match self {
            Self::Any => out.put("."),
            Self::Type(letter) => write!(out, "\\{letter}"),
            Self::Property(negated, name) => {
                write!(out, "\\{}{name}", if negated { 'P' } else { 'p' })
            }
        }
    }
}

impl Class {
    pub fn write(&self, out: &mut Output, unicode: bool) {
        out.put(if self.negated { "[^" } else { "[" });
        for item in &self.items {
            match *item {
                Item::Literal(literal) => literal.write(out, unicode),
                Item::Range(mut ends) => {
                    ends.sort_by_key(|end| end.code(unicode));
                    ends[0].write(out, unicode);
                    out.put("-");
                    ends[1].write(out, unicode);
                }
                // These have no such meaning in a class, so the backspace takes their place.
                Item::Set(Set::Any | Set::Type(CharacterType("N"))) => out.put("\\b"),
                Item::Set(set) => set.write(out),
                Item::Posix(negated, name) => {
                    write!(out, "[:{}{name}:]", if negated { "^" } else { "" })
                }
                Item::Malformed(item) => out.put(item.0),
            }
        }
        out.put("]");
    }
}

words! {
    pub(super) CharacterType = "d D s S w W d s w h H v V N";
    pub(super) Property = "L N {L} {Lu} {Ll} {L&} {^Nd} {M} {P} {Zs} {Cc} {Any} {Xan} {Xsp} {Xps} {Xwd} {Xuc} {Latin}
        {Greek} {Han} {sc=Latin} {scx:Grek} {bc=L} {Alphabetic} {Emoji}";
    PosixName = "alpha digit alnum upper lower space blank punct graph print cntrl xdigit word ascii";
    MalformedItem = r"z-a \d-a a-\d a-[:digit:] [:nosuch:] [:alpha [.a.] \N \R \X \B \g1 \k \Q \E ]- - \8 \400 \x{100}";
}
