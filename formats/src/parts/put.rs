//! Integers in either byte order.

macro_rules! put {
    ($($name:ident $int:ident $bytes:ident,)*) => {
        /// Appends an integer: `be` is big-endian, and `le` little-endian.
        pub(crate) trait Put {
            $(fn $name(&mut self, value: $int);)*
        }

        impl Put for Vec<u8> {
            $(#[inline] fn $name(&mut self, value: $int) {
                self.extend_from_slice(&value.$bytes());
            })*
        }
    };
}

put! {
    be16 u16 to_be_bytes,
    be32 u32 to_be_bytes,
    be64 u64 to_be_bytes,
    le16 u16 to_le_bytes,
    le32 u32 to_le_bytes,
    le64 u64 to_le_bytes,
}
