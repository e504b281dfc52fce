//! Holds the blocks that are found against what compilers and `objdump` say of the same files.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use iced_x86::{Decoder, DecoderOptions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;

fn shell(line: &str, path: &Path) -> String {
    let output = Command::new("sh").args(["-c", line]).arg(path).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn hex(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits.trim(), 16).ok()
}

fn addresses(code: &Code) -> BTreeSet<u64> {
    let breakpoints = code.blocks.iter().filter(|probe| probe.is_breakpoint());
    breakpoints.map(|probe| code.address + u64::from(probe.offset)).collect()
}

/// The text of each instruction, by its address.
fn disassemble(path: &Path) -> BTreeMap<u64, String> {
    let listing = shell(r#"objdump -d -j .text --no-show-raw-insn "$0""#, path);
    let lines = listing.lines().filter_map(|line| line.split_once(":\t"));
    lines.filter_map(|(address, text)| Some((hex(address)?, text.to_owned()))).collect()
}

#[test]
fn every_label_of_the_compiler_is_a_block_and_no_datum_is() {
    for compiler in
        ["gcc -O2", "gcc -O0", "gcc -O2 -no-pie -fno-pie", "g++ -O2 -xc++", "clang++ -O2 -xc++"]
    {
        let folder = TempDir::new().unwrap();
        let (program, stripped) = (folder.path().join("a"), folder.path().join("a.stripped"));
        let build = format!(r#"{compiler} -Wa,-L tests/programs/branches.c -o "$0""#);
        let symbols =
            shell(&format!(r#"{build} && strip "$0" -o "$0".stripped && nm "$0""#), &program);
        let blocks = addresses(&Code::read(&stripped).unwrap());
        let mut labels = 0;
        for line in symbols.lines() {
            let Some((address, name)) = line.split_once(" t ") else { continue };
            let address = hex(address).unwrap();
            // GCC's labels are `.L7`, and LLVM's `.LBB1_7`.
            let number = name.strip_prefix(".LBB").or(name.strip_prefix(".L")).unwrap_or("");
            if number.starts_with(|it: char| it.is_ascii_digit()) {
                // Without optimisation, a label that nothing jumps to is kept.
                assert!(
                    blocks.contains(&address) || compiler.ends_with("-O0"),
                    "{compiler}: {name}"
                );
                labels += usize::from(blocks.contains(&address));
            } else if name.starts_with("data_") {
                let length = if name.ends_with("instruction") { 2 } else { 16 };
                assert_eq!(
                    blocks.range(address..address + length).count(),
                    0,
                    "{compiler}: {name}"
                );
            }
        }
        assert!(labels >= 20, "{compiler}: {labels}");
    }
}

#[test]
fn in_real_files_blocks_are_instructions_and_nearly_every_branch_leads_to_one() {
    for (name, least_percent) in [("libxml2.so.2", 97), ("libjpeg.so.62", 80)] {
        let path = &Path::new("/usr/lib/x86_64-linux-gnu").join(name);
        let (code, listing) = (Code::read(path).unwrap(), disassemble(path));
        let blocks = addresses(&code);
        assert!(blocks.iter().all(|block| listing.contains_key(block)), "{name}");
        let jumps = listing.values().filter(|text| text.starts_with('j'));
        let targets = jumps.filter_map(|text| hex(text.split_whitespace().nth(1)?));
        let targets: BTreeSet<_> = targets.filter(|target| listing.contains_key(target)).collect();
        // The rest of libjpeg is in assembly that has no unwinding tables.
        let found = targets.intersection(&blocks).count();
        assert!(
            found > 2000 && found * 100 >= targets.len() * least_percent,
            "{name}: {found} of {}",
            targets.len()
        );
        for site in &code.sites {
            let text = &listing[&(code.address + u64::from(site.offset))];
            let is_call = text.contains("cmp") || text.contains("Equal") || text.contains("str");
            assert!(site.routine.is_none() || is_call, "{name}: {text}");
        }
    }
}

#[test]
fn with_every_probe_armed_each_changed_branch_leads_to_an_undefined_opcode_of_its_own() {
    let code = Code::read("/usr/lib/x86_64-linux-gnu/libxml2.so.2".as_ref()).unwrap();
    let mut armed = code.text.clone();
    code.blocks.iter().for_each(|probe| armed[probe.offset as usize] = probe.byte);
    let decode = |bytes: &[u8], at: u32| {
        Decoder::with_ip(64, &bytes[at as usize..], at.into(), DecoderOptions::NONE).decode()
    };
    let branches = code.blocks.iter().enumerate().filter(|(_, probe)| !probe.is_breakpoint());
    assert!(branches.clone().count() > 10_000);
    let mut alone = code.text.clone();
    for (index, probe) in branches {
        assert!(decode(&armed, probe.trap).is_invalid());
        assert_eq!(code.block_by_trap(probe.trap), Some(index));
        // The branch's own first byte may have a breakpoint.
        let leads = |bytes: &[u8], to: u32| {
            (1..=3).any(|back| {
                decode(bytes, probe.offset - back).near_branch_target() == u64::from(to)
            })
        };
        assert!(leads(&alone, probe.target));
        alone[probe.offset as usize] = probe.byte;
        assert!(leads(&alone, probe.trap));
        alone[probe.offset as usize] = code.text[probe.offset as usize];
    }
}

#[test]
fn a_file_that_is_no_program_has_no_code() {
    assert!(Code::read("Cargo.toml".as_ref()).is_none() && Code::read("/".as_ref()).is_none());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    /// The bytes are text, tables and handlers at once, and are rich in jumps.
    #[test]
    fn whatever_the_bytes_no_breakpoint_lies_inside_a_reached_instruction(
        text in prop::collection::vec(prop_oneof![0x70_u8..0x80, 0_u8..8, any::<u8>()], 2..200),
        split: prop::sample::Index,
    ) {
        let (start, end) = (0x1000, 0x1000 + text.len() as u64);
        let middle = start + 1 + split.index(text.len() - 1) as u64;
        let function = |range| Function { range, handlers: Some(middle) };
        let image = Image {
            text: &text,
            text_address: start,
            functions: vec![function(start..middle), function(middle..end)],
            segments: vec![(start, &text), (0, &text)],
            ..Image::default()
        };
        let code = Code::of(&image);
        let mut insides = Vec::new();
        flow::follow(&image, |it, _| insides.extend(it.ip() + 1..it.next_ip()));
        let (breakpoints, branches): (Vec<Probe>, Vec<_>) =
            code.blocks.iter().partition(|probe| probe.is_breakpoint());
        for Probe { trap, .. } in branches {
            prop_assert!(insides.contains(&(start + u64::from(trap))));
        }
        let sites = code.sites.iter().map(|site| site.offset);
        for offset in breakpoints.iter().map(|probe| probe.offset).chain(sites) {
            prop_assert!(!insides.contains(&(start + u64::from(offset))));
            prop_assert_ne!(text[offset as usize], BREAKPOINT);
        }
    }
}
