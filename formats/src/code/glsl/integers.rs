//! `genIType`, `genUType` and `genBType`, with their built-in functions (§8.3, §8.4, §8.7, §8.8).

use super::expressions::{Among, Fixed, Generic, NameOf};
use super::floats::{FloatExpr, MatrixExpr};
use super::types::Glsl;
use crate::code::shared::{Small, Variable, forms, operations};

forms! {
    /// §4.1.3.
    NotableInt = [
        "0", "-1", "017", "0xFF", "0X7fff", "32", "65536", "2147483647", "-2147483647 - 1",
    ];
    /// §5.9.
    BitOperator = ["%", "&", "|", "^", "<<", ">>"];
    Comparison = ["<", "<=", ">", ">=", "==", "!="];
    /// §8.7.
    Relation = [
        "lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual", "equal", "notEqual",
    ];
}

operations! {
    enum IntExpr in Glsl {
        #[generate(weight = 8)]
        Variable(Variable<IntExpr>),
        #[generate(weight = 1.5)]
        Generic(Box<Generic<IntExpr>>),
        #[generate(weight = 3)]
        Gl3(Among<Gl3Int>),
        #[generate(weight = 2)]
        Gl4(Among<Gl4Int>),
        ;
        #[generate(weight = 2)]
        Literal(name: NameOf<IntExpr>, value: Small) = [
            "<0>(<1>)", "<0>(-<1>)", "<0>(<1> + gl_MaxDrawBuffers)",
        ],
        Notable(name: NameOf<IntExpr>, value: NotableInt) = ["<0>(<1>)"],
        #[generate(weight = 2)]
        Binary(left: IntExpr, right: IntExpr) = [
            "(<0> + <1>)", "(<0> - <1>)", "(<0> * <1>)", "(<0> / <1>)", "(-<0> * 3 + <1>)",
        ],
    }

    enum Gl3Int in Glsl {
        ;
        #[generate(weight = 0.5)]
        Unary(value: IntExpr) = [
            "(~<0>)", "abs(<0>)", "sign(<0>)", "clamp(<0>, -4, 4)", "(<0> << 2u)",
            "(<0> + int[](1, 2).length())", "(<0> + textureSize(picture, 0).x)",
            "(<0> + texelFetch(counts, ivec2(1), 0).r)",
        ],
        Bits(left: IntExpr, operator: BitOperator, right: IntExpr) = [
            "(<0> <1> <2>)", "min(<0> <1> 3, <2>)",
        ],
        #[generate(weight = 0.2)]
        OfFloat(value: FloatExpr) = ["floatBitsToInt(<0>)"],
    }

    enum Gl4Int in Glsl {
        ;
        #[generate(weight = 0.5)]
        Unary(value: IntExpr) = [
            "bitCount(<0>)", "findLSB(<0>)", "findMSB(<0>)", "bitfieldReverse(<0>)",
            "bitfieldExtract(<0>, 4, 8)", "(<0> + imageSize(canvas).y)",
            "(<0> + imageLoad(tally, ivec2(0)).x)",
        ],
        #[generate(weight = 0.3)]
        OfUint(value: UintExpr) = ["bitCount(<0>)", "findMSB(<0>)"],
    }

    /// It stands only in versions that have unsigned integers.
    enum UintExpr in Glsl {
        #[generate(weight = 4)]
        Variable(Variable<UintExpr>),
        Generic(Box<Generic<UintExpr>>),
        Gl4(Among<Gl4Uint>),
        Packed(Among<Packed>),
        ;
        #[generate(weight = 1.5)]
        Literal(name: NameOf<UintExpr>, value: Small) = [
            "<0>(<1>u)", "<0>(0xffffffffU - <1>u)", "<0>(-<1>u)",
        ],
        Binary(left: UintExpr, right: UintExpr) = [
            "(<0> + <1>)", "(<0> - <1>)", "(<0> * <1>)", "(<0> / <1>)", "min(<0>, <1>)",
            "max(~<0>, <1>)",
        ],
        #[generate(weight = 0.7)]
        Bits(left: UintExpr, operator: BitOperator, right: UintExpr) = ["(<0> <1> <2>)"],
    }

    enum Gl4Uint in Glsl {
        ;
        #[generate(weight = 0.4)]
        Binary(left: UintExpr, right: UintExpr) = [
            "bitfieldInsert(<0>, <1>, 3, 5)", "(<0> + <1> * atomicCounter(hits))",
            "(<0> ^ <1> + atomicCounterIncrement(hits))",
            "(<0> | <1> + atomicAdd(store.total, 1u))",
        ],
    }

    /// §8.4.
    enum Packed in Glsl {
        ;
        #[generate(weight = 0.4)]
        OfFloats(value: Fixed<4, FloatExpr>) = [
            "packUnorm4x8(<0>)", "packSnorm4x8(<0>)", "packHalf2x16(<0>.xy)",
            "packUnorm2x16(<0>.zw)", "packSnorm2x16(unpackHalf2x16(packSnorm4x8(<0>)))",
            "uint(unpackUnorm4x8(uint(<0>)).z)",
        ],
    }

    enum BoolExpr in Glsl {
        #[generate(weight = 3)]
        Variable(Variable<BoolExpr>),
        Generic(Box<Generic<BoolExpr>>),
        #[generate(weight = 6)]
        Logical(Among<Logical>),
        #[generate(weight = 2)]
        Quantified(Among<Quantified>),
        #[generate(weight = 2)]
        Relational(Among<Relational>),
        Gl3(Among<Gl3Bool>),
        ;
        Literal(name: NameOf<BoolExpr>) = ["<0>(true)", "<0>(false)"],
    }

    /// Scalars only.
    enum Logical in Glsl {
        ;
        Floats(left: FloatExpr, comparison: Comparison, right: FloatExpr) = ["(<0> <1> <2>)"],
        Ints(left: IntExpr, comparison: Comparison, right: IntExpr) = ["(<0> <1> <2>)"],
        Bools(left: BoolExpr, right: BoolExpr) = [
            "(<0> && <1>)", "(<0> || <1>)", "(<0> ^^ <1>)", "(!<0> == <1>)",
        ],
    }

    enum Quantified in Glsl {
        ;
        #[generate(weight = 0.5)]
        Bools(value: BoolExpr) = ["any(<0>)", "all(<0>)"],
        #[generate(weight = 0.3)]
        Vectors(left: FloatExpr, right: FloatExpr) = ["(<0> == <1>)", "(<0> != <1>)"],
        #[generate(weight = 0.2)]
        Matrices(left: MatrixExpr, right: MatrixExpr) = ["(<0> == <1>)", "(<0> != <1>)"],
    }

    enum Relational in Glsl {
        ;
        #[generate(weight = 0.5)]
        Floats(relation: Relation, left: FloatExpr, right: FloatExpr) = ["<0>(<1>, <2>)"],
        #[generate(weight = 0.3)]
        Ints(relation: Relation, left: IntExpr, right: IntExpr) = ["<0>(<1>, <2>)"],
        #[generate(weight = 0.3)]
        Bools(left: BoolExpr, right: BoolExpr) = ["equal(<0>, <1>)", "notEqual(not(<0>), <1>)"],
    }

    enum Gl3Bool in Glsl {
        ;
        #[generate(weight = 0.3)]
        OfFloat(value: FloatExpr) = ["isnan(<0>)", "isinf(<0>)"],
        #[generate(weight = 0.3)]
        Uints(name: NameOf<BoolExpr>, comparison: Comparison, value: Fixed<2, UintExpr>) = [
            "<0>(<2>.x <1> 7u)",
        ],
    }
}
