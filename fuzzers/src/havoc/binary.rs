//! Edits of bits, integers and blocks.

use rand::Rng;

use super::{Edit, Editor};

/// Edits that keep the length are listed more often: they leave every later offset right.
pub(super) const EDITS: &[Edit] = &[
    flip_bit,
    flip_bit,
    flip_bit,
    set_byte,
    set_byte,
    set_boundary,
    set_boundary,
    set_boundary,
    set_boundary,
    set_length,
    add_a_little,
    add_a_little,
    add_a_little,
    copy_over,
    fill,
    swap_blocks,
    delete_block,
    clone_block,
    repeat_block,
    insert_run,
    insert_noise,
    truncate,
];

/// Reads an integer of some width and byte order, and writes back what `change` makes of it.
/// `change` is also given the width in bits.
fn change_integer(editor: &mut Editor, change: fn(&mut Editor, u64, usize) -> u64) {
    let width = editor.pick(&[1, 1, 1, 2, 2, 2, 4, 4, 4, 8]);
    let Some(field) = editor.field(width) else {
        return;
    };
    let is_big_endian = editor.rng.random();
    let reorder = |bytes: &mut [u8]| {
        if is_big_endian {
            bytes.reverse();
        }
    };
    let mut bytes = [0; 8];
    bytes[..width].copy_from_slice(&editor.bytes[field.clone()]);
    reorder(&mut bytes[..width]);
    bytes = change(editor, u64::from_le_bytes(bytes), width * 8).to_le_bytes();
    reorder(&mut bytes[..width]);
    editor.bytes[field].copy_from_slice(&bytes[..width]);
}

fn flip_bit(editor: &mut Editor) {
    if let Some(field) = editor.field(1) {
        editor.bytes[field.start] ^= 1 << editor.below(8);
    }
}

fn set_byte(editor: &mut Editor) {
    if let Some(field) = editor.field(1) {
        editor.bytes[field.start] ^= editor.rng.random_range(1..=u8::MAX);
    }
}

/// Zero, the sign bit or another power of two, or a neighbour of one of those.
fn set_boundary(editor: &mut Editor) {
    change_integer(editor, |editor, _, bits| {
        let boundary: u64 = match editor.below(3) {
            0 => 0,
            1 => 1 << (bits - 1),
            _ => 1 << editor.below(bits),
        };
        boundary.wrapping_add_signed(editor.pick(&[-2, -1, -1, -1, 0, 0, 0, 1]))
    });
}

/// A value that passes for an offset or a length within the file, or only just fails to.
fn set_length(editor: &mut Editor) {
    change_integer(editor, |editor, _, _| (editor.gap() + editor.below(3)) as u64);
}

fn add_a_little(editor: &mut Editor) {
    change_integer(editor, |editor, value, _| {
        let step = editor.magnitude(32) as i64;
        value.wrapping_add_signed(editor.pick(&[step, -step]))
    });
}

fn copy_over(editor: &mut Editor) {
    if let Some(from) = editor.block()
        && let Some(to) = editor.field(from.len())
    {
        editor.bytes.copy_within(from, to.start);
    }
}

fn filler(editor: &mut Editor) -> u8 {
    let any = editor.rng.random();
    editor.pick(&[0x00, 0xff, any])
}

fn fill(editor: &mut Editor) {
    if let Some(block) = editor.block() {
        let byte = filler(editor);
        editor.bytes[block].fill(byte);
    }
}

fn swap_blocks(editor: &mut Editor) {
    if let (Some(a), Some(b)) = (editor.block(), editor.block()) {
        editor.swap(a, b);
    }
}

fn delete_block(editor: &mut Editor) {
    if let Some(block) = editor.block() {
        editor.replace(block, &[]);
    }
}

fn clone_block(editor: &mut Editor) {
    if let Some(block) = editor.block() {
        let (at, copy) = (editor.gap(), editor.bytes[block].to_vec());
        editor.insert(at, &copy);
    }
}

fn repeat_block(editor: &mut Editor) {
    if let Some(block) = editor.block() {
        editor.repeat(block);
    }
}

fn insert_run(editor: &mut Editor) {
    let (at, run) = (editor.gap(), vec![filler(editor); editor.magnitude(2048)]);
    editor.insert(at, &run);
}

fn insert_noise(editor: &mut Editor) {
    let (at, mut noise) = (editor.gap(), vec![0; editor.magnitude(32)]);
    editor.rng.fill(&mut noise[..]);
    editor.insert(at, &noise);
}

fn truncate(editor: &mut Editor) {
    let length = editor.gap();
    editor.bytes.truncate(length);
}
