//! The engine for `--call`, whose server is one of `drivers/`.

use std::fs::File;
use std::io::{self, Read};

use super::link::{Link, Wiring};
use super::persistent::{Answer, Callee, Persistent};
use super::{afl, preload};
use crate::exec::call::{EDGES, Runtime};
use crate::exec::coverage::Counters;
use crate::exec::supervisor::program::Program;

/// Compiled code would throw its commonest exceptions without a stack, garbage would pile up to a
/// quarter of the machine's memory, and a method that its probes make large would stay slow.
const JAVA_DEFAULTS: &str =
    "-XX:-OmitStackTraceInFastThrow -XX:MaxNewSize=64m -XX:-DontCompileHugeMethods ";

pub(super) struct Driver(Counters);

/// Makes `program` start the driver that serves.
pub(super) fn prepare(program: &mut Program) -> io::Result<(File, Wiring)> {
    if program.serve_calls()? == Some(Runtime::Java) {
        program.prepend("JAVA_TOOL_OPTIONS", JAVA_DEFAULTS)?;
    }
    preload::wire()
}

/// Also gives the tokens that a server has left before its greeting.
pub(super) fn connect(
    link: Link,
    mut exchange: File,
    map_id: i32,
) -> io::Result<(Persistent<Driver>, Vec<Vec<u8>>)> {
    let mut tokens = Vec::new();
    exchange.read_to_end(&mut tokens)?;
    let driver = Driver(Counters::attach(map_id, EDGES)?);
    Ok((Persistent::new(link, exchange, driver), afl::split_tokens(&tokens)))
}

impl Callee for Driver {
    const SHARES_INPUT: bool = false;

    fn order(&mut self, _length: usize, _is_recorded: bool) -> io::Result<u32> {
        Ok(0)
    }

    fn read_answer(&mut self, status: u8, left: &[u8]) -> Answer {
        self.0.clear();
        for hit in left.as_chunks().0.iter().copied().map(u32::from_ne_bytes) {
            self.0.set((hit >> u8::BITS) as usize, hit as u8);
        }
        Answer { code: status, ..Answer::default() }
    }

    fn edges(&self) -> usize {
        self.0.edges()
    }
}
