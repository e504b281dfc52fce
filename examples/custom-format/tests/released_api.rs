//! The released API of the crate `quickfuzz`. This file compiles only while each item is there with
//! its signature, so add to it and never change a line.

#![allow(dead_code, reason = "the test is that it compiles")]

use std::process::ExitCode;

const MAIN_WITH: fn(&'static [quickfuzz::Format]) -> ExitCode = quickfuzz::main_with;

/// They are the items of the crates below, whose own `released_api.rs` pins them.
fn reexports(
    format: quickfuzz::Format,
    output: quickfuzz::Output,
    value: &dyn quickfuzz::Encode,
    tape: quickfuzz::generate::Tape,
) {
    let _: (quickfuzz_formats::Format, quickfuzz_formats::Output) = (format, output);
    let _: (&dyn quickfuzz_formats::Encode, quickfuzz_formats::Tape) = (value, tape);
}

fn parts(out: &mut quickfuzz::Output) {
    use quickfuzz::{Checksum, Claim, Fill, Part};

    fn part<T: quickfuzz::generate::Generate + Copy + Default + std::fmt::Debug + Send + Sync>() -> T
    {
        T::default()
    }
    let _: fn(Claim, u64, u32) -> u64 = Claim::of;
    let (claim, len): (Claim, usize) = (part(), 0);
    let _: (u8, u16, u32, u64) = (claim.u8(len), claim.u16(len), claim.u32(len), claim.u64(len));
    let _: (u32, Vec<u8>) = (part::<Checksum>().of(0_u32), part::<Fill>().bytes(len));
    part::<Part>().write(out, |_: &mut quickfuzz::Output| {});
}
