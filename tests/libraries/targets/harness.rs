//! A harness as `cargo fuzz` makes it, with three bugs.

#![no_main]

fn has(data: &[u8], token: &[u8]) -> bool {
    data.windows(token.len()).any(|window| window == token)
}

#[inline(never)]
fn exponent(data: &[u8]) -> usize {
    1 / usize::from(!has(data, b"e-"))
}

#[inline(never)]
fn escape(data: &[u8]) {
    assert!(!has(data, b"\\u"));
}

#[inline(never)]
fn nesting(data: &[u8]) -> u8 {
    [0][usize::from(has(data, b"[["))]
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    std::hint::black_box((exponent(data), escape(data), nesting(data)));
});
