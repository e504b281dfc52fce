//! `genFType`, `genDType` and matrices, with their built-in functions (§8.1 to §8.6).

use quickfuzz_generate::Generate;

use super::expressions::{Among, Fixed, Generic, NameOf};
use super::integers::{BoolExpr, IntExpr, UintExpr};
use super::textures::{DesktopLookup, Gl4Lookup, Lookup, Sampled};
use super::types::{Glsl, Type, Writer};
use crate::code::shared::{Emit, Small, Use, Variable, emit, forms, operations};

/// The name of the square matrix of the width that is wanted.
#[derive(Generate)]
pub(crate) struct Square;

impl Emit<Glsl> for Square {
    fn emit(&self, w: &mut Writer<'_>) {
        Type::Matrix { columns: w.state.width, rows: w.state.width }.emit(w);
    }
}

/// A matrix of any shape, as the operand of a constructor.
#[derive(Generate)]
pub(crate) struct AnyMatrix(Use);

impl Emit<Glsl> for AnyMatrix {
    fn emit(&self, w: &mut Writer<'_>) {
        let place = w.place(self.0, |it| matches!(it.of, Type::Matrix { .. }));
        emit!(w, place.as_ref().map_or("2.0", |it| &it.path));
    }
}

forms! {
    /// §4.1.4.
    NotableFloat = [
        "0.0", "1.", ".5", "-1.0", "3.14159265358979", "1e-7", "1E+10", "3.4028235e38", "1e39",
        "1e-45", "16777217.0", "0.000000000000000000001", "-0.0", "65504.0",
    ];
    FloatFunction = [
        "radians", "degrees", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "exp2",
        "log2", "sqrt", "inversesqrt", "abs", "sign", "floor", "ceil", "fract", "normalize",
    ];
}

operations! {
    enum FloatExpr in Glsl {
        #[generate(weight = 20)]
        Variable(Variable<FloatExpr>),
        #[generate(weight = 3)]
        Generic(Box<Generic<FloatExpr>>),
        #[generate(weight = 3)]
        Gl3(Among<Gl3Float>),
        #[generate(weight = 2)]
        Desktop(Among<DesktopFloat>),
        #[generate(weight = 2)]
        Geometric(Among<Geometric>),
        #[generate(weight = 3)]
        Transformed(Among<Transformed>),
        #[generate(weight = 2)]
        Gl3Transformed(Among<Gl3Transformed>),
        Sampled(Box<Sampled>),
        #[generate(weight = 3)]
        Lookup(Among<Lookup>),
        #[generate(weight = 2)]
        Gl4Lookup(Among<Gl4Lookup>),
        #[generate(weight = 2)]
        DesktopLookup(Among<DesktopLookup>),
        ;
        #[generate(weight = 4)]
        Literal(name: NameOf<FloatExpr>, whole: Small, part: Small) = [
            "<0>(<1>.<2>)", "<0>(-<1>e-<2>)",
        ],
        #[generate(weight = 2)]
        Notable(name: NameOf<FloatExpr>, value: NotableFloat) = ["<0>(<1>)"],
        #[generate(weight = 3)]
        Function(function: FloatFunction, value: FloatExpr) = ["<0>(<1>)", "(-<0>(<1>))"],
        #[generate(weight = 4)]
        Binary(left: FloatExpr, right: FloatExpr) = [
            "(<0> + <1>)", "(<0> - <1>)", "(<0> * <1>)", "(<0> / <1>)", "(<0> + 2.0 * +<1>)",
            "min(<0>, <1>)", "max(<0>, <1>)", "pow(<0>, <1>)", "atan(<0>, <1>)", "mod(<0>, <1>)",
            "step(<0>, <1>)", "reflect(<0>, <1>)", "refract(<0>, <1>, 0.7)",
        ],
        #[generate(weight = 2)]
        WithScalar(vector: FloatExpr, scalar: Fixed<1, FloatExpr>) = [
            "(<0> * <1>)", "(<1> - <0>)", "(<1> / <0>)", "min(<0>, <1>)", "mod(<0>, <1>)",
            "step(<1>, <0>)", "clamp(<0>, 0.0, <1>)", "smoothstep(0.0, <1>, <0>)",
        ],
        Ternary(a: FloatExpr, b: FloatExpr, c: FloatExpr) = [
            "clamp(<0>, <1>, <2>)", "mix(<0>, <1>, <2>)", "smoothstep(<0>, <1>, <2>)",
            "faceforward(<0>, <1>, <2>)",
        ],
    }

    enum Gl3Float in Glsl {
        ;
        Unary(value: FloatExpr) = [
            "sinh(<0>)", "cosh(<0>)", "tanh(<0>)", "asinh(<0>)", "acosh(<0>)", "atanh(<0>)",
            "trunc(<0>)", "round(<0>)", "roundEven(<0>)", "dFdx(<0>)", "dFdy(<0>)", "fwidth(<0>)",
            "(<0> * 1.5f)", "intBitsToFloat(floatBitsToInt(<0>))", "(gl_PointCoord.x, <0>)",
        ],
        #[generate(weight = 0.3)]
        Selected(a: FloatExpr, b: FloatExpr, which: BoolExpr) = ["mix(<0>, <1>, <2>)"],
        #[generate(weight = 0.3)]
        OfBits(bits: UintExpr) = ["uintBitsToFloat(<0>)"],
    }

    /// With the implicit conversions (§4.1.10).
    enum DesktopFloat in Glsl {
        ;
        #[generate(weight = 0.5)]
        Unary(value: FloatExpr) = [
            "dFdxFine(<0>)", "dFdyCoarse(<0>)", "fwidthFine(<0>)", "(<0> + gl_SamplePosition.x)",
            "(<0> * gl_ClipDistance[1])", "(<0> + (0.5).x)", "(<0> - gl_SampleID)",
        ],
        #[generate(weight = 0.5)]
        WithInt(value: FloatExpr, number: IntExpr) = [
            "ldexp(<0>, <1>)", "(<0> + <1>)", "max(<1>, <0>)", "(true ? <0> : <1>)",
        ],
        #[generate(weight = 0.3)]
        Fused(a: FloatExpr, b: FloatExpr, c: UintExpr) = ["fma(<0>, <1>, <2>)"],
    }

    /// §8.5.
    enum Geometric in Glsl {
        ;
        #[generate(weight = 0.5)]
        Unary(value: FloatExpr) = ["length(<0>)", "<0>[1]", "float(<0>)"],
        #[generate(weight = 0.5)]
        Binary(left: FloatExpr, right: FloatExpr) = ["dot(<0>, <1>)", "distance(<0>, <1>)"],
        #[generate(weight = 0.3)]
        Cross(left: Fixed<3, FloatExpr>, right: Fixed<3, FloatExpr>) = ["cross(<0>, <1>).y"],
    }

    /// §5.10.
    enum Transformed in Glsl {
        ;
        Product(matrix: MatrixExpr, vector: FloatExpr) = [
            "(<0> * <1>)", "(<1> * <0>)", "(<0>[1] + <1>)",
        ],
    }

    /// §8.6.
    enum Gl3Transformed in Glsl {
        ;
        #[generate(weight = 0.7)]
        Product(matrix: MatrixExpr, vector: FloatExpr) = [
            "(transpose(<0>) * <1>)", "(inverse(<0>) * <1>)", "(determinant(<0>) * <1>)",
            "((mat2x3(<0>) * mat4x2(1.0))[3].z * <1>)", "(<1> + (vec3(1) * mat4x3(<0>)).w)",
        ],
        #[generate(weight = 0.3)]
        Outer(column: FloatExpr, row: Fixed<3, FloatExpr>) = ["outerProduct(<0>, <1>)[2]"],
        #[generate(weight = 0.3)]
        Column(matrix: MatrixExpr, index: Fixed<1, IntExpr>) = ["<0>[<1> & 1]"],
    }

    /// A square matrix.
    enum MatrixExpr in Glsl {
        ;
        #[generate(weight = 2)]
        Variable(name: Square, matrix: AnyMatrix) = ["<0>(<1>)"],
        #[generate(weight = 0.5)]
        Diagonal(name: Square, value: Fixed<1, FloatExpr>) = [
            "<0>(<1>)", "(-<0>(<1>))", "<0>(mat2(<1>, 1, 2.0, true))",
        ],
        #[generate(weight = 0.7)]
        Binary(left: MatrixExpr, right: MatrixExpr) = [
            "(<0> * <1>)", "(<0> + <1>)", "(<0> / <1>)", "matrixCompMult(<0>, <1>)",
            "(<0> * 2.0 - <1>)",
        ],
    }

    /// It stands only in versions that have doubles.
    enum DoubleExpr in Glsl {
        #[generate(weight = 2)]
        Variable(Variable<DoubleExpr>),
        #[generate(weight = 0.5)]
        Generic(Box<Generic<DoubleExpr>>),
        ;
        Literal(name: NameOf<DoubleExpr>, value: Small) = [
            "<0>(<1>.1lf)", "<0>(<1>e300LF)", "<0>(<1>)",
        ],
        #[generate(weight = 0.5)]
        Unary(value: DoubleExpr) = [
            "(-<0>)", "sqrt(<0>)", "abs(<0>)", "floor(<0>)", "normalize(<0>)",
        ],
        #[generate(weight = 0.5)]
        WithFloat(left: DoubleExpr, right: FloatExpr) = [
            "(<0> + <1>)", "(<1> / <0>)", "min(<0>, <1>)", "mod(<1>, <0>)",
        ],
        #[generate(weight = 0.3)]
        WithInt(left: DoubleExpr, right: IntExpr) = ["(<0> * <1>)", "(<1> - <0>)"],
    }
}
