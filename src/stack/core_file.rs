//! A small ELF core file (elf(5)) of one stopped thread.
//!
//! With it gdb explains the very crash that we saw, whichever wrappers started the process, and
//! needs no permission to trace. The kernel's own core files go where the system says, at any size.

use std::fs;

use object::elf::{ET_CORE, NT_AUXV, NT_PRSTATUS, PF_R, PF_W, PT_LOAD, PT_NOTE};

use super::Thread;
use crate::linux::maps::Mapping;

const MOST_BYTES: u64 = 16 << 20;
const MOST_SEGMENTS: usize = 4096;

const HEADER_BYTES: u16 = 64;
const SEGMENT_HEADER_BYTES: u16 = 56;

/// Offsets in `struct elf_prstatus`.
const STATUS_PID: usize = 32;
const STATUS_REGISTERS: usize = 112;

struct Segment {
    kind: u32,
    address: u64,
    content: Vec<u8>,
}

pub(crate) fn core_file(thread: &Thread) -> Vec<u8> {
    let mut segments = vec![Segment { kind: PT_NOTE, address: 0, content: notes(thread) }];
    segments.extend(memory(thread));

    let mut file = header(thread, segments.len() as u16);
    let mut position = file.len() + segments.len() * usize::from(SEGMENT_HEADER_BYTES);
    for Segment { kind, address, content } in &segments {
        let length = content.len() as u64;
        file.extend([*kind, PF_R | PF_W].map(u32::to_le_bytes).as_flattened());
        let words = [position as u64, *address, 0, length, length, 1];
        file.extend(words.map(u64::to_le_bytes).as_flattened());
        position += content.len();
    }
    for segment in segments {
        file.extend(segment.content);
    }
    file
}

fn header(thread: &Thread, segments: u16) -> Vec<u8> {
    let mut header = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
    header.extend(
        [ET_CORE, thread.registers.machine.elf_number].map(u16::to_le_bytes).as_flattened(),
    );
    header.extend(1_u32.to_le_bytes());
    header.extend([0, HEADER_BYTES.into(), 0].map(u64::to_le_bytes).as_flattened());
    header.extend(0_u32.to_le_bytes());
    let sizes = [HEADER_BYTES, SEGMENT_HEADER_BYTES, segments, 0, 0, 0];
    header.extend(sizes.map(u16::to_le_bytes).as_flattened());
    header
}

/// The registers, and the auxiliary vector, through which gdb finds the program and its libraries.
fn notes(thread: &Thread) -> Vec<u8> {
    let mut status = vec![0; STATUS_REGISTERS];
    status[STATUS_PID..][..4].copy_from_slice(&thread.id.as_raw_pid().to_le_bytes());
    status.extend(thread.registers.set.iter().chain(&[0]).flat_map(|word| word.to_le_bytes()));
    let auxiliary = fs::read(format!("/proc/{}/auxv", thread.id)).unwrap_or_default();

    let mut notes = Vec::new();
    for (kind, content) in [(NT_PRSTATUS, status), (NT_AUXV, auxiliary)] {
        notes.extend([5, content.len() as u32, kind].map(u32::to_le_bytes).as_flattened());
        notes.extend(b"CORE\0\0\0\0");
        notes.extend(content);
    }
    notes
}

/// The stack, and then the smallest mappings, which hold the loader's lists. gdb reads code from
/// the files.
fn memory(thread: &Thread) -> Vec<Segment> {
    let pointer = thread.registers.stack_pointer();
    let length = |mapping: &Mapping| mapping.range.end - mapping.range.start;
    let mut data: Vec<_> =
        thread.mappings.iter().filter(|mapping| mapping.is_readable && !mapping.is_code).collect();
    // After an overflow the pointer is just below its stack.
    let stack = data.iter().position(|mapping| mapping.range.end > pointer);
    let stack = stack.map(|index| data.remove(index).range.clone()).map(|stack| {
        let start = stack.start.max(pointer.saturating_sub(4096));
        start..stack.end.min(start + MOST_BYTES / 4)
    });
    data.sort_by_key(|mapping| length(mapping));

    let mut room = MOST_BYTES;
    let ranges = stack.into_iter().chain(data.iter().map(|mapping| mapping.range.clone()));
    let fitting = ranges.take(MOST_SEGMENTS).map_while(|range| {
        room = room.checked_sub(range.end - range.start)?;
        Some(range)
    });
    let read = fitting.filter_map(|range| {
        let mut content = vec![0; (range.end - range.start) as usize];
        thread.read(range.start, &mut content).ok()?;
        Some(Segment { kind: PT_LOAD, address: range.start, content })
    });
    read.collect()
}
