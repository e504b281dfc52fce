//! The public API that has been released. This file compiles only while each item is there with its
//! signature, so add to it and never change a line.

#![allow(dead_code, reason = "the test is that it compiles")]
#![deny(unexpected_cfgs)]

use std::fmt::{Arguments, Debug, Display};
use std::ops::{ControlFlow, Deref, DerefMut};
use std::panic::{RefUnwindSafe, UnwindSafe};

use quickfuzz_formats::{Encode, EncodeError, Format, Model, Options, Output};
use quickfuzz_generate::{Count, Counts, Error, Generate, Goal, Profile, Role, Tape};

/// `unexpected_cfgs` refuses a feature that the manifest no longer has.
const FEATURES: &[bool] = &[
    cfg!(feature = "default"),
    cfg!(feature = "all"),
    cfg!(feature = "archive"),
    cfg!(feature = "code"),
    cfg!(feature = "document"),
    cfg!(feature = "image"),
    cfg!(feature = "markup"),
    cfg!(feature = "media"),
    cfg!(feature = "pki"),
    cfg!(feature = "binary"),
    cfg!(feature = "data"),
];

mod format {
    use super::*;

    fn traits()
    where
        Format: Clone + Copy + Debug + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe,
    {
    }
    const fn new<T: Generate + Encode>(name: &'static str, about: &'static str) -> Format {
        Format::new::<T>(name, about)
    }
    const fn with_extension(it: Format, extension: &'static str) -> Format {
        Format::with_extension(it, extension)
    }
    const fn with_aliases(it: Format, aliases: &'static [&'static str]) -> Format {
        Format::with_aliases(it, aliases)
    }
    const fn with_family(it: Format, family: &'static str) -> Format {
        Format::with_family(it, family)
    }
    const fn with_sandbox(it: Format) -> Format {
        Format::with_sandbox(it)
    }
    const fn with_density(it: Format, density: u32) -> Format {
        Format::with_density(it, density)
    }
    const fn with_depth(it: Format, depth: u32) -> Format {
        Format::with_depth(it, depth)
    }
    fn name(it: &Format) -> &'static str {
        Format::name(it)
    }
    fn about(it: &Format) -> &'static str {
        Format::about(it)
    }
    fn extension(it: &Format) -> &'static str {
        Format::extension(it)
    }
    fn aliases(it: &Format) -> &'static [&'static str] {
        Format::aliases(it)
    }
    fn family(it: &Format) -> &'static str {
        Format::family(it)
    }
    fn needs_sandbox(it: &Format) -> bool {
        Format::needs_sandbox(it)
    }
    fn model(it: &Format, options: &Options) -> Result<Model, Error> {
        Format::model(it, options)
    }
}

mod encode_error {
    use super::*;

    fn traits()
    where
        EncodeError: Clone + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send,
        EncodeError: Sync + Unpin + UnwindSafe + std::error::Error,
    {
    }
    fn variants() {
        let _: fn(String) -> EncodeError = EncodeError::Panic;
        let _: fn(usize) -> EncodeError = EncodeError::OverBudget;
    }
}

mod model {
    use super::*;

    fn traits()
    where
        Model: Debug + Send + Sync + Unpin,
    {
    }
    fn generate(it: &Model, seed: u64) -> Result<Vec<u8>, EncodeError> {
        Model::generate(it, seed)
    }
    fn record(it: &Model, seed: u64) -> Tape {
        Model::record(it, seed)
    }
    fn replay(it: &Model, tape: &Tape) -> Result<Vec<u8>, EncodeError> {
        Model::replay(it, tape)
    }
    fn mutate(
        it: &Model,
        tape: &Tape,
        donor: &Tape,
        seed: u64,
    ) -> Result<(Vec<u8>, Tape), EncodeError> {
        Model::mutate(it, tape, donor, seed)
    }
    fn describe(it: &Model, tape: &Tape) -> String {
        Model::describe(it, tape)
    }
    fn lies(it: &Model, tape: &Tape) -> Vec<String> {
        Model::lies(it, tape)
    }
    fn shrink(
        it: &Model,
        tape: &Tape,
        still_fails: impl FnMut(Vec<u8>) -> ControlFlow<(), bool>,
    ) -> Tape {
        Model::shrink(it, tape, still_fails)
    }
    fn predict(it: &Model) -> Counts {
        Model::predict(it)
    }
    fn sample(it: &Model, count: u64, seed: u64) -> Counts {
        Model::sample(it, count, seed)
    }
}

mod options {
    use super::*;

    fn traits()
    where
        Options: Clone + Debug + Default + Send + Sync + Unpin,
    {
    }
    fn fields(it: Options) {
        let _: u32 = it.size;
        let _: usize = it.budget;
        let _: Profile = it.profile;
        let _: Goal = it.goal;
        let _: Vec<String> = it.only;
        let _: Vec<String> = it.without;
        let _: Vec<(String, f64)> = it.weights;
    }
}

mod output {
    use super::*;

    fn traits()
    where
        Output: Debug + Deref<Target = Vec<u8>> + DerefMut + RefUnwindSafe + Send + Sync,
        Output: Unpin + UnwindSafe,
    {
    }
    fn new(budget: usize) -> Output {
        Output::new(budget)
    }
    fn room(it: &Output) -> usize {
        Output::room(it)
    }
    fn nested(it: &Output, encode: impl FnOnce(&mut Output)) -> Vec<u8> {
        Output::nested(it, encode)
    }
    fn put(it: &mut Output, bytes: impl AsRef<[u8]>) {
        Output::put(it, bytes)
    }
    fn write_fmt(it: &mut Output, arguments: Arguments<'_>) {
        Output::write_fmt(it, arguments)
    }
    fn into_bytes(it: Output) -> Vec<u8> {
        Output::into_bytes(it)
    }
}

fn all() -> impl Iterator<Item = &'static Format> {
    quickfuzz_formats::all()
}

mod encode {
    use super::*;

    /// It has only the methods that an encoder must have.
    struct Own;

    impl Encode for Own {
        fn encode(&self, _: &mut Output) {}
    }

    fn encode(it: &dyn Encode, out: &mut Output) {
        it.encode(out)
    }
}

fn reexports(it: (Count, Counts, Error, Goal, Profile, Role, Tape)) {
    use quickfuzz_formats as ours;
    let _: (ours::Count, ours::Counts, ours::Error, ours::Goal) = (it.0, it.1, it.2, it.3);
    let _: (ours::Profile, ours::Role, ours::Tape) = (it.4, it.5, it.6);
}

#[test]
#[cfg(feature = "all")]
fn aliases_keep_their_formats() {
    for (alias, name) in [
        ("dib", "bmp"),
        ("cur", "ico"),
        ("icon", "ico"),
        ("jpg", "jpeg"),
        ("jfif", "jpeg"),
        ("apng", "png"),
        ("pbm", "pnm"),
        ("pgm", "pnm"),
        ("ppm", "pnm"),
        ("pam", "pnm"),
        ("netpbm", "pnm"),
        ("targa", "tga"),
        ("tif", "tiff"),
        ("bigtiff", "tiff"),
        ("mp3", "id3"),
        ("id3v2", "id3"),
        ("mid", "midi"),
        ("smf", "midi"),
        ("oga", "ogg"),
        ("vorbis", "ogg"),
        ("opus", "ogg"),
        ("truetype", "ttf"),
        ("wave", "wav"),
        ("gv", "dot"),
        ("graphviz", "dot"),
        ("htm", "html"),
        ("regexp", "regex"),
        ("pcre", "regex"),
        ("frag", "glsl"),
        ("essl", "glsl"),
        ("javascript", "js"),
        ("ecmascript", "js"),
        ("cl", "lisp"),
        ("common-lisp", "lisp"),
        ("py", "python"),
        ("python3", "python"),
        ("bash", "sh"),
        ("shell", "sh"),
        ("gz", "gzip"),
        ("ics", "ical"),
        ("icalendar", "ical"),
        ("epsf", "eps"),
        ("epsi", "eps"),
        ("postscript", "ps"),
        ("asn.1", "asn1"),
        ("ber", "asn1"),
        ("x.509", "x509"),
        ("der", "x509"),
        ("cer", "x509"),
        ("pem", "crt"),
    ] {
        let found = quickfuzz_formats::all().find(|format| format.aliases().contains(&alias));
        assert_eq!(found.map(Format::name), Some(name), "{alias}");
    }
}

mod literals {
    use quickfuzz_formats::{Literal, Place};

    use super::*;

    fn places(it: &Model, tape: &Tape) -> Vec<Place> {
        Model::places(it, tape)
    }
    fn put(
        it: &Model,
        tape: &Tape,
        literals: &[(&Place, Literal)],
    ) -> Result<Option<(Vec<u8>, Tape)>, EncodeError> {
        Model::put(it, tape, literals)
    }
}
