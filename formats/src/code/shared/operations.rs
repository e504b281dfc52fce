//! Declares a type of a language as a table of the operations that give it.

/// Declares an enum with its generator and its encoder.
///
/// The variants before the `;` hold one piece, which writes itself. Each one after it is a
/// signature with its vocabulary of [`Form`](super::Form)s, whose operands are numbered in order:
///
/// ```text
/// operations! {
///     enum IntExpr in Python {
///         Literal(Small),
///         ;
///         OfStr(text: StrExpr) = ["len(<0>)", "<0>.count('a')"],
///     }
/// }
/// ```
macro_rules! operations {
    ($(
        $(#[$attribute:meta])*
        enum $name:ident in $language:ty {
            $($(#[$piece_attribute:meta])* $piece:ident($piece_type:ty),)*
            ;
            $(
                $(#[$operation_attribute:meta])*
                $operation:ident($($operand:ident: $operand_type:ty),*) = [$($form:expr),+ $(,)?],
            )*
        }
    )+) => {$(
        #[derive(quickfuzz_generate::Generate)]
        $(#[$attribute])*
        pub(crate) enum $name {
            $($(#[$piece_attribute])* $piece($piece_type),)*
            $(
                $(#[$operation_attribute])*
                $operation {
                    #[generate(with = |source| {
                        $crate::code::shared::Form(*source.pick(&[$($form),+]))
                    })]
                    form: $crate::code::shared::Form,
                    $($operand: Box<$operand_type>,)*
                },
            )*
        }

        impl $crate::code::shared::Emit<$language> for $name {
            fn emit(&self, w: &mut $crate::code::shared::Writer<'_, $language>) {
                match self {
                    $(Self::$piece(piece) => $crate::code::shared::Emit::emit(piece, w),)*
                    $(Self::$operation { form, $($operand),* } => {
                        form.apply_indented(w, &[$($operand),*]);
                    })*
                }
            }
        }
    )+};
}

pub(crate) use operations;
