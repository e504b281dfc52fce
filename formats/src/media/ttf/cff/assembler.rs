//! Writes charstrings, and gathers the subroutines that they call.

use super::SubroutineBias;
use super::charstring::{
    AccentedGlyph, Charstring, Computation, ESCAPE, PathCommand, PathOperator, Quantity,
    StackOperation, Stem, StemHints, Subpath,
};
use crate::Output;
use crate::parts::{Claim, Fill, Index, Part, Put};

const HSTEM: u8 = 1;
const VSTEM: u8 = 3;
const VMOVETO: u8 = 4;
const RLINETO: u8 = 5;
const CALLSUBR: u8 = 10;
const RETURN: u8 = 11;
const ENDCHAR: u8 = 14;
const VSINDEX: u8 = 15;
const BLEND: u8 = 16;
const HSTEMHM: u8 = 18;
const HINTMASK: u8 = 19;
const CNTRMASK: u8 = 20;
const RMOVETO: u8 = 21;
const HMOVETO: u8 = 22;
const VSTEMHM: u8 = 23;
const CALLGSUBR: u8 = 29;

/// Past these, a subroutine's body is written in place of its call.
const MOST_LEVELS: usize = 9;
const MOST_SUBROUTINES: usize = 1000;

#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Type2,
    /// With the number of regions that a `blend` has deltas for, if the font varies.
    Cff2(Option<usize>),
}

pub(super) struct Assembler<'a> {
    pub dialect: Dialect,
    pub bias: SubroutineBias,
    pub global: &'a mut Vec<Vec<u8>>,
    pub local: &'a mut Vec<Vec<u8>>,
    /// The charstring is to be cut here.
    pub cut: Option<usize>,
}

/// Where a command stands.
#[derive(Clone, Copy, Default)]
struct Caller {
    level: usize,
    /// Any subfont may call a global subroutine, so it must not call a local one.
    is_global: bool,
}

impl SubroutineBias {
    /// The least number of subroutines that has this bias, and the bias.
    pub fn values(self) -> (usize, i16) {
        match self {
            Self::Small => (0, 107),
            Self::Medium => (1240, 1131),
            Self::Large => (33_900, i16::MIN),
        }
    }
}

/// An integer, as both a charstring and a DICT spell it.
pub(super) fn integer(out: &mut Vec<u8>, number: i16) {
    match number {
        -107..=107 => out.push((number + 139) as u8),
        108..=1131 => out.be16((247 << 8) + (number - 108) as u16),
        -1131..=-108 => out.be16((251 << 8) + (-number - 108) as u16),
        _ => {
            out.push(28);
            out.be16(number as u16);
        }
    }
}

pub(super) fn operator(out: &mut Vec<u8>, code: u16) {
    if code > 255 { out.be16(code) } else { out.push(code as u8) }
}

fn apply(out: &mut Vec<u8>, operands: &[i16], code: impl Into<u16>) {
    operands.iter().for_each(|&operand| integer(out, operand));
    operator(out, code.into());
}

fn fixed(out: &mut Vec<u8>, number: u32) {
    out.push(255);
    out.be32(number);
}

impl Assembler<'_> {
    /// `may_be_accented` is for a glyph that has plain ones to be made of.
    pub fn charstring(&mut self, out: &mut Output, glyph: &Charstring, may_be_accented: bool) {
        let is_type2 = matches!(self.dialect, Dialect::Type2);
        glyph.width.filter(|_| is_type2).inspect(|&width| integer(out, width));
        if let (Dialect::Cff2(Some(_)), Some(data)) = (self.dialect, glyph.variation_data) {
            apply(out, &[data.of(1, 16) as i16], VSINDEX);
        }
        match glyph.accent {
            Some(AccentedGlyph::Plain([x, y])) if may_be_accented => {
                return apply(out, &[x, y, 32, 32], ENDCHAR);
            }
            Some(AccentedGlyph::Other([base, accent])) => {
                return apply(out, &[0, 0, base, accent], ENDCHAR);
            }
            _ => {}
        }
        // A mask may stand for the operator of the vertical stems only if there is one.
        let hints = glyph.hints.as_ref().filter(|_| !glyph.subpaths.is_empty());
        hints.inspect(|hints| hints.write(out));
        for subpath in &glyph.subpaths {
            hints.inspect(|hints| hints.mask(out, HINTMASK, subpath.mask));
            self.subpath(out, subpath);
        }
        if is_type2 {
            glyph.end.write(out, |out| out.push(ENDCHAR));
        }
        self.cut.take().inspect(|&len| out.truncate(len));
    }

    fn subpath(&mut self, out: &mut Output, subpath: &Subpath) {
        match subpath.start {
            [x, 0] => apply(out, &[x], HMOVETO),
            [0, y] => apply(out, &[y], VMOVETO),
            both => apply(out, &both, RMOVETO),
        }
        subpath.commands.iter().for_each(|command| self.command(out, command, Caller::default()));
    }

    fn command(&mut self, out: &mut Output, command: &PathCommand, caller: Caller) {
        match *command {
            PathCommand::Draw {
                operator: PathOperator(code, least, each),
                further_segments,
                ref first,
                rest,
            } => {
                self.quantity(out, first);
                let rest = rest.into_iter().cycle().take(least + each * further_segments - 1);
                apply(out, &Vec::from_iter(rest), code);
            }
            PathCommand::Subroutine { is_global, ref body, number, end } => {
                let inner =
                    Caller { level: caller.level + 1, is_global: is_global || caller.is_global };
                if caller.level == MOST_LEVELS
                    || self.table(inner.is_global).len() >= MOST_SUBROUTINES
                {
                    return body.iter().for_each(|command| self.command(out, command, caller));
                }
                let cut = self.cut.take();
                let mut code =
                    out.nested(|out| body.iter().for_each(|it| self.command(out, it, inner)));
                std::mem::replace(&mut self.cut, cut).inspect(|&len| code.truncate(len));
                let added = self.define(out, inner.is_global, code, end);
                self.call(out, inner.is_global, number.u16(added));
            }
            // From inside another, the call could pass the limit on levels.
            PathCommand::Again { is_global, subroutine: Index::Within(_) }
                if caller.level > 0 || self.table(is_global).is_empty() => {}
            PathCommand::Again { is_global, subroutine } => {
                let number = subroutine.of(self.table(is_global).len(), 16);
                self.call(out, is_global, number as u16);
            }
            PathCommand::DotSection => {
                if let Dialect::Type2 = self.dialect {
                    operator(out, ESCAPE);
                }
            }
            PathCommand::Recursion { is_global } => {
                let own = self.table(is_global).len() as u16;
                let code = out.nested(|out| self.call(out, is_global, own));
                out.put(&code);
                self.define(out, is_global, code, Part::Once);
            }
            PathCommand::Tower { height, calls } => {
                let mut code = out.nested(|out| apply(out, &[1, 1], RLINETO));
                for _ in 0..height {
                    let below = self.define(out, true, code.repeat(calls), Part::Once);
                    code = out.nested(|out| self.call(out, true, below as u16));
                }
                out.put(code);
            }
            PathCommand::Stray { ref operands, operator, is_escaped } => {
                operands.iter().for_each(|operand| integer(out, operand.value(16) as i16));
                apply(out, &[], u16::from(is_escaped) * ESCAPE + u16::from(operator));
            }
            PathCommand::Overflow(count, operator) => apply(out, &vec![1; count], operator.0),
            PathCommand::Unfinished(byte) => {
                out.push(byte);
                self.cut.get_or_insert(out.len());
            }
            PathCommand::Zigzag(times) => {
                // A charstring may have 65,535 bytes.
                for _ in 0..times.fitting(out, 64).min(12_000) {
                    apply(out, &[90, 1, -90, 1], RLINETO);
                }
            }
        }
    }

    fn table(&mut self, is_global: bool) -> &mut Vec<Vec<u8>> {
        if is_global { self.global } else { self.local }
    }

    /// Gives the new subroutine's number.
    fn define(&mut self, out: &Output, is_global: bool, code: Vec<u8>, end: Part) -> usize {
        let subroutine = out.nested(|out| {
            out.put(code);
            if let Dialect::Type2 = self.dialect {
                end.write(out, |out| out.push(RETURN));
            }
        });
        self.table(is_global).push(subroutine);
        self.table(is_global).len() - 1
    }

    fn call(&self, out: &mut Output, is_global: bool, number: u16) {
        let operand = (number as i16).wrapping_sub(self.bias.values().1);
        apply(out, &[operand], if is_global { CALLGSUBR } else { CALLSUBR });
    }

    fn quantity(&self, out: &mut Output, quantity: &Quantity) {
        match quantity {
            Quantity::Integer(number) => integer(out, *number),
            Quantity::Fixed(number) => fixed(out, *number as u32),
            Quantity::Far(number) => fixed(out, number.value(32) as u32),
            Quantity::Computed(inner, Computation(operands, operators)) => {
                self.quantity(out, inner);
                match self.dialect {
                    Dialect::Type2 => {
                        operands.iter().for_each(|&operand| integer(out, operand));
                        operators.iter().for_each(|&code| out.put([12, code]));
                    }
                    Dialect::Cff2(Some(regions)) => {
                        (0..regions).for_each(|_| integer(out, operators[0].into()));
                        apply(out, &[1], BLEND);
                    }
                    Dialect::Cff2(None) => {}
                }
            }
            Quantity::Shuffled(inner, operation) => {
                self.quantity(out, inner);
                if let Dialect::Type2 = self.dialect {
                    operation.write(out);
                }
            }
        }
    }
}

impl StackOperation {
    fn write(self, out: &mut Output) {
        const TRANSIENT_ELEMENTS: usize = 32;
        let [add, put, get, random, mul, index, roll] =
            [10, 20, 21, 23, 24, 29, 30].map(|it| ESCAPE | it);

        let steps: [(&[i16], u16); 2] = match self {
            Self::Stored(element) => {
                let element = element.of(TRANSIENT_ELEMENTS, 16) as i16;
                [(&[element], put), (&[element], get)]
            }
            Self::Indexed(depth) => [(&[depth.of(1, 16) as i16], index), (&[], add)],
            Self::Rolled { count, shift } => {
                [(&[10, count.u16(2) as i16, shift.into()], roll), (&[], add)]
            }
            Self::TimesRandom => [(&[], random), (&[], mul)],
        };
        steps.into_iter().for_each(|(operands, code)| apply(out, operands, code));
    }
}

impl StemHints {
    fn write(&self, out: &mut Output) {
        let stems = |out: &mut Output, stems: &[Stem]| {
            stems.iter().flat_map(|stem| [stem.0, stem.1]).for_each(|edge| integer(out, edge));
        };
        for _ in 0..self.repeats.unwrap_or(1) {
            stems(out, &self.horizontal);
            out.push(if self.masking.is_some() { HSTEMHM } else { HSTEM });
        }
        stems(out, &self.vertical);
        match &self.masking {
            _ if self.vertical.is_empty() => {}
            None => out.push(VSTEM),
            Some(masking) => out.extend((!masking.implies_vertical).then_some(VSTEMHM)),
        }
        if let Some(counters) = self.masking.as_ref().and_then(|masking| masking.counters) {
            self.mask(out, CNTRMASK, counters);
        }
    }

    fn mask(&self, out: &mut Output, operator: u8, bits: Fill) {
        let Some(masking) = &self.masking else { return };
        let stems = self.horizontal.len() * self.repeats.unwrap_or(1) + self.vertical.len();
        let mut mask = bits.bytes(masking.len.u8(stems.div_ceil(8)).into());
        if let (Claim::True, Some(last)) = (masking.len, mask.last_mut()) {
            *last &= 0xff << (stems.wrapping_neg() % 8);
        }
        out.push(operator);
        out.put(mask);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_spelt_as_in_table_4() {
        let mut out = Vec::new();
        [0, 100, -100, 1000, -1000, 10_000].into_iter().for_each(|it| integer(&mut out, it));
        assert_eq!(out, b"\x8b\xef\x27\xfa\x7c\xfe\x7c\x1c\x27\x10");
    }
}
