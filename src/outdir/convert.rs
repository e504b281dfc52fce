//! Between the schema and the live types of the layers below.

use quickfuzz_grammars::Description;

use super::Saved;
use super::schema::{self, Listing};
use crate::exec::call::{Call, Pass, Runtime};
use crate::exec::{self, Engine, HeapGuard};
use crate::input::Conditions;
use crate::stack;

impl From<&Conditions> for schema::Conditions {
    fn from(conditions: &Conditions) -> Self {
        let Conditions { options, is_guarded, is_valid } = conditions.clone();
        Self { options, guarded: is_guarded, valid: is_valid }
    }
}

impl From<&schema::Conditions> for Conditions {
    fn from(conditions: &schema::Conditions) -> Self {
        let schema::Conditions { options, guarded, valid } = conditions.clone();
        Self { options, is_guarded: guarded, is_valid: valid }
    }
}

impl From<&Description> for schema::Description {
    fn from(description: &Description) -> Self {
        let Description { main, start, vocabulary, files } = description.clone();
        Self { main, start, vocabulary, files }
    }
}

impl From<schema::Description> for Description {
    fn from(schema::Description { main, start, vocabulary, files }: schema::Description) -> Self {
        Self { main, start, vocabulary, files }
    }
}

impl From<&stack::Frame> for schema::Frame {
    fn from(frame: &stack::Frame) -> Self {
        let stack::Frame { function, file, line, module, offset, runtime, helper, .. } =
            frame.clone();
        Self { function, file, line, module, offset, runtime, helper }
    }
}

impl From<&schema::Frame> for stack::Frame {
    fn from(frame: &schema::Frame) -> Self {
        let schema::Frame { function, file, line, module, offset, runtime, helper } = frame.clone();
        Self { function, file, line, module, offset, runtime, helper, ..Self::default() }
    }
}

/// A stored stack, as frames that can name themselves.
pub(crate) fn frames(stack: &[schema::Frame]) -> Vec<stack::Frame> {
    stack.iter().map(Into::into).collect()
}

/// Both ways between a live enum and the schema's, whose variants have the same names.
macro_rules! mirror {
    ($name:ident: $($variant:ident),+) => {
        impl From<$name> for schema::$name {
            fn from(live: $name) -> Self {
                match live {
                    $($name::$variant => Self::$variant),+
                }
            }
        }

        impl From<schema::$name> for $name {
            fn from(stored: schema::$name) -> Self {
                match stored {
                    $(schema::$name::$variant => Self::$variant),+
                }
            }
        }
    };
}

mirror!(HeapGuard: Auto, Always, Off);
mirror!(Pass: Bytes, Text, Path, Stream);
mirror!(Runtime: Python, Node, Java);

impl From<Call> for schema::Call {
    fn from(Call { runtime, folder, module, function, pass, expected, .. }: Call) -> Self {
        let (runtime, pass) = (runtime.into(), pass.into());
        Self { runtime, folder, module, function, pass, expect: expected }
    }
}

impl From<schema::Call> for Call {
    fn from(
        schema::Call { runtime, folder, module, function, pass, expect }: schema::Call,
    ) -> Self {
        let (runtime, pass, driver) = (runtime.into(), pass.into(), Vec::new());
        Self { runtime, folder, module, function, pass, expected: expect, driver }
    }
}

impl From<&exec::Command> for schema::Command {
    fn from(command: &exec::Command) -> Self {
        let exec::Command { program, args, env, cwd, valgrind, call, .. } = command.clone();
        Self { program, args, env, cwd, valgrind, call: call.map(Into::into) }
    }
}

impl From<schema::Command> for exec::Command {
    fn from(schema::Command { program, args, env, cwd, valgrind, call }: schema::Command) -> Self {
        Self { program, args, env, cwd, valgrind, call: call.map(Into::into), ..Self::default() }
    }
}

impl From<&schema::Target> for exec::Target {
    fn from(target: &schema::Target) -> Self {
        let schema::Target { command, input_name, memory_limit, sandbox, allow_write, .. } =
            target.clone();
        let (usual, heap_guard) = (Self::new(command.into(), input_name), target.heap_guard.into());
        let second = target.compare.clone().map(Into::into);
        let keeps_product = target.round_trip || target.agree_on == schema::AgreeOn::Output;
        Self { memory_limit, sandbox, allow_write, heap_guard, second, keeps_product, ..usual }
    }
}

/// The target as it was run on the finding's input, and so with its options.
impl From<&schema::Record> for exec::Target {
    fn from(record: &schema::Record) -> Self {
        let mut target = Self::from(&record.target);
        target.command.options.clone_from(&record.conditions.options);
        if target.shares_options() {
            target
                .second
                .iter_mut()
                .for_each(|it| it.options.clone_from(&record.conditions.options));
        }
        target
    }
}

impl From<&Saved> for Listing {
    fn from(saved: &Saved) -> Self {
        let record = saved.record.clone();
        let is_open = !record.standing.ignored && record.standing.fixed_at.is_none();
        Self {
            kind: record.kind,
            signal: record.signal,
            count: record.count,
            path: saved.folder.clone(),
            id: record.id,
            guarded: record.conditions.guarded,
            outcome: record.outcome,
            signature: record.signature,
            target: saved.target.clone(),
            failing: record.failing && is_open,
            standing: record.standing,
            engine_only: record.engine != Engine::Spawn.to_string() && record.repeats.is_never(),
            engine: record.engine,
            repeats: record.repeats,
            case: record.case,
            sample: record.sample,
            action: record.action,
            options: record.conditions.options,
            input: saved.file("input"),
            input_bytes: record.input_bytes,
            minimized: saved.minimized().map(|path| path.to_string_lossy().into_owned()),
            shrinking: record.shrinking,
            message: record.message,
            stack: record.stack,
            group: super::place::group(&saved.record),
            damage: saved.damage.iter().map(ToString::to_string).collect(),
        }
    }
}
