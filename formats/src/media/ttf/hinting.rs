//! Hinting programs, whose instructions find their operands on the stack: `fpgm`, `prep` and `cvt `.

use quickfuzz_generate::Generate;

use super::opcodes::{DELTAS, Kind, LOOPERS, MOVERS, Opcode, SETTERS, VALUES};
use super::table::{Fields, Tables};
use crate::Output;
use crate::parts::{Blob, Boundary, Claim, Fill, Index, Part, Put, Times};

pub(super) const TWILIGHT_POINTS: usize = 32;
pub(super) const STORAGE: usize = 8;

/// The points that follow an outline's own, and carry its metrics.
pub(super) const PHANTOM_POINTS: usize = 4;

const SZPS: u8 = 0x16;
const SLOOP: u8 = 0x17;
const ELSE: u8 = 0x1b;
const JMPR: u8 = 0x1c;
const LOOPCALL: u8 = 0x2a;
const CALL: u8 = 0x2b;
const FDEF: u8 = 0x2c;
const ENDF: u8 = 0x2d;
const NPUSHB: u8 = 0x40;
const NPUSHW: u8 = 0x41;
const IF: u8 = 0x58;
const EIF: u8 = 0x59;
const JROT: u8 = 0x78;
const IDEF: u8 = 0x89;
const GETVARIATION: u8 = 0x91;
const PUSHB: u8 = 0xb0;
const PUSHW: u8 = 0xb8;

/// An opcode that the specification leaves free, for the font to define.
const OWN_INSTRUCTION: u8 = 0xa0;

#[derive(Generate)]
pub(super) struct Hinting {
    #[generate(range = 1..=16)]
    control_values: usize,
    values: Fill,
    #[generate(mean = 1.5)]
    functions: Vec<Function>,
    #[generate(chance = 0.3)]
    own_instruction: Option<Program>,
    preparation: Program,
}

#[derive(Generate)]
struct Function {
    number: Claim,
    body: Program,
    #[generate(lie)]
    calls_itself: bool,
    end: Part,
}

#[derive(Generate)]
pub(super) struct Program(#[generate(weight = 8)] Vec<Statement>);

#[derive(Generate)]
enum Statement {
    #[generate(weight = 8)]
    Step(Step),
    If {
        condition: Operand,
        #[generate(len = 0..=2)]
        then: Vec<Statement>,
        otherwise: Option<Step>,
        end: Part,
    },
    /// Over a step: always, or if an operand is or is not zero.
    Jump { condition: Option<(Operand, bool)>, skipped: Step, distance: Claim },
    #[generate(extreme, weight = 0.5)]
    NestedIfs(Times),
    #[generate(lie, weight = 0.5)]
    EndlessLoop,
    /// Only `fpgm` and `prep` may define things, and not within a definition.
    #[generate(lie)]
    Definition { of_instruction: bool, number: u8 },
    #[generate(lie, weight = 2)]
    Bytes(Blob),
}

#[derive(Generate)]
enum Step {
    #[generate(weight = 6)]
    Set(#[generate(with = |source| *source.pick(SETTERS))] Opcode, Operands),
    #[generate(weight = 6)]
    Move(#[generate(with = |source| *source.pick(MOVERS))] Opcode, Operands),
    #[generate(weight = 2)]
    Loop(#[generate(with = |source| *source.pick(LOOPERS))] Opcode, Operands, Count),
    Delta(#[generate(with = |source| *source.pick(DELTAS))] Opcode, Operands, Count),
    Call(Index, Option<Count>),
    #[generate(weight = 0.3)]
    OwnInstruction,
    /// Values that nothing uses.
    #[generate(weight = 0.5)]
    Push {
        values: Fill,
        words: bool,
        count: Count,
    },
    /// Only variable fonts have it.
    #[generate(exotic)]
    GetVariation,
}

#[derive(Generate)]
struct Count(#[generate(range = 1..=4)] usize, Claim);

/// The last operand is spelled out, and the others are drawn from the range of their kind.
#[derive(Generate)]
struct Operands {
    #[generate(range = 0..32)]
    flags: u8,
    #[generate(range = 0..=u16::MAX)]
    others: [u16; 2],
    last: Operand,
    /// The first operand, if not one in its range.
    #[generate(lie, weight = 3)]
    first: Option<Boundary>,
}

#[derive(Generate)]
enum Operand {
    /// Taken modulo the range of its kind.
    #[generate(weight = 2)]
    Literal(#[generate(range = 0..=u16::MAX)] u16),
    /// Used where any number will do.
    Computed(#[generate(with = |source| *source.pick(VALUES))] Opcode, Box<Operands>),
    #[generate(lie, weight = 2)]
    PastRange,
    #[generate(lie, weight = 3)]
    Boundary(Boundary),
    #[generate(lie)]
    Missing,
}

/// What a program can refer to.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub control_values: usize,
    pub functions: usize,
    pub has_own_instruction: bool,
    points: usize,
    contours: usize,
}

impl Scope {
    pub fn of_glyph(self, points: usize, contours: usize) -> Self {
        // An instruction may find either zone selected.
        Self { points: (points + PHANTOM_POINTS).min(TWILIGHT_POINTS), contours, ..self }
    }

    /// The least value of a kind, and how many there are.
    fn range(self, kind: Kind) -> (i16, usize) {
        match kind {
            Kind::Point => (0, self.points),
            Kind::Contour => (0, self.contours.max(1)),
            Kind::ControlValue => (0, self.control_values),
            Kind::Storage => (0, STORAGE),
            Kind::Distance => (-200, 500),
            Kind::Range(least, most) => (least, usize::from(most.abs_diff(least)) + 1),
        }
    }
}

impl Hinting {
    pub fn add_to(&self, tables: &mut Tables) -> Scope {
        let mut scope = Scope {
            control_values: self.control_values,
            functions: 0,
            has_own_instruction: false,
            points: PHANTOM_POINTS,
            contours: 1,
        };
        tables.add(b"cvt ", |out| {
            let values = self.values.bytes(self.control_values).into_iter();
            out.words(values.map(|byte| (3 * u16::from(byte)).wrapping_sub(100)));
        });
        tables.add(b"fpgm", |out| {
            if let Some(body) = &self.own_instruction {
                out.put([PUSHB, OWN_INSTRUCTION, IDEF]);
                Assembler { out, scope }.statements(&body.0);
                out.push(ENDF);
                scope.has_own_instruction = true;
            }
            for function in &self.functions {
                Assembler { out, scope }.function(function);
                scope.functions += 1;
            }
        });
        tables.add(b"prep", |out| {
            if !self.preparation.0.is_empty() {
                // There is no glyph yet, so only the twilight zone has points.
                out.put([PUSHB, 0, SZPS]);
                Assembler { out, scope }.statements(&self.preparation.0);
            }
        });
        scope
    }
}

impl Program {
    pub fn bytes(&self, out: &Output, scope: Scope) -> Vec<u8> {
        out.nested(|out| Assembler { out, scope }.statements(&self.0))
    }
}

struct Assembler<'a> {
    out: &'a mut Output,
    scope: Scope,
}

impl Assembler<'_> {
    fn function(&mut self, function: &Function) {
        let number = function.number.u16(self.scope.functions);
        self.apply(FDEF, number);
        self.statements(&function.body.0);
        if function.calls_itself {
            self.apply(CALL, number);
        }
        function.end.write(self.out, |out| out.push(ENDF));
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Step(step) => self.step(step),
            Statement::If { condition, then, otherwise, end } => {
                self.condition(condition);
                self.out.push(IF);
                self.statements(then);
                if let Some(step) = otherwise {
                    self.out.push(ELSE);
                    self.step(step);
                }
                end.write(self.out, |out| out.push(EIF));
            }
            Statement::Jump { condition, skipped, distance } => {
                let scope = self.scope;
                let skipped = self.out.nested(|out| Assembler { out, scope }.step(skipped));
                self.push(distance.u16(skipped.len() + 1));
                match condition {
                    Some((operand, if_zero)) => {
                        self.condition(operand);
                        self.out.push(JROT + u8::from(*if_zero));
                    }
                    None => self.out.push(JMPR),
                }
                self.out.put(skipped);
            }
            Statement::NestedIfs(times) => {
                // A glyph's program has a length of 16 bits.
                let levels = times.fitting(self.out, 16).min(16_000);
                self.out.put([PUSHB, 1, IF].repeat(levels));
                self.out.put([EIF].repeat(levels));
            }
            Statement::EndlessLoop => self.apply(JMPR, 3u16.wrapping_neg()),
            Statement::Definition { of_instruction, number } => {
                self.apply(if *of_instruction { IDEF } else { FDEF }, (*number).into());
                self.out.push(ENDF);
            }
            Statement::Bytes(bytes) => self.out.put(bytes.bytes()),
        }
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Set(opcode, operands) | Step::Move(opcode, operands) => {
                self.instruction(*opcode, operands);
            }
            Step::Loop(opcode, operands, Count(count, stated)) => {
                self.operands(&opcode.3.repeat(*count), operands);
                self.apply(SLOOP, stated.u16(*count));
                self.out.push(opcode.with_flags(operands.flags));
            }
            Step::Delta(opcode, operands, Count(count, stated)) => {
                self.operands(&opcode.3.repeat(*count), operands);
                self.apply(opcode.with_flags(operands.flags), stated.u16(*count));
            }
            Step::Call(Index::Within(_), _) if self.scope.functions == 0 => {}
            Step::Call(function, count) => {
                count.iter().for_each(|Count(count, stated)| self.push(stated.u16(*count)));
                let opcode = if count.is_some() { LOOPCALL } else { CALL };
                self.apply(opcode, function.of(self.scope.functions, 16) as u16);
            }
            Step::OwnInstruction if self.scope.has_own_instruction => {
                self.out.push(OWN_INSTRUCTION)
            }
            Step::OwnInstruction => {}
            Step::Push { values, words, count: Count(count, stated) } => {
                self.out.put([if *words { NPUSHW } else { NPUSHB }, stated.u8(*count)]);
                self.out.put(values.bytes(count << u8::from(*words)));
            }
            Step::GetVariation => self.out.push(GETVARIATION),
        }
    }

    fn instruction(&mut self, opcode: Opcode, operands: &Operands) {
        self.operands(opcode.3, operands);
        self.out.push(opcode.with_flags(operands.flags));
    }

    fn operands(&mut self, kinds: &[Kind], operands: &Operands) {
        let Some((last, others)) = kinds.split_last() else { return };
        for (at, kind) in others.iter().enumerate() {
            match operands.first {
                Some(boundary) if at == 0 => self.push(boundary.value(16) as u16),
                _ => self.literal(*kind, operands.others[at % 2] >> (at / 2)),
            }
        }
        self.operand(*last, &operands.last);
    }

    fn condition(&mut self, operand: &Operand) {
        let is_literal = matches!(operand, Operand::Literal(_));
        self.operand(if is_literal { Kind::Range(0, 1) } else { Kind::Distance }, operand);
    }

    fn operand(&mut self, kind: Kind, operand: &Operand) {
        match (operand, kind) {
            (Operand::Literal(value), _) => self.literal(kind, *value),
            (Operand::Computed(opcode, operands), Kind::Distance) => {
                self.value(*opcode, operands);
            }
            (Operand::Computed(_, operands), _) => self.literal(kind, operands.others[0]),
            (Operand::PastRange, _) => {
                let (least, len) = self.scope.range(kind);
                self.push((least as u16).wrapping_add(len as u16));
            }
            (Operand::Boundary(boundary), _) => self.push(boundary.value(16) as u16),
            (Operand::Missing, _) => {}
        }
    }

    /// Leaves one number on the stack, and none beneath it.
    fn value(&mut self, opcode: Opcode, operands: &Operands) {
        const POP: u8 = 0x21;

        self.instruction(opcode, operands);
        self.out.put([POP].repeat(opcode.surplus()));
    }

    fn literal(&mut self, kind: Kind, value: u16) {
        let (least, len) = self.scope.range(kind);
        self.push((least as u16).wrapping_add((usize::from(value) % len) as u16));
    }

    /// An instruction with one operand.
    fn apply(&mut self, opcode: u8, operand: u16) {
        self.push(operand);
        self.out.push(opcode);
    }

    fn push(&mut self, value: u16) {
        if let Ok(byte) = u8::try_from(value) {
            self.out.put([PUSHB, byte]);
        } else {
            self.out.push(PUSHW);
            self.out.be16(value);
        }
    }
}
