//! Statements, variables and procedures (PLRM §3).

use quickfuzz_generate::Generate;

use super::comments::Wrapping;
use super::graphics::Graphic;
use super::values::{Array, Condition, Integer, IntegerName, Real, Text, Value};
use crate::Output;
use crate::document::excess::Depth;
use crate::document::imaging::{Dialect, Object, Printer, Style, Wrong};
use crate::parts::{Blob, Part, Times, Word, words};

/// The variables, and the procedures. Each procedure may call those before it.
#[derive(Generate)]
pub(super) struct Prologue {
    #[generate(len = 0..=2)]
    procedures: Vec<Procedure>,
    #[generate(chance = 0.2)]
    packs_arrays: bool,
}

/// It takes an integer, which is `i` in a dictionary of its own.
#[derive(Generate)]
struct Procedure {
    body: Block,
    is_bound: bool,
}

#[derive(Generate)]
pub(super) struct Block(#[generate(mean = 1.5)] pub Vec<Statement>);

#[derive(Generate)]
pub(super) enum Statement {
    #[generate(weight = 16)]
    Draw(Graphic),
    #[generate(weight = 3)]
    Assign(Assignment),
    Put(Change),
    Discard(Value),
    /// Three values go through some operators that leave none.
    Shuffle([Value; 3], Shuffling),
    Call(u8, Integer),
    If(Condition, Block, Option<Block>),
    #[generate(weight = 2)]
    Loop(Loop, Block),
    #[generate(weight = 2)]
    Scoped(Scope, Block),
    /// An error, which `stopped` catches.
    Caught(Block, Failure),
    Commented(Wrapping, Block),
    #[generate(lie, weight = 6)]
    Stray {
        #[generate(len = 0..=5)]
        operands: Vec<Operand>,
        operator: AnyOperator,
        is_caught: bool,
    },
    #[generate(lie)]
    Uncaught(Failure),
    /// A binary token (§3.14) of any kind.
    #[generate(lie)]
    BinaryToken(#[generate(range = 128..=159)] u8, Blob),
    #[generate(lie)]
    Exhaustion(Exhaustion),
    #[generate(extreme)]
    Nested(#[generate(with = |source| *source.pick(NESTINGS))] [&'static str; 2], Times),
    #[generate(extreme, weight = 0.5)]
    NestedProcedures(Depth),
    #[generate(lie, weight = 0.5)]
    Unclosed(Opening, Depth),
}

const NESTINGS: &[[&str; 2]] = &[
    ["{", "}exec"],
    ["[", "]"],
    ["gsave ", " grestore"],
    ["1 dict begin ", " end"],
    ["true{", "}if"],
    ["{", "}bind"],
    ["clipsave ", " cliprestore"],
];

#[derive(Generate)]
pub(super) enum Operand {
    #[generate(weight = 2)]
    Value(Value),
    Wrong(Wrong),
}

#[derive(Generate)]
pub(super) enum Assignment {
    Integer(IntegerName, Integer),
    Real(Real),
    Text(Text),
    Array(Array),
    Condition(Condition),
}

#[derive(Generate)]
pub(super) enum Change {
    Character(Integer),
    Element(Integer),
    Entry(Word, Value),
    Undefine(Word),
    Resource(Word, Value),
}

#[derive(Generate)]
pub(super) enum Loop {
    Repeat(#[generate(range = 0..=3)] u8),
    /// The first value, the step and the number of further turns.
    For(
        u8,
        #[generate(with = |source| *source.pick(&[1, -1, 20]))] i32,
        #[generate(range = 0..=2)] i32,
    ),
    /// Over the first elements only, so that nested loops stay short.
    Elements(Array),
    Characters(Text),
    Entries,
    UntilExit,
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Scope(*source.pick(SCOPES)))]
pub(super) struct Scope([&'static str; 2]);

const SCOPES: &[[&str; 2]] = &[
    ["gsave", "grestore"],
    ["save", "restore"],
    ["4 dict begin /i 7 def", "end"],
    ["{", "} exec"],
    ["{", "} bind stopped pop"],
    ["matrix currentmatrix", "setmatrix"],
    ["gstate", "setgstate"],
    ["clipsave", "cliprestore"],
];

words! {
    pub(crate) Opening = ["{", "[", "<<", "(", "gsave ", "save ", "1 dict begin ", "clipsave "];
    pub(crate) Shuffling = [
        "3 1 roll pop pop pop", "3 copy 6 -2 roll 6 {pop} repeat",
        "exch 2 index 4 array astore pop", "3 packedarray aload 4 {pop} repeat",
        "mark 4 1 roll counttomark pop cleartomark", "eq exch type ne pop",
        "count pop xcheck 3 1 roll cvlit gcheck pop pop pop",
        "<< /a 3 -1 roll /b 5 -1 roll >> {pop pop} forall pop", "0 exch defineuserobject pop pop",
    ];
    pub(crate) Failure = [
        "1 0 idiv", "(a) 1 add", "[1] 1 get", "-1 array", "unknown", "stop", "-1 sqrt",
        "newpath 1 1 lineto", "(a) readonly 0 0 put", "{1} noaccess exec",
        "[0 0 0 0 0 0] matrix invertmatrix", "(\\() cvx exec", "/Unknown /Encoding findresource",
        "1e38 1e38 mul cvi", "1 dict /a get", "save 1 array exch restore",
    ];
    /// Each fills a stack, or asks for too much memory, and so ends in an error.
    pub(crate) Exhaustion = [
        "/f {f 1} def f", "/f {1 dict begin f 1} def f", "1 20 {count copy} repeat",
        "2147483647 string", "2147483647 array", "2147483647 dict",
        "/f [0] cvx def /f load 0 /f load put /f load bind",
        "[/Indexed 0 0 (a)] dup dup 1 exch put setcolorspace",
    ];
    pub(crate) AnyOperator = [
        "add", "aload", "anchorsearch", "arc", "arct", "array", "ashow", "astore", "atan", "begin",
        "bitshift", "charpath", "cleartomark", "colorimage", "concat", "copy", "curveto", "cvi",
        "cvn", "cvr", "cvrs", "cvs", "def", "definefont", "dict", "dictstack", "end", "exec",
        "execform", "execstack", "exit", "exp", "get", "getinterval", "glyphshow", "grestoreall",
        "idiv", "image", "imagemask", "index", "infill", "itransform", "kshow", "lineto",
        "makefont", "makepattern", "mod", "packedarray", "pop", "put", "putinterval", "rectfill",
        "rectstroke", "restore", "roll", "rotate", "scale", "scalefont", "search", "setbbox",
        "setcachedevice", "setcolor", "setcolorspace", "setdash", "setflat", "setfont",
        "sethalftone", "setlinewidth", "setmatrix", "setmiterlimit", "setscreen", "settransfer",
        "shfill", "show", "string", "token", "translate", "uappend", "ufill", "ustroke",
        "widthshow", "xyshow", "]", ">>",
    ];
}

/// A program in the making.
pub(super) struct Code<'a> {
    pub out: &'a mut Output,
    pub printer: Printer<'static>,
    /// How many procedures may be called.
    pub procedures: usize,
}

/// What can be written as code.
pub(super) trait Emit {
    fn emit(&self, code: &mut Code<'_>);
}

impl Emit for &str {
    fn emit(&self, code: &mut Code<'_>) {
        code.put(self);
    }
}

impl Emit for Object {
    fn emit(&self, code: &mut Code<'_>) {
        code.printer.object(code.out, self);
    }
}

impl<T: Emit> Emit for Box<T> {
    fn emit(&self, code: &mut Code<'_>) {
        T::emit(self, code);
    }
}

impl Emit for Block {
    fn emit(&self, code: &mut Code<'_>) {
        code.statements(&self.0);
    }
}

impl<'a> Code<'a> {
    pub fn new(out: &'a mut Output, style: Style) -> Self {
        Self { out, printer: Printer::new(Dialect::PostScript, style), procedures: 0 }
    }

    pub fn put(&mut self, tokens: &str) {
        self.printer.token(self.out, tokens);
    }

    pub fn all(&mut self, parts: &[&dyn Emit]) {
        parts.iter().for_each(|part| part.emit(self));
    }

    /// The operands are the elements of an array, or any other object alone.
    pub fn apply(&mut self, operands: impl Into<Object>, operators: &str) {
        operands.into().into_items().iter().for_each(|operand| operand.emit(self));
        self.put(operators);
    }

    /// The code that `write` makes, apart from the program.
    pub fn apart(&self, write: impl FnOnce(&mut Code<'_>)) -> Vec<u8> {
        self.out.nested(|out| write(&mut Code { out, ..*self }))
    }

    /// A procedure, as an object.
    pub fn procedure(&self, write: impl FnOnce(&mut Code<'_>)) -> Object {
        Object::Token([&b"{"[..], &self.apart(write), b"}"].concat())
    }

    pub fn end_line(&mut self) {
        if !matches!(self.out.last(), None | Some(b'\n' | b'\r')) {
            self.out.put(self.printer.style.line_end);
        }
    }

    pub fn comment(&mut self, line: &str) {
        self.comment_as(Part::Once, line);
    }

    pub fn comment_as(&mut self, part: Part, line: &str) {
        self.end_line();
        part.write(self.out, |out| write!(out, "{line}{}", self.printer.style.line_end));
    }

    pub fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.end_line();
            statement.emit(self);
            self.end_line();
        }
    }
}

impl Prologue {
    pub fn procedure_count(&self) -> usize {
        self.procedures.len()
    }

    pub fn write(&self, code: &mut Code<'_>) {
        code.put("/i 3 def /j 40 def /k 100 def /x 0.5 def /ok true def\n");
        code.put("/s (text) def /a [10 80 150] def /d << /a 1 >> def /Helvetica 24 selectfont\n");
        code.apply(self.packs_arrays, "setpacking\n");
        for (position, Procedure { body, is_bound }) in self.procedures.iter().enumerate() {
            code.procedures = position;
            code.apply(Object::name(format!("p{position}")), "{ 1 dict begin /i exch def");
            code.all(&[body, if *is_bound { &"end } bind def" } else { &"end } def" }]);
            code.end_line();
        }
        code.put("false setpacking");
    }
}

impl Emit for Statement {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Draw(graphic) => graphic.emit(code),
            Self::Assign(assignment) => assignment.emit(code),
            Self::Put(change) => change.emit(code),
            Self::Discard(value) => code.all(&[value, &"pop"]),
            Self::Shuffle([a, b, c], shuffling) => code.all(&[a, b, c, &shuffling.0]),
            Self::Call(index, argument) => match usize::from(*index).checked_rem(code.procedures) {
                Some(position) => code.all(&[argument, &format!("p{position}").as_str()]),
                None => code.all(&[argument, &"pop"]),
            },
            Self::If(condition, then, None) => code.all(&[condition, &"{", then, &"} if"]),
            Self::If(condition, then, Some(otherwise)) => {
                code.all(&[condition, &"{", then, &"} {", otherwise, &"} ifelse"]);
            }
            Self::Loop(kind, body) => kind.around(code, body),
            Self::Scoped(Scope([begin, end]), body) => code.all(&[begin, body, end]),
            Self::Caught(body, failure) => {
                let recover = "} stopped {$error /newerror false put} if cleartomark";
                code.all(&[&"mark {", body, &failure.0, &recover]);
            }
            Self::Commented(wrapping, body) => wrapping.around(code, |code| body.emit(code)),
            Self::Stray { operands, operator, is_caught } => {
                code.put(if *is_caught { "mark {" } else { "" });
                operands.iter().for_each(|operand| match operand {
                    Operand::Value(value) => value.emit(code),
                    Operand::Wrong(wrong) => Object::from(*wrong).emit(code),
                });
                code.all(&[&operator.0, if *is_caught { &"} stopped cleartomark" } else { &"" }]);
            }
            Self::Uncaught(Failure(text)) | Self::Exhaustion(Exhaustion(text)) => code.put(text),
            Self::BinaryToken(kind, rest) => {
                Object::Token([vec![*kind], rest.bytes()].concat()).emit(code)
            }
            Self::Nested(texts, times) => code.apply(Object::Repeated(*texts, *times), "pop"),
            Self::NestedProcedures(depth) => {
                code.apply(Object::Repeated(["{", "}"], depth.times()), "bind pop")
            }
            Self::Unclosed(opening, depth) => {
                Object::Repeated([opening.0, ""], depth.times()).emit(code)
            }
        }
    }
}

impl Emit for Assignment {
    fn emit(&self, code: &mut Code<'_>) {
        let (name, value): (_, &dyn Emit) = match self {
            Self::Integer(name, value) => (name.0, value),
            Self::Real(value) => ("x", value),
            Self::Text(value) => ("s", value),
            Self::Array(value) => ("a", value),
            Self::Condition(value) => ("ok", value),
        };
        // A value that a loop feeds back into itself must not grow without end.
        let bound = match self {
            Self::Integer(..) => "1000 mod",
            Self::Real(_) => "dup abs 1000 gt {pop 1.0} if",
            Self::Text(_) | Self::Array(_) => "dup length 40 gt {0 40 getinterval} if",
            Self::Condition(_) => "",
        };
        code.all(&[&Object::from(name), value, &bound, &"store"]);
    }
}

impl Emit for Change {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Character(value) => code.all(&[&"s 0", value, &"255 and put"]),
            Self::Element(value) => code.all(&[&"a dup length 1 sub", value, &"1000 mod put"]),
            Self::Entry(key, value) => code.all(&[&"d", &Object::name(key), value, &"put"]),
            Self::Undefine(key) => code.all(&[&"d", &Object::name(key), &"undef"]),
            Self::Resource(key, value) => {
                let key = Object::name(key);
                code.all(&[&key, &"<< /Value", value, &">> /ProcSet defineresource pop"]);
                code.all(&[&key, &"/ProcSet 2 copy findresource pop undefineresource"]);
            }
        }
    }
}

impl Loop {
    fn around(&self, code: &mut Code<'_>, body: &Block) {
        const EACH: &str = "dup length 3 gt {0 3 getinterval} if { /j exch store";

        match self {
            Self::Repeat(times) => code.all(&[&Object::from(*times), &"{", body, &"} repeat"]),
            Self::For(first, step, turns) => {
                let first = i32::from(*first);
                code.apply([first, *step, first + step * turns], "{ /j exch store");
                code.all(&[body, &"} for"]);
            }
            Self::Elements(array) => code.all(&[array, &EACH, body, &"} forall"]),
            Self::Characters(text) => code.all(&[text, &EACH, body, &"} forall"]),
            Self::Entries => code.all(&[&"<< /a i /b k >> { /j exch store pop", body, &"} forall"]),
            Self::UntilExit => code.all(&[&"{", body, &"exit } loop"]),
        }
    }
}
