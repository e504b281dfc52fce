//! Writes expressions, following the operand stack as a validator does (§7.3).

mod control;
mod data;

use super::context::{Context, any, pick};
use super::fields::Fields;
use super::instruction::{Initializer, Instruction, Scalar};
use super::opcodes::{self as op, Opcode};
use super::types::{Types, ValType};
use super::{Function, Locals, Release, Space};
use crate::parts::Index;

/// What the custom sections can say of a function.
pub(super) struct Outline {
    /// With the parameters.
    pub locals: usize,
    pub labels: usize,
    /// The offset of each conditional branch, from the start of the locals.
    pub branches: Vec<usize>,
}

struct Writer<'a> {
    out: &'a mut Fields,
    context: &'a mut Context,
    locals: Vec<ValType>,
    stack: Vec<ValType>,
    /// The innermost is the last, and there is always one.
    labels: Vec<Label>,
    outline: Outline,
    /// What is wrong with the next operands.
    fault: Option<Fault>,
    /// Counts the values that were supplied or put away, so that they vary.
    turn: usize,
}

#[derive(Clone, Default)]
struct Label {
    /// What a branch to it takes.
    types: Types,
    height: usize,
    is_unreachable: bool,
    is_handler: bool,
}

enum Fault {
    Mistyped(ValType),
    Starved,
}

/// Appends an entry of the code section.
pub(super) fn function(out: &mut Fields, context: &mut Context, function: &Function) -> Outline {
    let (release, mut code) = (context.release, out.sibling());
    let signature = function.signature.admitted(release);
    let mut locals = signature.params.to_vec();
    let vast = function.vast_locals.as_slice().as_flattened();
    code.count(function.locals.len() + vast.len());
    for &Locals(count, value) in &function.locals {
        code.count(count);
        release.admit(value).encode(&mut code);
        locals.extend(std::iter::repeat_n(release.admit(value), count));
    }
    for (count, value) in vast {
        code.number(count.value(32));
        value.encode(&mut code);
    }
    let mut writer = Writer::new(&mut code, context, locals, signature.results.clone());
    writer.block(&function.body, &signature.results);
    let outline = writer.outline;
    code.put(&[op::END]);
    out.frame(code, function.flaw);
    outline
}

/// Appends a constant expression of this type.
pub(super) fn initializer(
    out: &mut Fields,
    context: &mut Context,
    it: &Initializer,
    value: ValType,
) {
    let imported = &context.globals[..context.imported(Space::Globals)];
    let is_integer = matches!(value, ValType::I32 | ValType::I64);
    match it {
        Initializer::Constant(scalar) => constant(out, value, scalar.bits(value)),
        Initializer::Imported(index) => {
            match pick(*index, imported, |global| global.value == value && !global.is_mutable) {
                Some(global) => indexed(out, op::GLOBAL_GET, global.stated),
                None => constant(out, value, 0),
            }
        }
        Initializer::AnyGlobal(index) => {
            indexed(out, op::GLOBAL_GET, index.of(context.globals.len(), 32));
        }
        Initializer::Extended(operator, scalars)
            if is_integer && context.release == Release::Proposals =>
        {
            scalars.iter().for_each(|scalar| constant(out, value, scalar.bits(value)));
            out.put(&[if value == ValType::I32 { op::I32_ADD } else { op::I64_ADD } + operator]);
        }
        Initializer::Function(index) if value.is_reference() && value != ValType::ExternRef => {
            indexed(out, op::REF_FUNC, index.of(context.functions.len(), 32));
        }
        Initializer::Extended(..) | Initializer::Function(_) => constant(out, value, 1),
        Initializer::Empty => {}
        Initializer::Computed(instruction) => {
            Writer::new(out, context, vec![], Types::new()).instruction(instruction);
        }
    }
    out.put(&[op::END]);
}

pub(super) fn constant(out: &mut Fields, value: ValType, bits: u64) {
    match value {
        ValType::I32 => {
            out.put(&[op::I32_CONST]);
            out.signed((bits as i32).into());
        }
        ValType::I64 => {
            out.put(&[op::I64_CONST]);
            out.signed(bits as i64);
        }
        ValType::F32 => {
            out.put(&[op::F32_CONST]);
            out.put(&(bits as u32).to_le_bytes());
        }
        ValType::F64 => {
            out.put(&[op::F64_CONST]);
            out.put(&bits.to_le_bytes());
        }
        ValType::V128 => {
            opcode(out, op::V128_CONST);
            out.put([bits, bits.swap_bytes()].map(u64::to_le_bytes).as_flattened());
        }
        ValType::FuncRef | ValType::ExternRef => {
            out.put(&[op::REF_NULL]);
            value.encode(out);
        }
        // These have no constants, and a polymorphic stack has any type.
        ValType::Reference(_) | ValType::Unknown(_) => out.put(&[op::UNREACHABLE]),
    }
}

fn opcode(out: &mut Fields, opcode: Opcode) {
    match (opcode >> 12, opcode & 0xfff) {
        (0, byte) => out.put(&[byte as u8]),
        (prefix, number) => {
            out.put(&[prefix as u8]);
            out.number(number.into());
        }
    }
}

fn indexed(out: &mut Fields, opcode: u8, index: u64) {
    out.put(&[opcode]);
    out.number(index);
}

impl Scalar {
    fn bits(self, value: ValType) -> u64 {
        match (self, value) {
            (Self::Small(small), ValType::F32) => f32::from(small).to_bits().into(),
            (Self::Small(small), ValType::F64) => f64::from(small).to_bits(),
            (Self::Small(small), _) => small.into(),
            (Self::Edge(edge), ValType::I32 | ValType::F32) => edge.value(32),
            (Self::Edge(edge), _) => edge.value(64),
            (Self::NotFinite(payload), ValType::I32 | ValType::F32) => {
                u64::from(f32::INFINITY.to_bits()) | u64::from(payload) << 15
            }
            (Self::NotFinite(payload), _) => f64::INFINITY.to_bits() | u64::from(payload) << 44,
            (Self::Bits(bits), _) => bits,
        }
    }
}

impl<'a> Writer<'a> {
    fn new(
        out: &'a mut Fields,
        context: &'a mut Context,
        locals: Vec<ValType>,
        results: Types,
    ) -> Self {
        let outline = Outline { locals: locals.len(), labels: 0, branches: Vec::new() };
        let labels = vec![Label { types: results, ..Label::default() }];
        Self { out, context, locals, stack: Vec::new(), labels, outline, fault: None, turn: 0 }
    }

    /// `None` if it was left out, as the module lacks what it needs.
    fn instruction(&mut self, instruction: &Instruction) -> Option<()> {
        let release = self.context.release;
        match instruction {
            Instruction::Constant(value, scalar) => {
                let value = release.admit(*value);
                constant(self.out, value, scalar.bits(value));
                self.stack.push(value);
            }
            Instruction::Numeric(operator) | Instruction::Vector(operator) => {
                self.apply(operator.opcode, operator.operands, &[operator.result])?;
            }
            Instruction::Lanes(lanes) => self.lanes(lanes)?,
            Instruction::Reference(reference) => self.reference(reference)?,
            Instruction::Drop => {
                let top = self.own().last().copied().unwrap_or(ValType::I32);
                self.apply(op::DROP.into(), &[top], &[])?;
            }
            Instruction::Select { value, is_typed, arity } => {
                let arity = arity.or((*is_typed && release > Release::One).then_some(1));
                self.select(release.admit(*value), arity);
            }
            Instruction::Variable(access, index) => self.variable(*access, *index)?,
            Instruction::Table(it, index) => {
                self.table(it, any(*index, self.context.tables.len())?)?
            }
            Instruction::Memory(it, index) => {
                self.memory(it, any(*index, self.context.memories.len())?)?;
            }
            Instruction::Control(control) => self.control(control)?,
            Instruction::Mistyped(value, inner) => {
                self.fault = Some(Fault::Mistyped(*value));
                self.instruction(inner)?;
            }
            Instruction::Starved(inner) => {
                self.leave(&[]);
                self.fault = Some(Fault::Starved);
                self.instruction(inner)?;
            }
            Instruction::Unfinished(immediates, inner) => {
                let start = self.out.len();
                self.instruction(inner)?;
                self.out.break_off(start, *immediates);
            }
            Instruction::Surplus(value) => constant(self.out, *value, 0),
            Instruction::Stray(opcode) => self.out.put(&[*opcode]),
            Instruction::Opcode(0xfa, byte) => self.out.put(&[*byte as u8]),
            Instruction::Opcode(prefix, number) => {
                opcode(self.out, u32::from(*prefix) << 12 | number)
            }
            Instruction::Pile(times) => {
                let count = self.out.fitting(times.fourfold(), 3);
                self.out.repeated(count, |out| constant(out, ValType::I32, 0));
                self.out.repeated(count, |out| out.put(&[op::DROP]));
            }
        }
        Some(())
    }

    fn needs(&self, release: Release) -> Option<()> {
        (self.context.release >= release).then_some(())
    }

    /// Writes an opcode after its operands. Its immediates are left to the caller.
    fn apply(&mut self, code: Opcode, operands: &[ValType], results: &[ValType]) -> Option<()> {
        self.needs(op::release(code))?;
        self.take(operands);
        opcode(self.out, code);
        self.stack.extend(results);
        Some(())
    }

    fn label(&mut self) -> &mut Label {
        let innermost = self.labels.len() - 1;
        &mut self.labels[innermost]
    }

    /// The part of the stack that the innermost block can use.
    fn own(&self) -> &[ValType] {
        &self.stack[self.labels.last().map_or(0, |label| label.height)..]
    }

    fn is_polymorphic(&mut self) -> bool {
        self.label().is_unreachable && self.own().is_empty()
    }

    /// Completes the operands of which the stack may have the first, and takes them off it.
    fn take(&mut self, operands: &[ValType]) {
        match self.fault.take_if(|_| !operands.is_empty()) {
            Some(Fault::Mistyped(value)) => operands.iter().for_each(|_| self.supply(value)),
            Some(Fault::Starved) => {}
            None if self.is_polymorphic() => {}
            None => {
                let is_ready = |&count: &usize| self.own().ends_with(&operands[..count]);
                let ready = (1..=operands.len()).rfind(is_ready).unwrap_or(0);
                self.stack.truncate(self.stack.len() - ready);
                operands[ready..].iter().for_each(|&value| self.supply(value));
            }
        }
    }

    /// Leaves exactly `results` on the innermost block's stack, and takes them off it.
    fn leave(&mut self, results: &[ValType]) {
        while !results.starts_with(self.own())
            && let Some(surplus) = self.stack.pop()
        {
            match self.next_local(surplus) {
                Some(local) => self.plumb(op::LOCAL_SET, local),
                None => self.out.put(&[op::DROP]),
            }
        }
        self.take(results);
        let height = self.label().height;
        self.stack.truncate(height);
    }

    fn supply(&mut self, value: ValType) {
        match self.next_local(value) {
            Some(local) => self.plumb(op::LOCAL_GET, local),
            None => constant(self.out, value, Scalar::Small(self.turn as u8 % 8).bits(value)),
        }
    }

    fn next_local(&mut self, value: ValType) -> Option<u8> {
        self.turn += 1;
        let local = pick(Index::Within(self.turn as u8), &self.locals, |&it| it == value)?;
        Some(local.at as u8)
    }

    /// As no flaw picks this index, flaws go to the instructions of the model. It fits in a byte,
    /// since a function declares few locals.
    fn plumb(&mut self, opcode: u8, local: u8) {
        self.out.put(&[opcode, local]);
    }
}
