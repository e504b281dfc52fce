//! MessagePack as a tree of objects.

use super::family::{FLOAT_32, FLOAT_64, Family, NEVER_USED, UINT_8};
use crate::Output;
use crate::data::shared::tree::{Contents, Syntax};
use crate::tree::{Bytes, Cursor, Node};

static SYNTAX: Syntax =
    Syntax { item: "msgpack object", pair: "msgpack pair", take_head, put_head };

pub(in crate::data) fn read(file: &Bytes) -> Option<Node> {
    SYNTAX.read(file)
}

/// The head of an extension ends with its type.
fn take_head(cursor: &mut Cursor) -> Option<Contents> {
    let first = cursor.number(1)? as u8;
    let (family, len) = match (Family::of_fixed(first), Family::of_wide(first)) {
        (Some((family, len)), _) => (family, len.into()),
        (_, Some((family, width))) => (family, cursor.number(width)?),
        _ => return cursor.skip(scalar_len(first)?).map(|()| Contents::Nothing),
    };
    Some(match family {
        Family::Str | Family::Bin => Contents::Data(len),
        Family::Ext => cursor.skip(1).map(|()| Contents::Data(len))?,
        Family::Array => Contents::Items(Some(len)),
        Family::Map => Contents::Pairs(Some(len)),
    })
}

/// The bytes that follow the first.
fn scalar_len(first: u8) -> Option<usize> {
    match first {
        NEVER_USED => None,
        FLOAT_32 => Some(4),
        FLOAT_64 => Some(8),
        UINT_8..=0xd3 => Some(1 << (first % 4)),
        _ => Some(0),
    }
}

fn put_head(out: &mut Output, old: &[u8], len: u64) {
    let fixed = Family::of_fixed(old[0]).map(|(family, _)| (family, 0));
    if let Some((family, width)) = fixed.or_else(|| Family::of_wide(old[0])) {
        family.put(out, len as u32, width);
        out.put(&old[1 + width..]);
    }
}
