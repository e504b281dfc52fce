//! Compiled programs, and captured packets.

mod elf;
mod pcap;
mod record;
mod wasm;

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    elf::FORMAT,
    wasm::FORMAT,
    pcap::FORMAT,
    // One a line.
];

pub(crate) const READERS: &[Reader] =
    &[elf::tree::read, wasm::tree::read, pcap::tree::read_pcap, pcap::tree::read_pcapng];
