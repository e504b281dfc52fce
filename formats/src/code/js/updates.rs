//! Statements that change a value or throw.

use super::expressions::AnyExpr;
use super::numbers::{NumberExpr, Operator};
use super::objects::{ArrayExpr, RecordExpr};
use super::text::StringExpr;
use super::types::Js;
use crate::code::shared::{Target, Variable, operations};

operations! {
    /// An assignment (§13.15) or a method that changes its object. None adds more than a bounded
    /// amount.
    enum Update in Js {
        ;
        #[generate(weight = 2)]
        Number(target: Target<NumberExpr>, operator: Operator, value: NumberExpr) = [
            "<0> <1>= <2>",
        ],
        #[generate(weight = 0.5)]
        Step(target: Target<NumberExpr>) = ["<0>++", "<0>--", "++<0>", "--<0>"],
        #[generate(weight = 0.7)]
        String(target: Target<StringExpr>, value: StringExpr) = ["<0> += <1>.slice(0, 20)"],
        #[generate(weight = 2)]
        Array(array: Variable<ArrayExpr>, value: NumberExpr) = [
            "<0>.push(<1>)", "<0>.unshift(<1>, 0.5)", "<0>[<1> & 15] = 7", "<0>[0] = <1>",
            "<0>[1] += <1>", "<0>.length = <1> & 15", "delete <0>[<1>]", "<0>.splice(<1>, 1)",
            "<0>.splice(1, 0, <1>, 2)", "<0>.pop(<1>)", "<0>.shift(<1>)", "<0>.extra = <1>",
            "<0>[-1] = <1>",
        ],
        Record(record: Variable<RecordExpr>, key: StringExpr, value: NumberExpr) = [
            "<0>[<1>.slice(0, 20)] = <2>", "<0>.a = <1>.length + <2>", "<0>.twice = <1> * <2>",
        ],
    }

    /// §14.14, and the errors that operations throw.
    enum Throw in Js {
        ;
        #[generate(weight = 0.5)]
        Explicit(value: AnyExpr) = [
            "throw <0>", "throw new Error(<0>)", "throw new RangeError(<0>)",
        ],
        /// Whether these throw depends on the operand.
        Implicit(value: AnyExpr) = [
            "null[<0>]", "[<0>][0]()", "new [<0>][0]", "JSON.parse(<0>)", "new RegExp('(' + <0>)",
            "new Array(-1 - !<0>)", "(1).toFixed(<0>)", "(1).toString(<0>)", "decodeURI('%' + <0>)",
            "1 in <0>", "[] instanceof <0>", "Object.defineProperty({}, 'a', <0>)",
            "Object.create(<0>)", "Date.prototype.getTime.call(<0>)",
            "new Date(String(<0>)).toISOString()", "[].reduce(<0>)",
            "RegExp.prototype.exec.call(<0>)", "Object.freeze([]).push(<0>)",
            "new RegExp('a', <0>)",
        ],
    }
}
