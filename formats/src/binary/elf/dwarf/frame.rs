//! Call frame information (§6.4), and its form in `.eh_frame` by the Linux Standard Base.

use quickfuzz_generate::Generate;

use super::expression::Expression;
use crate::binary::record::{Flaw, Record};
use crate::parts::Times;

/// One common information entry, and the descriptions that use it.
#[derive(Generate)]
pub(in crate::binary::elf) struct Frames {
    #[generate(with = |source| *source.pick(&[1, 3, 4]))]
    version: u8,
    /// Only `.eh_frame` has one.
    augmentation: Option<Augmentation>,
    #[generate(range = 1..=4)]
    code_alignment: u8,
    #[generate(range = -8..=8)]
    data_alignment: i8,
    return_address: Register,
    #[generate(len = 0..=2)]
    initial: Vec<Rule>,
    #[generate(len = 0..=2)]
    descriptions: Vec<Description>,
    flaws: (Flaw, Flaw),
}

#[derive(Generate)]
struct Augmentation {
    /// Pointers have 2ⁿ bytes.
    #[generate(range = 1..=3)]
    width: u8,
    is_signed: bool,
    is_relative: bool,
    personality: Option<u16>,
    has_language_data: bool,
    is_signal_handler: bool,
}

#[derive(Generate)]
struct Description {
    start: u16,
    len: u8,
    #[generate(mean = 4)]
    rules: Vec<Rule>,
}

#[derive(Clone, Copy, Generate)]
struct Register(#[generate(range = 0..34)] u8);

/// §6.4.2.
#[derive(Generate)]
enum Rule {
    /// By a number of 6, 8, 16 or 32 bits.
    Advance(#[generate(range = 0..=3)] u8, u8),
    Offset(Register, u8),
    Restore(Register),
    /// Restored, undefined, unchanged, or the base of the frame.
    OfRegister(#[generate(with = |source| *source.pick(&[0x06, 0x07, 0x08, 0x0d]))] u8, Register),
    /// Saved at an offset or in another register, or the frame's base with its offset.
    WithOperand(
        #[generate(with = |source| *source.pick(b"\x05\x09\x0c\x11\x12\x14\x15\x2f"))] u8,
        Register,
        Register,
    ),
    /// The offset of the frame, or the size of the arguments.
    Size(#[generate(with = |source| *source.pick(&[0x0e, 0x13, 0x2e]))] u8, Register),
    FrameExpression(Expression),
    Expression {
        is_value: bool,
        register: Register,
        expression: Expression,
    },
    /// The state is remembered and restored.
    Remembered,
    WindowSave,
    #[generate(extreme)]
    NeverRestored(Times),
    #[generate(lie)]
    NeverRemembered,
}

impl Frames {
    pub fn encode(&self, out: &mut Record, is_for_exceptions: bool) {
        let (common, word) = (out.len(), out.word);
        let augmentation = self.augmentation.as_ref().filter(|_| is_for_exceptions);
        let version = if is_for_exceptions { self.version.min(3) } else { self.version };
        entry(out, self.flaws.0, &self.initial, &mut |out| {
            out.u32(if is_for_exceptions { 0 } else { u32::MAX }).u8(version);
            out.text(augmentation.map(Augmentation::letters).unwrap_or_default());
            if version == 4 {
                out.u8(word).u8(0);
            }
            out.u8(self.code_alignment).signed(self.data_alignment).u8(self.return_address.0);
            augmentation.map(|it| out.measured(1, |out| it.encode(out)));
        });
        let width = augmentation.map_or(word, |it| 1 << it.width);
        for description in &self.descriptions {
            entry(out, self.flaws.1, &description.rules, &mut |out| {
                let pointer = if is_for_exceptions { out.len() - common } else { common };
                out.u32(pointer)
                    .int(description.start.into(), width)
                    .int(description.len.into(), width);
                match augmentation {
                    Some(it) if it.has_language_data => out.u8(width).int(0, width),
                    Some(_) => out.u8(0),
                    None => out,
                };
            });
        }
        if is_for_exceptions {
            out.u32(0);
        }
    }
}

fn entry(out: &mut Record, flaw: Flaw, rules: &[Rule], header: &mut dyn FnMut(&mut Record)) {
    let (start, word) = (out.len(), out.word);
    out.flawed(flaw, |out| {
        out.measured(4, |out| {
            header(out);
            rules.iter().for_each(|rule| rule.encode(out));
            out.pad(start, word);
        });
    });
}

impl Augmentation {
    fn letters(&self) -> String {
        let present = [
            true,
            self.personality.is_some(),
            self.has_language_data,
            true,
            self.is_signal_handler,
        ];
        "zPLRS"
            .chars()
            .zip(present)
            .filter_map(|(letter, is_there)| is_there.then_some(letter))
            .collect()
    }

    fn encode(&self, out: &mut Record) {
        let encoding =
            (self.width + 1) | u8::from(self.is_signed) << 3 | u8::from(self.is_relative) << 4;
        if let Some(address) = self.personality {
            out.u8(encoding).int(address.into(), 1 << self.width);
        }
        if self.has_language_data {
            out.u8(encoding);
        }
        out.u8(encoding);
    }
}

impl Rule {
    fn encode(&self, out: &mut Record) {
        const REMEMBER: u8 = 0x0a;
        const RESTORE: u8 = 0x0b;
        match *self {
            Self::Advance(0, by) => _ = out.u8(0x40 | by & 0x3f),
            Self::Advance(size, by) => _ = out.u8(1 + size).int(by.into(), 1 << (size - 1)),
            Self::Offset(register, offset) => _ = out.u8(0x80 | register.0).unsigned(offset),
            Self::Restore(register) => _ = out.u8(0xc0 | register.0),
            Self::OfRegister(code, operand) | Self::Size(code, operand) => {
                _ = out.u8(code).u8(operand.0)
            }
            Self::WithOperand(code, register, operand) => {
                _ = out.u8(code).u8(register.0).u8(operand.0)
            }
            Self::FrameExpression(ref expression) => expression.encode(out.u8(0x0f), None),
            Self::Expression { is_value, register, ref expression } => {
                expression.encode(out.u8(if is_value { 0x16 } else { 0x10 }).u8(register.0), None);
            }
            Self::Remembered => out.put([REMEMBER, RESTORE]),
            Self::WindowSave => out.push(0x2d),
            Self::NeverRestored(times) => _ = out.many(times, |out| out.push(REMEMBER)),
            Self::NeverRemembered => out.push(RESTORE),
        }
    }
}
