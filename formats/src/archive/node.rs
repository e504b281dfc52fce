//! What every archive says of a member: its path, type, contents, permissions, owner and time.

use quickfuzz_generate::Generate;

use super::path::{Path, Target, Tree};
use crate::Output;
use crate::parts::{Blob, Boundary, Fill, Number, Phrase, Times};

#[derive(Generate)]
pub(super) struct Node {
    path: Path,
    pub kind: Kind,
    mode: Mode,
    pub owner: Owner,
    pub modified: Time,
}

#[derive(Generate)]
pub(super) enum Kind {
    #[generate(weight = 8)]
    File(Content),
    #[generate(weight = 3)]
    Directory,
    #[generate(weight = 2)]
    Symlink(Target),
    HardLink(Target),
    #[generate(weight = 0.3)]
    Fifo,
    #[generate(weight = 0.3)]
    CharacterDevice(Device),
    #[generate(weight = 0.3)]
    BlockDevice(Device),
}

/// Linux keeps these major numbers for experiments, so an unpacked node leads to no real device.
#[derive(Generate)]
pub(super) struct Device {
    #[generate(range = 60..=63)]
    major: u8,
    minor: Number<0, 255>,
}

#[derive(Generate)]
pub(super) enum Content {
    Empty,
    #[generate(weight = 3)]
    Lines {
        text: Phrase,
        #[generate(range = 1..=12)]
        count: u8,
        #[generate(with = |source| *source.pick(&["\n", "\r\n", "\r", "\r\n\x1a"]))]
        end: &'static str,
    },
    #[generate(weight = 3)]
    Binary(Blob),
    /// Several of a reader's blocks.
    #[generate(weight = 0.2)]
    Pages(#[generate(range = 500..=3000)] u16, Fill),
    /// More than a decompressor's window.
    #[generate(extreme)]
    Windows(#[generate(range = 32_000..=140_000)] u32, Fill),
    #[generate(extreme)]
    Zeros(Times),
}

#[derive(Generate)]
enum Mode {
    #[generate(weight = 5)]
    Usual,
    ReadOnly,
    Unreadable,
    /// With the set-user, set-group and sticky bits.
    Any(#[generate(range = 0..=0o7777)] u16),
    #[generate(lie, weight = 0.5)]
    OtherType(#[generate(range = 0..16)] u8),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Owner {
    Root,
    User(#[generate(range = 1000..=u16::MAX)] u16),
    /// Too large for 16 bits, and mostly for tar's seven octal digits.
    #[generate(weight = 0.3)]
    Wide(#[generate(range = 1 << 16..=1 << 24)] u32),
    #[generate(lie, weight = 0.5)]
    Boundary(Boundary),
}

/// Seconds since 1970.
#[derive(Clone, Copy, Generate)]
pub(super) enum Time {
    #[generate(weight = 5)]
    Past(#[generate(range = 315_532_800..=1_700_000_000)] u32),
    Epoch,
    After2038(#[generate(range = 1 << 31..=u32::MAX)] u32),
    #[generate(lie, weight = 0.5)]
    Boundary(Boundary),
}

/// A [`Node`] with its references looked up.
pub(super) struct Member<'a> {
    pub node: &'a Node,
    pub path: Vec<u8>,
    /// The contents of a file, or the target of a link.
    pub data: Vec<u8>,
}

impl Node {
    pub fn resolve(&self, tree: &mut Tree, out: &Output) -> Member<'_> {
        let path = self.path.resolve(tree, out);
        let data = match &self.kind {
            Kind::File(content) => content.bytes(out),
            Kind::Symlink(target) | Kind::HardLink(target) => target.resolve(&path, tree, out),
            _ => Vec::new(),
        };
        tree.add(&path, matches!(self.kind, Kind::Directory | Kind::Symlink(_)));
        Member { node: self, path, data }
    }

    /// The type and the permissions, as in `st_mode`.
    pub fn mode(&self) -> u32 {
        let (kind, usual) = match self.kind {
            Kind::File(_) | Kind::HardLink(_) => (0o10, 0o644),
            Kind::Directory => (0o04, 0o755),
            Kind::Symlink(_) => (0o12, 0o777),
            Kind::Fifo => (0o01, 0o644),
            Kind::CharacterDevice(_) => (0o02, 0o600),
            Kind::BlockDevice(_) => (0o06, 0o600),
        };
        match self.mode {
            Mode::Usual => kind << 12 | usual,
            Mode::ReadOnly => kind << 12 | usual & 0o555,
            Mode::Unreadable => kind << 12,
            Mode::Any(bits) => kind << 12 | u32::from(bits),
            // A file's contents would be the link's target, which could be a real path.
            Mode::OtherType(0o12) if matches!(self.kind, Kind::File(_)) => usual,
            Mode::OtherType(kind) => u32::from(kind) << 12 | usual,
        }
    }

    /// The major and the minor number, the latter in a field of `bits`.
    pub fn device(&self, bits: u32) -> [u64; 2] {
        match &self.kind {
            Kind::CharacterDevice(device) | Kind::BlockDevice(device) => {
                [device.major.into(), device.minor.value(bits)]
            }
            _ => [0, 0],
        }
    }
}

impl Member<'_> {
    /// The path, with the slash that marks a folder in zip and tar.
    pub fn take_marked_path(&mut self) -> Vec<u8> {
        if matches!(self.node.kind, Kind::Directory) && !self.path.is_empty() {
            self.path.push(b'/');
        }
        std::mem::take(&mut self.path)
    }
}

impl Content {
    /// Its bytes, of which an extreme has few enough for a slow compressor.
    pub fn to_compress(&self, out: &Output) -> Vec<u8> {
        self.bytes(&Output::new(out.room().min(32 << 10)))
    }

    pub fn bytes(&self, out: &Output) -> Vec<u8> {
        match self {
            Self::Empty => Vec::new(),
            Self::Lines { text, count, end } => {
                [text, *end].concat().repeat((*count).into()).into_bytes()
            }
            Self::Binary(blob) => blob.bytes(),
            Self::Pages(len, fill) => fill.bytes((*len).into()),
            Self::Windows(len, fill) => fill.bytes((*len as usize).min(out.room() / 4)),
            Self::Zeros(times) => vec![0; times.fitting(out, 4)],
        }
    }
}

impl Owner {
    pub fn id(self, bits: u32) -> u64 {
        match self {
            Self::Root => 0,
            Self::User(id) => id.into(),
            Self::Wide(id) => id.into(),
            Self::Boundary(boundary) => boundary.value(bits),
        }
    }
}

impl Time {
    /// Tenths of a microsecond since 1601.
    pub fn windows_ticks(self) -> u64 {
        self.seconds(64).wrapping_add(11_644_473_600).wrapping_mul(10_000_000)
    }

    pub fn seconds(self, bits: u32) -> u64 {
        match self {
            Self::Past(seconds) | Self::After2038(seconds) => seconds.into(),
            Self::Epoch => 0,
            Self::Boundary(boundary) => boundary.value(bits),
        }
    }
}
