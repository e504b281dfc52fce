//! Valid PDF, PostScript and EPS files draw something in a real renderer.

use std::path::Path;
use std::process::Command;

use quickfuzz_formats::Profile;

use crate::support::Files;

const FILES: u64 = 20;

/// Now and then, a later mark covers the others in white, or a renderer's own bug keeps it going.
const MOST_BLANK: usize = 2;

/// PostScript that fails unless the program before it left both stacks as they were.
const STACKS_ARE_EMPTY: &str = "count 0 ne countdictstack 3 ne or {unbalanced} if";

/// Poppler 22.12 never finishes laying out some text fields.
fn within_time(program: &str) -> Command {
    let mut command = Command::new("timeout");
    command.args(["10", program]);
    command
}

fn poppler(file: &Path) -> Command {
    let mut command = within_time("pdftoppm");
    command.args(["-gray", "-r", "18", "-l", "1"]).arg(file);
    command
}

fn ghostscript(file: &Path) -> Command {
    let mut command = within_time("gs");
    command.args(["-q", "-dSAFER", "-dBATCH", "-dNOPAUSE", "-sstdout=%stderr", "-dLastPage=1"]);
    command.args(["-sDEVICE=pgmraw", "-r18", "-g50x50", "-sOutputFile=-"]);
    command.arg(file).args(["-c", STACKS_ARE_EMPTY]);
    command
}

/// Whether a binary PGM picture has any pixel that is not white.
fn has_ink(picture: &[u8]) -> bool {
    const END_OF_HEADER: &[u8] = b"\n255\n";

    let header = picture.windows(END_OF_HEADER.len()).position(|it| it == END_OF_HEADER);
    header.is_some_and(|at| picture[at + END_OF_HEADER.len()..].iter().any(|&grey| grey != 255))
}

fn assert_draws(name: &str, renderer: fn(&Path) -> Command) {
    let model = Files::of(name).profile(Profile::Valid).model();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("case.{name}"));
    let fails = |&seed: &u64| {
        std::fs::write(&file, model.generate(seed).unwrap()).unwrap();
        let output = renderer(&file).output().unwrap();
        assert_ne!(output.status.code(), Some(127), "the renderer is missing; run scripts/setup");
        !(output.status.success() && has_ink(&output.stdout))
    };
    let blank: Vec<_> = (0..FILES).filter(fails).collect();
    assert!(blank.len() <= MOST_BLANK, "the {name} files of seeds {blank:?} fail or draw nothing");
}

#[test]
fn pdf_files_draw_in_poppler() {
    assert_draws("pdf", poppler);
}

#[test]
fn ps_files_draw_in_ghostscript() {
    assert_draws("ps", ghostscript);
}

#[test]
fn eps_files_draw_in_ghostscript() {
    assert_draws("eps", ghostscript);
}
