//! Formats whose encoders fail.

use quickfuzz::generate::Generate;
use quickfuzz::{Encode, Format, Output};

/// Panics when its number is below `LIMIT`.
#[derive(Generate)]
#[generate(crate = quickfuzz::generate)]
struct Panics<const LIMIT: u8>(#[generate(range = 0..4)] u8);

impl<const LIMIT: u8> Encode for Panics<LIMIT> {
    fn encode(&self, out: &mut Output) {
        assert!(self.0 >= LIMIT, "a planted fault");
        out.put("fine");
    }
}

#[derive(Generate)]
#[generate(crate = quickfuzz::generate)]
struct Oversized;

impl Encode for Oversized {
    fn encode(&self, out: &mut Output) {
        out.put(vec![0; out.room() + 1]);
    }
}

const FORMATS: &[Format] = &[
    Format::new::<Panics<0>>("gif", "Replaces a built-in format"),
    Format::new::<Panics<2>>("sometimes", "Panics now and then"),
    Format::new::<Panics<4>>("always", "Always panics"),
    Format::new::<Oversized>("oversized", "Never fits"),
];

fn main() -> std::process::ExitCode {
    quickfuzz::main_with(FORMATS)
}
