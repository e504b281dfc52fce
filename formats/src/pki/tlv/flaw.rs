//! What can be odd or wrong about any one TLV.

use quickfuzz_generate::Generate;

use super::Tlv;
use crate::parts::{Blob, Boundary, Times};

/// Marks one node of a structure. `at` counts them in the order of the file, modulo their number.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Flaw {
    None,
    /// Legal in BER, and not in the DER that certificates call for.
    #[generate(exotic, weight = 0.5)]
    Ber {
        #[generate(range = 0..=255)]
        at: usize,
        ber: Ber,
    },
    #[generate(lie, weight = 3)]
    Fault {
        #[generate(range = 0..=255)]
        at: usize,
        fault: Fault,
    },
    #[generate(extreme, weight = 0.5)]
    Excess {
        #[generate(range = 0..=255)]
        at: usize,
        excess: Excess,
    },
}

/// The freedoms that DER takes away (§10).
#[derive(Clone, Copy, Generate)]
pub(crate) enum Ber {
    /// The long form, with so many leading zeros.
    PaddedLength(#[generate(range = 0..=3)] usize),
    /// Of a constructed value (§8.1.3.6).
    #[generate(weight = 2)]
    Indefinite,
    /// A string in pieces of this size, each of which may be constructed again (§8.7.3).
    Segmented {
        #[generate(range = 1..=16)]
        size: usize,
        #[generate(range = 0..=3)]
        levels: usize,
        indefinite: bool,
    },
}

#[derive(Clone, Copy, Generate)]
pub(crate) enum Fault {
    #[generate(weight = 2)]
    LengthOver(#[generate(range = 1..=8)] u8),
    #[generate(weight = 2)]
    LengthUnder(#[generate(range = 1..=8)] u8),
    /// In so many bytes.
    #[generate(weight = 2)]
    Length(Boundary, #[generate(range = 1..=8)] u32),
    /// A length of this many bytes, of which 127 is reserved.
    WideLength(#[generate(range = 5..=127)] usize),
    /// Indefinite, even if it is primitive, and with no end.
    Unterminated,
    #[generate(weight = 3)]
    OtherTag(#[generate(range = 0..=30)] u32),
    OtherClass(#[generate(range = 1..=3)] u8),
    /// Constructed for primitive, or the other way round.
    OtherForm,
    /// The long form for any number, after so many bytes of this value.
    LongTag(#[generate(range = 0..=10)] usize, #[generate(with = |s| *s.pick(&[0x80, 0xff]))] u8),
    #[generate(weight = 2)]
    Missing,
    Twice,
    #[generate(weight = 2)]
    Emptied,
    /// Only its first byte is left.
    TagOnly,
    /// The contents lose so many bytes, and the length says so.
    #[generate(weight = 2)]
    Cut(#[generate(range = 1..=4)] usize),
    /// A byte before the contents: a needless sign or a padded arc.
    Prefixed(#[generate(with = |source| *source.pick(&[0, 0x80, 0xff]))] u8),
    /// A byte of the contents is replaced.
    #[generate(weight = 2)]
    Byte(u8, #[generate(with = |source| *source.pick(b"\0\x01\x08\x7f\x80\xff9Z"))] u8),
    Contents(Blob),
    /// A null after its contents.
    #[generate(weight = 2)]
    ExtraField,
    FieldsReversed,
}

#[derive(Clone, Copy, Generate)]
pub(crate) enum Excess {
    /// In constructed values of its own tag.
    #[generate(weight = 2)]
    Nested {
        levels: Times,
        indefinite: bool,
    },
    /// In octet strings, each of which holds the encoding of the next.
    Encapsulated(Times),
    Repeated(Times),
    /// Its contents are repeated.
    Stretched(Times),
}

impl Fault {
    /// Another fault, if this one could turn a host in `contents` into a real one.
    fn sparing_hosts(self, contents: &[u8]) -> Self {
        let changes_text = matches!(self, Self::LengthUnder(_) | Self::Cut(_) | Self::Byte(..));
        let names_host = contents.windows(8).any(|window| window == b".invalid");
        if changes_text && names_host { Self::Prefixed(0) } else { self }
    }
}

impl Flaw {
    pub fn apply(self, mut tlv: Tlv) -> Tlv {
        match self {
            Self::None => {}
            Self::Ber { at, ber } => tlv.node(at % tlv.size()).ber = Some(ber),
            Self::Fault { at, fault } => {
                let node = tlv.node(at % tlv.size());
                node.fault = Some(fault.sparing_hosts(&node.bytes));
            }
            Self::Excess { at, excess } => tlv.node(at % tlv.size()).excess = Some(excess),
        }
        tlv
    }
}
