//! CBOR as a tree of data items.

use super::head::{self, ARRAY, BREAK, BYTES, EIGHT_BYTES, INDEFINITE, MAP, ONE_BYTE, TAG, TEXT};
use crate::data::shared::tree::{Contents, Syntax};
use crate::tree::{Bytes, Cursor, Node};

static SYNTAX: Syntax = Syntax {
    item: "cbor item",
    pair: "cbor pair",
    take_head,
    put_head: |out, old, len| head::put(out, old[0] >> 5, len, old.len() - 1),
};

pub(in crate::data) fn read(file: &Bytes) -> Option<Node> {
    SYNTAX.read(file)
}

fn take_head(cursor: &mut Cursor) -> Option<Contents> {
    let initial = cursor.number(1)? as u8;
    let argument = match initial & 31 {
        small @ ..ONE_BYTE => Some(small.into()),
        wide @ ONE_BYTE..=EIGHT_BYTES => Some(cursor.number(1 << (wide - ONE_BYTE))?),
        INDEFINITE => None,
        _ => return None,
    };
    Some(match (initial >> 5, argument) {
        (BYTES | TEXT, Some(len)) => Contents::Data(len),
        (BYTES | TEXT | ARRAY, count) => Contents::Items(count),
        (MAP, count) => Contents::Pairs(count),
        (TAG, Some(_)) => Contents::Tagged,
        (_, Some(_)) => Contents::Nothing,
        (_, None) => (initial == BREAK).then_some(Contents::Break)?,
    })
}
