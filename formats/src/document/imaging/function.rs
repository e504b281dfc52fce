//! Functions (§7.10). Each takes as many inputs and gives as many outputs as its user needs.

use quickfuzz_generate::Generate;

use super::{Dialect, Dict, Filters, Flaws, Object, Tint, Unit, dict};
use crate::Output;
use crate::parts::{Fill, Times, words};

#[derive(Generate)]
pub(crate) struct Function {
    kind: FunctionKind,
    flaws: Flaws,
}

#[derive(Generate)]
enum FunctionKind {
    Sampled(Samples),
    #[generate(weight = 3)]
    Exponential {
        ends: [Tint; 2],
        #[generate(with = |source| *source.pick(&[1000, 1000, 0, 500, 2200]))]
        exponent: i64,
    },
    #[generate(weight = 0.5)]
    Stitching(#[generate(len = 1..=2)] Vec<Function>),
    Calculator(Formula, Filters),
}

#[derive(Clone, Copy, Generate)]
struct Samples {
    #[generate(range = 2..=4)]
    size: usize,
    #[generate(with = |source| *source.pick(&[8, 1, 2, 4, 12, 16, 24, 32]))]
    bits: usize,
    is_cubic: bool,
    is_reversed: bool,
    values: Fill,
    filters: Filters,
}

/// The body of a calculator function (§7.10.5), which is PostScript as well. Each output starts as
/// one of the inputs, and goes through the steps.
#[derive(Generate)]
pub(crate) struct Formula(#[generate(mean = 3)] Vec<Step>);

/// Each replaces the number on top of the stack.
#[derive(Generate)]
enum Step {
    Unary(Unary),
    Binary(Unit, Binary),
    Choice(Unit, Comparison, Unary, Option<Unary>),
    #[generate(lie, weight = 2)]
    Unbalanced(Unbalanced),
    #[generate(extreme, weight = 0.3)]
    Nested(Times),
}

words! {
    pub(crate) Unary = [
        "neg 1 add", "abs", "abs sqrt", "360 mul sin", "360 mul cos", "abs 1 add ln",
        "abs 1 add log", "ceiling", "floor", "round", "truncate", "cvi cvr", "dup mul sin",
        "sin 99 mul cvi 7 mod", "sin 9 mul cvi 2 idiv", "sin 9 mul cvi 1 bitshift",
        "sin 9 mul cvi -1 bitshift", "cvi 5 and", "cvi 1 or", "cvi 1 xor", "cvi not", "1 copy add",
        "0 index exch pop", "1 2 3 1 roll pop pop", "1 2 3 -1 roll 3 1 roll pop pop",
        "cvi 1 add 2 mul 1 sub neg abs",
    ];
    pub(crate) Binary = [
        "add", "sub", "mul", "1 add div", "1 add atan 360 div", "exch abs exch 1 add exp",
        "exch sub",
    ];
    pub(crate) Comparison = [
        "lt", "le", "gt", "ge", "eq", "ne", "lt not", "gt true and", "lt false or", "ge true xor",
        "lt true eq", "cvi exch cvi lt", "cvi exch cvi ge", "cvi exch cvi eq", "cvi exch cvi ne",
    ];
    pub(crate) Unbalanced = [
        "pop pop", "0 div", "0 idiv", "0 mod", "-1 sqrt", "0 ln", "200 copy", "-1 copy", "99 index",
        "-1 index", "99 1 roll", "0 0 roll", "2147483647 bitshift", "-2147483648 -1 idiv", "if",
        "{ } ifelse", "{", "}", "true", "unknown",
        "dup 2 copy 4 copy 8 copy 16 copy 32 copy 64 copy", "0 0 atan",
    ];
}

impl Function {
    pub fn object(&self, inputs: usize, outputs: usize, dialect: Dialect) -> Object {
        let domain = dict! { Domain: Object::unit_ranges(inputs) };
        let range = dict! { Range: Object::unit_ranges(outputs) };
        let calculator = |formula: &Formula, filters| {
            let dict = dict! { FunctionType: 4 }.and(domain.clone()).and(range.clone());
            let code = formula.procedure(inputs, outputs).into_bytes();
            match dialect {
                Dialect::Pdf => dict.stream(code, filters).into(),
                Dialect::PostScript => dict.and(dict! { Function: Object::Token(code) }).into(),
            }
        };
        let function: Object = match &self.kind {
            FunctionKind::Sampled(samples) => samples.object(domain.and(range), inputs, outputs),
            FunctionKind::Calculator(formula, filters) => calculator(formula, *filters),
            // The other two kinds take only one input.
            _ if inputs > 1 => calculator(&Formula(Vec::new()), Filters::NONE),
            FunctionKind::Exponential { ends, exponent } => {
                let [from, to] = ends.map(|end| end.components(outputs));
                let exponent = Object::Thousandths(*exponent);
                domain.and(dict! { FunctionType: 2, C0: from, C1: to, N: exponent }).into()
            }
            FunctionKind::Stitching(parts) => {
                let bound = |at: usize| Unit((1000 * at / parts.len()) as i64);
                let stitches = dict! {
                    FunctionType: 3,
                    Functions: Object::list(parts.iter().map(|it| it.object(1, outputs, dialect))),
                    Bounds: Object::list((1..parts.len()).map(bound)),
                    Encode: Object::unit_ranges(parts.len()),
                };
                domain.and(stitches).into()
            }
        };
        self.flaws.on(function).indirect()
    }
}

impl Samples {
    fn object(self, common: Dict, inputs: usize, outputs: usize) -> Object {
        let len = (self.size.pow(inputs as u32) * outputs * self.bits).div_ceil(8);
        let dict = dict! {
            FunctionType: 0,
            Size: Object::list(vec![self.size; inputs]),
            BitsPerSample: self.bits,
            Order: self.is_cubic.then_some(3),
            Encode: self.is_reversed.then(|| Object::list([self.size - 1, 0].repeat(inputs))),
            Decode: self.is_reversed.then(|| Object::list([1, 0].repeat(outputs))),
        };
        common.and(dict).stream(self.values.bytes(len), self.filters).into()
    }
}

impl Formula {
    /// Its outputs are from 0 to 1.
    pub fn procedure(&self, inputs: usize, outputs: usize) -> String {
        const CLAMP: &str = "dup 0 lt {pop 0} if dup 1 gt {pop 1} if";

        let mut code = String::from("{");
        for output in 0..outputs {
            code += &format!(" {} index", output + output % inputs);
            let steps = self.0.iter().skip(output).step_by(outputs);
            steps.for_each(|step| code += &format!(" {}", step.code()));
            code += &format!(" {CLAMP}");
        }
        code + &format!(" {} {outputs} roll{} }}", inputs + outputs, " pop".repeat(inputs))
    }
}

impl Step {
    fn code(&self) -> String {
        let real = |Unit(it): &Unit| format!("{}.{:03}", it / 1000, it % 1000);
        match self {
            Self::Unary(Unary(code)) | Self::Unbalanced(Unbalanced(code)) => (*code).to_owned(),
            Self::Binary(operand, Binary(code)) => format!("{} {code}", real(operand)),
            Self::Choice(limit, test, then, None) => {
                format!("dup {} {} {{{}}} if", real(limit), test.0, then.0)
            }
            Self::Choice(limit, test, then, Some(otherwise)) => {
                format!("dup {} {} {{{}}} {{{}}} ifelse", real(limit), test.0, then.0, otherwise.0)
            }
            Self::Nested(times) => {
                let levels = times.fitting(&Output::new(1 << 19), 10);
                "true{".repeat(levels) + &"}if ".repeat(levels)
            }
        }
    }
}
