//! Type 1 font programs. Chapters are those of Adobe Type 1 Font Format, version 1.1.

use quickfuzz_generate::Generate;

use super::{Dialect, Dict, Flaws, Object, Printer, Style, array, dict, hex};
use crate::Output;
use crate::parts::{Boundary, Claim};

const CHARSTRING_KEY: u16 = 4330;
const EEXEC_KEY: u16 = 55665;

/// The subroutines of flex and of hint replacement (chapter 8), a set of hints, a side of a
/// glyph, and one that calls itself.
const SUBROUTINES: [&[Code]; 7] = {
    use Code::{Escape, Number as N, Operator};
    const OTHER: Code = Escape(16);
    const POP: Code = Escape(17);
    [
        &[N(3), N(0), OTHER, POP, POP, Escape(33)],
        &[N(0), N(1), OTHER],
        &[N(0), N(2), OTHER],
        &[],
        &[N(0), N(40), Operator(1)],
        &[N(90), N(60), Operator(5)],
        &[N(6), CALL],
    ]
};
const CALL: Code = Code::Operator(10);

#[derive(Clone, Copy)]
enum Code {
    Number(i32),
    Operator(u8),
    Escape(u8),
}

#[derive(Generate)]
pub(crate) struct Type1 {
    /// The first is `.notdef`, and the rest are named from `a` on.
    #[generate(len = 2..=4)]
    glyphs: Vec<Outline>,
    /// An `e` is made of two `a`s by `seac`.
    has_composite: bool,
    #[generate(with = |source| *source.pick(&[4, 4, 0, 1]))]
    padding: usize,
    force_bold: bool,
    is_hexadecimal: bool,
    charstring_length: Claim,
    flaws: Flaws,
}

#[derive(Generate)]
struct Outline {
    #[generate(range = 300..=1200)]
    width: i32,
    has_vertical_metrics: bool,
    #[generate(mean = 3)]
    strokes: Vec<Stroke>,
    #[generate(lie)]
    lacks_end: bool,
}

/// Chapter 6.
#[derive(Generate)]
enum Stroke {
    /// A stem, move, line or curve: its operator and its number of operands.
    #[generate(weight = 5)]
    Plain(
        #[generate(with = |source| *source.pick(PLAIN))] (u8, usize),
        #[generate(range = -200..=300)] [i32; 6],
    ),
    TripleStem {
        is_vertical: bool,
    },
    DotSection,
    /// A line whose length is the quotient of a long number.
    Quotient(#[generate(range = 40_000..=90_000)] i32),
    Subroutine,
    Flex,
    HintReplacement,
    #[generate(lie)]
    Recursion,
    #[generate(lie, weight = 3)]
    Stray {
        #[generate(len = 0..=4)]
        operands: Vec<Boundary>,
        #[generate(range = 0..=33)]
        operator: u8,
        is_escaped: bool,
    },
    #[generate(lie)]
    Overflow(#[generate(range = 24..=600)] usize),
}

const PLAIN: &[(u8, usize)] =
    &[(1, 2), (3, 2), (4, 1), (5, 2), (6, 1), (7, 1), (8, 6), (21, 2), (22, 1), (30, 4), (31, 4)];

fn command(operands: &[i32], operator: Code) -> Vec<Code> {
    operands.iter().map(|&it| Code::Number(it)).chain([operator]).collect()
}

impl Outline {
    fn codes(&self) -> Vec<Code> {
        let mut codes = if self.has_vertical_metrics {
            command(&[20, 0, self.width, 0], Code::Escape(7))
        } else {
            command(&[20, self.width], Code::Operator(13))
        };
        // Two sides of a triangle, so that no glyph is blank.
        codes.extend(command(&[0, 0], Code::Operator(21)));
        codes.extend(command(&[self.width / 2], Code::Operator(6)));
        codes.extend(command(&[-100, 600], Code::Operator(5)));
        codes.extend(self.strokes.iter().flat_map(Stroke::codes));
        codes.push(Code::Operator(9));
        codes.extend((!self.lacks_end).then_some(Code::Operator(14)));
        codes
    }
}

impl Stroke {
    fn codes(&self) -> Vec<Code> {
        use Code::{Escape, Operator};
        match self {
            Self::Plain((operator, count), operands) => {
                command(&operands[..*count], Operator(*operator))
            }
            Self::TripleStem { is_vertical } => {
                command(&[0, 40, 200, 40, 400, 40], Escape(2 - u8::from(*is_vertical)))
            }
            Self::DotSection => vec![Escape(0)],
            Self::Quotient(long) => {
                [command(&[*long, 300], Escape(12)), vec![Operator(6)]].concat()
            }
            Self::Subroutine => command(&[5], CALL),
            Self::Flex => {
                let moves = [[-60, 0], [40, 0], [-20, 5], [-20, 0], [-20, 0], [-20, -5], [-20, 0]];
                let point =
                    |it: &[i32; 2]| [command(it, Operator(21)), command(&[2], CALL)].concat();
                let points = moves.iter().flat_map(point).collect();
                [command(&[1], CALL), points, command(&[50, 100, 600, 0], CALL)].concat()
            }
            Self::HintReplacement => {
                [command(&[4, 1, 3], Escape(16)), vec![Escape(17), CALL]].concat()
            }
            Self::Recursion => command(&[6], CALL),
            Self::Stray { operands, operator, is_escaped } => {
                let operands: Vec<_> = operands.iter().map(|it| it.value(32) as i32).collect();
                command(
                    &operands,
                    if *is_escaped { Escape(*operator) } else { Operator(*operator) },
                )
            }
            Self::Overflow(count) => command(&vec![1; *count], Operator(5)),
        }
    }
}

impl Code {
    fn encode(self, bytes: &mut Vec<u8>) {
        match self {
            Self::Number(number @ -107..=107) => bytes.push((number + 139) as u8),
            Self::Number(number @ -1131..=1131) => {
                let base = if number > 0 { 247 << 8 } else { 251 << 8 };
                bytes.extend((base + number.unsigned_abs() as u16 - 108).to_be_bytes());
            }
            Self::Number(number) => bytes.extend([255].into_iter().chain(number.to_be_bytes())),
            Self::Operator(operator) => bytes.push(operator),
            Self::Escape(operator) => bytes.extend([12, operator]),
        }
    }
}

/// Chapter 7.
fn encrypted(plain: &[u8], mut key: u16) -> Vec<u8> {
    let encrypt = |byte: &u8| {
        let cipher = byte ^ (key >> 8) as u8;
        key = key.wrapping_add(cipher.into()).wrapping_mul(52845).wrapping_add(22719);
        cipher
    };
    plain.iter().map(encrypt).collect()
}

impl Type1 {
    fn charstring(&self, codes: &[Code]) -> Vec<u8> {
        let mut bytes = vec![0; self.padding];
        codes.iter().for_each(|code| code.encode(&mut bytes));
        encrypted(&bytes, CHARSTRING_KEY)
    }

    fn subroutines(&self) -> [Vec<u8>; 7] {
        SUBROUTINES.map(|codes| self.charstring(&[codes, &[Code::Operator(11)]].concat()))
    }

    fn charstrings(&self) -> Vec<(&'static str, Vec<u8>)> {
        let outlines = self.glyphs.iter().map(|glyph| self.charstring(&glyph.codes()));
        let mut named: Vec<_> = [".notdef", "a", "b", "c"].into_iter().zip(outlines).collect();
        if self.has_composite {
            let metrics = command(&[20, 600], Code::Operator(13));
            let parts = command(&[20, 50, 200, b'a'.into(), b'a'.into()], Code::Escape(6));
            named.push(("e", self.charstring(&[metrics, parts].concat())));
        }
        named
    }

    /// The entries of the private dictionary (chapter 5), but for its subroutines.
    fn private(&self) -> Dict {
        let entries = dict! {
            BlueValues: [-15, 0, 590, 605],
            OtherBlues: [-210, -200],
            BlueScale: Object::Thousandths(40),
            StdHW: [40],
            StemSnapV: [40, 60],
            ForceBold: self.force_bold,
            MinFeature: [16, 16],
            password: 5839,
            lenIV: self.padding,
        };
        self.flaws.on(entries).into_dict()
    }

    fn public() -> Dict {
        let scale = Object::Thousandths(1);
        dict! {
            FontName: "Generated",
            FontType: 1,
            PaintType: 0,
            FontMatrix: array![scale.clone(), 0, 0, scale, 0, 0],
            FontBBox: [0, -300, 1200, 1000],
            Encoding: Object::token("StandardEncoding"),
        }
    }

    /// The font as one PostScript dictionary, for `definefont`.
    pub fn dictionary(&self) -> Dict {
        let named = |(name, bytes): (&'static str, _)| (name.into(), Object::String(bytes));
        Self::public().and(dict! {
            Private: self.private().and(dict! { Subrs: self.subroutines().map(Object::String) }),
            CharStrings: Dict(self.charstrings().into_iter().map(named).collect()),
        })
    }

    /// The clear, encrypted and closing parts of a font file (chapter 2).
    pub fn file(&self, out: &Output) -> [Vec<u8>; 3] {
        let clear = out.nested(|out| {
            out.put("%!PS-AdobeFont-1.0: Generated 001.000\n12 dict begin\n");
            definitions(out, &Self::public());
            out.put("currentdict end\ncurrentfile eexec\n");
        });
        let private = encrypted(&out.nested(|out| self.private_part(out)), EEXEC_KEY);
        let closing = format!("\n{}cleartomark\n", format!("{:064}\n", 0).repeat(8));
        [clear, if self.is_hexadecimal { hex(&private) } else { private }, closing.into_bytes()]
    }

    fn private_part(&self, out: &mut Output) {
        let binary = |out: &mut Output, bytes: &[u8]| {
            write!(out, " {} RD ", self.charstring_length.u32(bytes.len()));
            out.put(bytes);
        };
        out.put("\0\0\0\0dup /Private 16 dict dup begin\n");
        out.put("/RD {string currentfile exch readstring pop} executeonly def\n");
        out.put("/ND {noaccess def} executeonly def\n/NP {noaccess put} executeonly def\n");
        definitions(out, &self.private());
        writeln!(out, "/Subrs {} array", SUBROUTINES.len());
        for (index, bytes) in self.subroutines().iter().enumerate() {
            write!(out, "dup {index}");
            binary(out, bytes);
            out.put(" NP\n");
        }
        let charstrings = self.charstrings();
        writeln!(out, "ND\n2 index /CharStrings {} dict dup begin", charstrings.len());
        for (name, bytes) in &charstrings {
            write!(out, "/{name}");
            binary(out, bytes);
            out.put(" ND\n");
        }
        out.put("end end readonly put noaccess put\n");
        out.put("dup /FontName get exch definefont pop mark currentfile closefile\n");
    }
}

fn definitions(out: &mut Output, dict: &Dict) {
    let printer = Printer::new(Dialect::PostScript, Style::PLAIN);
    for (key, value) in &dict.0 {
        write!(out, "/{key}");
        printer.object(out, value);
        out.put(" def\n");
    }
}
