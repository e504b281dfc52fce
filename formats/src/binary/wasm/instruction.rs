//! Instructions (§5.4).
//!
//! A body is a flat list, as in the file. The encoder follows the operand stack, and supplies what
//! an instruction lacks from locals and constants. So any list validates.

use quickfuzz_generate::Generate;

use super::opcodes::{Operator, Transfer};
use super::types::{RefType, Signature, ValType};
use crate::parts::{Boundary, Fill, Index, Number, Times};

#[derive(Generate)]
pub(super) struct Block {
    pub instructions: Vec<Instruction>,
    /// With the code after it, which is never run.
    #[generate(chance = 0.3)]
    pub exit: Option<(Exit, Option<Box<Instruction>>)>,
}

#[derive(Generate)]
pub(super) enum Instruction {
    #[generate(weight = 3)]
    Constant(ValType, Scalar),
    #[generate(weight = 12)]
    Numeric(#[generate(with = Operator::numeric)] Operator),
    #[generate(weight = 12)]
    Vector(#[generate(with = Operator::vector)] Operator),
    Lanes(Lanes),
    Reference(Reference),
    Drop,
    Select {
        value: ValType,
        is_typed: bool,
        /// How often the type is stated.
        #[generate(lie, range = 0..=2)]
        arity: Option<usize>,
    },
    Variable(Variable, Index),
    /// On the table with this index.
    Table(TableInstruction, Index),
    /// On the memory with this index.
    Memory(MemoryInstruction, Index),
    Control(Control),
    /// Its operands have this type.
    #[generate(lie, weight = 8)]
    Mistyped(ValType, Box<Self>),
    /// It has no operands.
    #[generate(lie, weight = 4)]
    Starved(Box<Self>),
    /// Its section ends before one of its last immediates.
    #[generate(lie, weight = 40)]
    Unfinished(#[generate(range = 0..=2)] usize, Box<Self>),
    /// A value that nothing takes.
    #[generate(lie, weight = 2)]
    Surplus(ValType),
    /// An opcode alone, that opens, divides or closes a block.
    #[generate(lie, weight = 3)]
    Stray(
        #[generate(with = |source| *source.pick(b"\x02\x04\x05\x06\x07\x09\x0b\x14\x18\x19"))] u8,
    ),
    /// Any opcode, after no prefix or one of the four.
    #[generate(lie, weight = 3)]
    Opcode(#[generate(range = 0xfa..=0xfe)] u8, #[generate(range = 0..0x120)] u32),
    /// So many values are pushed, and then dropped.
    #[generate(extreme)]
    Pile(Times),
}

/// The bits of a constant of any type.
#[derive(Clone, Copy, Generate)]
pub(super) enum Scalar {
    #[generate(weight = 4)]
    Small(#[generate(range = 0..=8)] u8),
    Edge(Boundary),
    /// Infinity, or not a number with this payload.
    NotFinite(u8),
    Bits(#[generate(range = 0..=u64::MAX)] u64),
}

/// §3.3.10.
#[derive(Generate)]
pub(super) enum Initializer {
    #[generate(weight = 6)]
    Constant(Scalar),
    Imported(Index),
    /// A sum, a difference or a product.
    Extended(#[generate(range = 0..=2)] u8, [Scalar; 2]),
    /// WABT gives it a type of its own once typed references are on.
    #[generate(exotic)]
    Function(Index),
    /// Even a global that is mutable, is not imported or has another type.
    #[generate(lie)]
    AnyGlobal(Index),
    #[generate(lie, weight = 0.5)]
    Empty,
    #[generate(lie, weight = 3)]
    Computed(Box<Instruction>),
}

/// The vector instructions that name lanes (§5.4.8).
#[derive(Generate)]
pub(super) enum Lanes {
    Extract { shape: Shape, lane: Index, is_unsigned: bool },
    Replace { shape: Shape, lane: Index },
    Shuffle { lanes: Fill, first: Number<0, 31> },
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Shape {
    I8x16,
    I16x8,
    I32x4,
    I64x2,
    F32x4,
    F64x2,
}

/// §5.4.2.
#[derive(Generate)]
pub(super) enum Reference {
    IsNull(RefType),
    FunctionIsNull(Index),
    /// Left for others to take. See [`Initializer::Function`].
    #[generate(exotic)]
    Function(Index),
    /// To a function that need not be declared outside the code.
    #[generate(lie, weight = 2)]
    Undeclared(Index),
}

/// §5.4.4.
#[derive(Clone, Copy, Generate)]
pub(super) enum Variable {
    LocalGet,
    LocalSet,
    LocalTee,
    GlobalGet,
    GlobalSet,
    #[generate(lie, weight = 4)]
    ImmutableGlobalSet,
}

/// §5.4.5.
#[derive(Generate)]
pub(super) enum TableInstruction {
    Get,
    Set,
    Size,
    Grow,
    Fill,
    CopyFrom(Index),
    Init(Index),
    DropSegment(Index),
}

/// §5.4.6.
#[derive(Generate)]
pub(super) enum MemoryInstruction {
    #[generate(weight = 4)]
    Load(#[generate(with = Transfer::load)] Transfer, MemArg),
    #[generate(weight = 2)]
    Store(#[generate(with = Transfer::store)] Transfer, MemArg),
    Lane {
        is_store: bool,
        /// The lane has 2ⁿ bytes.
        #[generate(range = 0..=3)]
        width: u8,
        lane: Index,
        argument: MemArg,
    },
    /// `width` is one of the seven pairs of a type and a size.
    Atomic {
        operation: Atomic,
        #[generate(range = 0..7)]
        width: u8,
        argument: MemArg,
    },
    Fence,
    Size,
    Grow,
    Fill,
    CopyFrom(Index),
    Init(Index),
    DropSegment(Index),
}

#[derive(Generate)]
pub(super) enum Atomic {
    Load,
    Store,
    /// Add, subtract, and, or, xor or exchange.
    #[generate(weight = 5)]
    Modify(#[generate(range = 0..6)] u8),
    CompareExchange,
    Notify,
    /// With no time to wait.
    Wait,
}

#[derive(Clone, Copy, Generate)]
pub(super) struct MemArg {
    /// By so many powers of two, the alignment is less than the natural one.
    #[generate(chance = 0.3, range = 1..=4)]
    pub slack: Option<u8>,
    #[generate(lie, range = 0..64)]
    pub alignment: Option<u8>,
    pub offset: Scalar,
}

/// §5.4.1.
#[derive(Generate)]
pub(super) enum Control {
    Nop,
    Block(Signature, Block),
    Loop(Signature, Block),
    If(Signature, Block, Option<Block>),
    #[generate(weight = 0.7)]
    Try(Signature, Block, Handlers),
    #[generate(weight = 2)]
    BranchIf(Index),
    Call(Callee),
    /// So many conditions in a row.
    #[generate(extreme, weight = 4)]
    Branches(#[generate(range = 50..=2000)] usize),
    /// Blocks, loops, conditions or tries, each in the last.
    #[generate(extreme, weight = 2)]
    Nested {
        #[generate(with = |source| *source.pick(&[2, 3, 4, 6]))]
        opcode: u8,
        levels: Times,
        #[generate(chance = 0.7)]
        is_closed: bool,
    },
}

#[derive(Generate)]
pub(super) enum Callee {
    #[generate(weight = 2)]
    Direct(Index),
    /// Through a table, with the type of that function.
    Indirect { table: Index, function: Index },
    /// Through a typed reference. The draft has no type after the opcode.
    #[generate(exotic)]
    Reference { function: Index, is_draft: bool },
}

#[derive(Generate)]
pub(super) enum Handlers {
    Catch {
        #[generate(len = 0..=2)]
        tags: Vec<(Index, Block)>,
        all: Option<Block>,
    },
    Delegate(Index),
    /// A clause follows `catch_all`, which is to be the last.
    #[generate(lie, weight = 20)]
    AfterCatchAll(Clause),
}

#[derive(Generate)]
pub(super) enum Clause {
    Catch(Index),
    CatchAll,
    Delegate(Index),
}

/// The instructions after which the stack is polymorphic.
#[derive(Generate)]
pub(super) enum Exit {
    #[generate(weight = 0.5)]
    Unreachable,
    Branch(Index),
    Table(#[generate(len = 0..=4)] Vec<Index>, Index),
    Return,
    TailCall(Callee),
    Throw(Index),
    Rethrow(Index),
    /// Its labels need not take the same values.
    #[generate(lie, weight = 4)]
    MixedTable(#[generate(len = 1..=4)] Vec<Index>, Index),
    /// Of a function whose results are not those of this one.
    #[generate(lie, weight = 2)]
    MismatchedTailCall(Index),
    /// Of any block, whether or not it has caught something.
    #[generate(lie, weight = 2)]
    RethrowAny(Index),
    /// Its section ends inside it.
    #[generate(lie, weight = 8)]
    Unfinished(#[generate(range = 0..=2)] usize, Box<Self>),
    #[generate(extreme)]
    VastTable(Times),
    /// Its operands have this type.
    #[generate(lie, weight = 3)]
    Mistyped(ValType, Box<Self>),
}
