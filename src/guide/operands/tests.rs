use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quickfuzz_formats::{Options, Profile};

use super::*;

fn model(format: &str, profile: Profile) -> Model {
    let mut options = Options::default();
    (options.profile, options.size) = (profile, 10);
    quickfuzz_formats::all().find(|it| it.name() == format).unwrap().model(&options).unwrap()
}

fn constant(bytes: u8, have: u64, want: u64) -> Comparison {
    Comparison::Numbers { bytes, operands: [have, want], is_constant: true }
}

/// The files that are proposed for one without a tape, the most promising first.
fn patched(file: &[u8], comparisons: &[Comparison]) -> Vec<Vec<u8>> {
    let proposals = proposals::propose(&Layout::new(file, &[]), comparisons, true, |_| 0);
    let apply = |proposal: proposals::Proposal| match proposal.change {
        Change::Bytes(patches) => Patch::apply(&patches, file),
        Change::Tape(_) => panic!("there is no tape"),
    };
    proposals.into_iter().map(apply).collect()
}

/// The same for the file of `tape`, if bytes may not be changed.
fn encoded(model: &Model, tape: &Tape, comparisons: &[Comparison]) -> Vec<Vec<u8>> {
    let file = &model.replay(tape).unwrap();
    let fields = Survey { model, tape, file }.fields();
    let proposals = proposals::propose(&Layout::new(file, &fields), comparisons, false, |_| 0);
    let put = |proposal: proposals::Proposal| {
        let Change::Tape(literals) = &proposal.change else { panic!("{proposal:?}") };
        let literals: Vec<_> = literals.iter().map(|(place, it)| (place, it.clone())).collect();
        Some(model.put(tape, &literals).ok()??.0)
    };
    proposals.into_iter().filter_map(put).collect()
}

fn holds(files: &[Vec<u8>], part: &[u8]) -> bool {
    files.iter().any(|file| memmem::find(file, part).is_some())
}

fn png_size(file: &[u8]) -> [u64; 2] {
    [16, 20].map(|at| Integer::from_bytes(&file[at..at + 4], Order::BigEndian).bits)
}

#[test]
fn a_number_is_found_in_either_order_narrower_and_as_digits() {
    let comparison = [constant(4, 0x1234, 0xbeef)];
    assert_eq!(patched(b"a\x34\x12\0\0b", &comparison)[0], b"a\xef\xbe\0\0b");
    assert_eq!(patched(b"a\x12\x34b", &comparison)[0], b"a\xbe\xefb");
    assert_eq!(patched(b"[46601,4660]", &comparison)[..2], [b"[46601,48879]", b"[46601,48880]"]);
    assert!(patched(b"nothing", &comparison).is_empty());
}

#[test]
fn a_string_replaces_its_counterpart_or_the_start_of_it() {
    let strings = |have: &[u8]| [Comparison::Bytes([b"DOCTYPE".to_vec(), have.to_vec()])];
    assert_eq!(patched(b"<!abc>", &strings(b"abc")), [b"<!DOCTYPE>"]);
    assert_eq!(patched(b"<!abcd", &strings(b"abcd\0\x7f\x01\x02")), [b"<!DOCTYPE"]);
}

#[test]
fn a_value_that_occurs_once_and_a_wide_constant_come_first() {
    let comparisons = [constant(1, 7, 9), constant(2, 0x0101, 0x4142), constant(2, 0x0203, 0x4344)];
    let files = patched(b"\x01\x01 \x07 \x01\x01 \x01\x01 \x02\x03", &comparisons);
    assert_eq!(files[0], b"\x01\x01 \x07 \x01\x01 \x01\x01 CD");
}

#[test]
fn tokens_are_what_the_file_was_compared_with_and_lacks() {
    let strings = Comparison::Bytes([b"key".to_vec(), b"xmlns".to_vec()]);
    let comparisons = [strings, constant(4, 0x4142, 0x4344), constant(4, 0x7777, 0x8888)];
    assert_eq!(tokens(b"key=AB", &comparisons), [&b"xmlns"[..], b"CD"]);
}

#[test]
fn a_size_that_the_model_can_draw_stays_valid() {
    let (model, mut tried) = (model("png", Profile::Valid), 0);
    for tape in (0..20).map(|seed| model.record(seed)) {
        let [width, _] = png_size(&model.replay(&tape).unwrap());
        let files = encoded(&model, &tape, &[constant(4, width, 77)]);
        tried += usize::from(files.iter().any(|file| png_size(file)[0] == 77));
        assert!(!holds(
            &encoded(&model, &tape, &[constant(4, width, 0x5eed_1e55)])[..],
            b"IHDR\x5e"
        ));
    }
    assert!(tried >= 10, "{tried}");
}

#[test]
fn a_length_that_is_written_in_octal_is_found() {
    let (valid, mixed) = (model("tar", Profile::Valid), model("tar", Profile::Mixed));
    let is_reached = |seed| {
        let tape = valid.record(seed);
        let file = valid.replay(&tape).unwrap();
        let digits = str::from_utf8(file.get(124..135)?).ok()?;
        // A size of 0 is like too many other fields.
        let size = u64::from_str_radix(digits.trim(), 8).ok().filter(|&size| size > 0)?;
        let comparison = constant(8, size, 0o12_345_670_123);
        Some(holds(&encoded(&mixed, &tape, &[comparison]), b"12345670123"))
    };
    let reached: Vec<_> = (0..).filter_map(is_reached).take(10).collect();
    assert!(reached.iter().filter(|&&it| it).count() >= 5, "{reached:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_width_and_height_go_into_a_png_at_once(seed: u64, width in 1u64 << 24..1 << 32, height in 0u64..1 << 32) {
        let (valid, mixed) = (model("png", Profile::Valid), model("png", Profile::Mixed));
        let tape = valid.record(seed);
        let old = png_size(&valid.replay(&tape).unwrap());
        let apart = vec![constant(4, old[0], width), constant(4, old[1], height)];
        let packed = constant(8, old[1] << 32 | old[0], height << 32 | width);
        let loaded = constant(8, (old[0] << 32 | old[1]).swap_bytes(), (width << 32 | height).swap_bytes());
        for comparisons in [apart, vec![packed], vec![loaded]] {
            let files = encoded(&mixed, &tape, &comparisons);
            prop_assert!(files.iter().any(|file| png_size(file) == [width, height]), "{:?}", comparisons);
        }
    }

    #[test]
    fn any_comparison_gives_a_bounded_number_of_small_changes(
        file in prop::collection::vec(0u8..3, 0..200),
        strings in prop::array::uniform2(prop::collection::vec(0u8..3, 0..10)),
        bytes in prop::sample::select(&[1u8, 2, 4, 8][..]),
        operands in prop::array::uniform2(prop_oneof![0u64..3, any::<u64>()]),
    ) {
        let numbers = Comparison::Numbers { bytes, operands, is_constant: false };
        let files = patched(&file, &[numbers, Comparison::Bytes(strings)]);
        prop_assert!(files.len() <= 256 && files.iter().all(|it| it.len().abs_diff(file.len()) <= 20));
    }
}
