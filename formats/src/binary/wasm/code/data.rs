//! Writes the instructions that move data: in variables, tables, memories and lanes.

use super::{Writer, constant, indexed, opcode};
use crate::binary::wasm::Release;
use crate::binary::wasm::context::{Pick, any, pick};
use crate::binary::wasm::instruction::{
    Atomic, Lanes, MemArg, MemoryInstruction, Reference, Shape, TableInstruction, Variable,
};
use crate::binary::wasm::opcodes::{self as op, Opcode, Transfer};
use crate::binary::wasm::types::GlobalType;
use crate::binary::wasm::types::ValType::{self, F32, F64, I32, I64, V128};
use crate::parts::Index;

impl Shape {
    /// The opcodes that extract and replace a lane, the type of a lane, and their number.
    fn row(self) -> (Opcode, Opcode, ValType, usize) {
        match self {
            Self::I8x16 => (0xfd_015, 0xfd_017, I32, 16),
            Self::I16x8 => (0xfd_018, 0xfd_01a, I32, 8),
            Self::I32x4 => (0xfd_01b, 0xfd_01c, I32, 4),
            Self::I64x2 => (0xfd_01d, 0xfd_01e, I64, 2),
            Self::F32x4 => (0xfd_01f, 0xfd_020, F32, 4),
            Self::F64x2 => (0xfd_021, 0xfd_022, F64, 2),
        }
    }
}

impl Writer<'_> {
    pub(super) fn lanes(&mut self, lanes: &Lanes) -> Option<()> {
        match lanes {
            Lanes::Extract { shape, lane, is_unsigned } => {
                let (extract, _, value, count) = shape.row();
                // Only the lanes that are narrower than their type have a sign to extend.
                self.apply(extract + u32::from(*is_unsigned && count > 4), &[V128], &[value])?;
                self.out.number(lane.of(count, 7));
            }
            Lanes::Replace { shape, lane } => {
                let (_, replace, value, count) = shape.row();
                self.apply(replace, &[V128, value], &[V128])?;
                self.out.number(lane.of(count, 7));
            }
            Lanes::Shuffle { lanes, first } => {
                self.apply(op::SHUFFLE, &[V128, V128], &[V128])?;
                self.out.number(first.value(7));
                self.out.put(&lanes.bytes(15).iter().map(|lane| lane % 32).collect::<Vec<_>>());
            }
        }
        Some(())
    }

    /// One of the functions that code may take a reference to.
    pub(super) fn declared(&self, index: Index) -> Option<Pick> {
        let Pick { at, stated } = any(index, self.context.declared.len())?;
        let at = self.context.declared[at];
        Some(Pick { at, stated: if let Index::Within(_) = index { at as u64 } else { stated } })
    }

    pub(super) fn reference(&mut self, reference: &Reference) -> Option<()> {
        self.needs(Release::Two)?;
        match reference {
            Reference::IsNull(value) => {
                self.apply(op::REF_IS_NULL.into(), &[value.value(Release::Two)], &[I32])?;
            }
            Reference::FunctionIsNull(function) => {
                let function = self.declared(*function)?;
                indexed(self.out, op::REF_FUNC, function.stated);
                self.apply(op::REF_IS_NULL.into(), &[], &[I32])?;
            }
            Reference::Function(function) => {
                let function = self.declared(*function)?;
                indexed(self.out, op::REF_FUNC, function.stated);
                self.stack.push(ValType::FuncRef);
            }
            Reference::Undeclared(function) => {
                indexed(self.out, op::REF_FUNC, function.of(self.context.functions.len(), 32));
                self.apply(op::REF_IS_NULL.into(), &[], &[I32])?;
            }
        }
        Some(())
    }

    pub(super) fn select(&mut self, value: ValType, arity: Option<usize>) {
        self.take(&[value, value, I32]);
        if let Some(arity) = arity.or(value.is_reference().then_some(1)) {
            self.out.put(&[op::SELECT_TYPED]);
            self.out.vector(&[value; 2][..arity], |out, value| value.encode(out));
        } else {
            self.out.put(&[op::SELECT]);
        }
        self.stack.push(value);
    }

    pub(super) fn variable(&mut self, access: Variable, index: Index) -> Option<()> {
        let global = |fits: fn(&GlobalType) -> bool| {
            pick(index, &self.context.globals, fits)
                .map(|it| (it, self.context.globals[it.at].value))
        };
        let (variable, value) = match access {
            Variable::GlobalGet => global(|_| true)?,
            Variable::GlobalSet => global(|it| it.is_mutable)?,
            Variable::ImmutableGlobalSet => global(|it| !it.is_mutable)?,
            _ => any(index, self.locals.len()).map(|local| (local, self.locals[local.at]))?,
        };
        let (code, operands, results): (_, &[_], &[_]) = match access {
            Variable::LocalGet => (op::LOCAL_GET, &[], &[value]),
            Variable::LocalSet => (op::LOCAL_SET, &[value], &[]),
            Variable::LocalTee => (op::LOCAL_TEE, &[value], &[value]),
            Variable::GlobalGet => (op::GLOBAL_GET, &[], &[value]),
            Variable::GlobalSet | Variable::ImmutableGlobalSet => (op::GLOBAL_SET, &[value], &[]),
        };
        self.indexed(code.into(), operands, results, &[variable])
    }

    pub(super) fn table(&mut self, it: &TableInstruction, table: Pick) -> Option<()> {
        let element = self.context.tables[table.at];
        match it {
            TableInstruction::Get => self.indexed(op::TABLE_GET, &[I32], &[element], &[table]),
            TableInstruction::Set => self.indexed(op::TABLE_SET, &[I32, element], &[], &[table]),
            TableInstruction::Size => self.indexed(op::TABLE_SIZE, &[], &[I32], &[table]),
            TableInstruction::Grow => {
                self.indexed(op::TABLE_GROW, &[element, I32], &[I32], &[table])
            }
            TableInstruction::Fill => {
                self.indexed(op::TABLE_FILL, &[I32, element, I32], &[], &[table])
            }
            TableInstruction::CopyFrom(source) => {
                let source = pick(*source, &self.context.tables, |&it| it == element)?;
                self.indexed(op::TABLE_COPY, &[I32; 3], &[], &[table, source])
            }
            TableInstruction::Init(segment) => {
                let segment = pick(*segment, &self.context.elements, |&it| it == element)?;
                self.indexed(op::TABLE_INIT, &[I32; 3], &[], &[segment, table])
            }
            TableInstruction::DropSegment(segment) => {
                let segment = any(*segment, self.context.elements.len())?;
                self.indexed(op::ELEM_DROP, &[], &[], &[segment])
            }
        }
    }

    pub(super) fn memory(&mut self, it: &MemoryInstruction, memory: Pick) -> Option<()> {
        let address = self.context.memories[memory.at];
        match it {
            MemoryInstruction::Load(Transfer(code, value, width), argument) => {
                self.apply(*code, &[address], &[*value])?;
                self.argument(*argument, *width, memory);
            }
            MemoryInstruction::Store(Transfer(code, value, width), argument) => {
                self.apply(*code, &[address, *value], &[])?;
                self.argument(*argument, *width, memory);
            }
            MemoryInstruction::Lane { is_store, width, lane, argument } => {
                let (first, results): (_, &[_]) =
                    if *is_store { (op::STORE8_LANE, &[]) } else { (op::LOAD8_LANE, &[V128]) };
                self.apply(first + u32::from(*width), &[address, V128], results)?;
                self.argument(*argument, *width, memory);
                self.out.number(lane.of(16 >> width, 7));
            }
            MemoryInstruction::Atomic { operation, width, argument } => {
                let width = self.atomic(operation, *width, address)?;
                self.argument(MemArg { slack: None, ..*argument }, width, memory);
            }
            MemoryInstruction::Fence => {
                self.apply(op::FENCE, &[], &[])?;
                self.out.byte(0);
            }
            MemoryInstruction::Size => self.indexed(op::MEMORY_SIZE, &[], &[address], &[memory])?,
            MemoryInstruction::Grow => {
                self.indexed(op::MEMORY_GROW, &[address], &[address], &[memory])?
            }
            MemoryInstruction::Fill => {
                self.indexed(op::MEMORY_FILL, &[address, I32, address], &[], &[memory])?;
            }
            MemoryInstruction::CopyFrom(source) => {
                let source = any(*source, self.context.memories.len())?;
                let from = self.context.memories[source.at];
                let len = if from == address { from } else { I32 };
                self.indexed(op::MEMORY_COPY, &[address, from, len], &[], &[memory, source])?;
            }
            MemoryInstruction::Init(segment) => {
                let segment = any(*segment, self.context.data)?;
                self.indexed(op::MEMORY_INIT, &[address, I32, I32], &[], &[segment, memory])?;
            }
            MemoryInstruction::DropSegment(segment) => {
                self.indexed(op::DATA_DROP, &[], &[], &[any(*segment, self.context.data)?])?;
            }
        }
        Some(())
    }

    /// Gives the natural alignment of the opcode that it writes.
    fn atomic(&mut self, operation: &Atomic, variant: u8, address: ValType) -> Option<u8> {
        self.needs(Release::Proposals)?;
        let (value, width) = op::ATOMIC_WIDTHS[usize::from(variant)];
        let row = |row: u8| op::ATOMIC_LOAD + Opcode::from(7 * row + variant);
        match operation {
            Atomic::Load => self.apply(row(0), &[address], &[value])?,
            Atomic::Store => self.apply(row(1), &[address, value], &[])?,
            Atomic::Modify(it) => self.apply(row(2 + it), &[address, value], &[value])?,
            Atomic::CompareExchange => self.apply(row(8), &[address, value, value], &[value])?,
            Atomic::Notify => return self.apply(op::NOTIFY, &[address, I32], &[I32]).map(|()| 2),
            Atomic::Wait => {
                let is_64 = u8::from(value == I64);
                self.take(&[address, value]);
                constant(self.out, I64, 0);
                opcode(self.out, op::WAIT32 + Opcode::from(is_64));
                self.stack.push(I32);
                return Some(2 + is_64);
            }
        }
        Some(width)
    }

    fn argument(&mut self, argument: MemArg, natural: u8, memory: Pick) {
        const HAS_MEMORY: u8 = 0x40;
        let alignment = natural.saturating_sub(argument.slack.unwrap_or(0));
        let alignment = argument.alignment.unwrap_or(alignment);
        if memory.stated == 0 {
            self.out.byte(alignment);
        } else {
            self.out.byte(alignment | HAS_MEMORY);
            self.out.number(memory.stated);
        }
        // WABT reads an offset as wide as the first memory's addresses.
        self.out.number(match [0, memory.at].map(|at| self.context.memories[at]) {
            [I64, I64] => argument.offset.bits(I64),
            _ => (argument.offset.bits(I32) as u32).into(),
        });
    }

    fn indexed(
        &mut self,
        code: Opcode,
        operands: &[ValType],
        results: &[ValType],
        indices: &[Pick],
    ) -> Option<()> {
        self.apply(code, operands, results)?;
        indices.iter().for_each(|index| self.out.number(index.stated));
        Some(())
    }
}
