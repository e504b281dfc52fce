//! Statements that change a value or raise.

use super::containers::{DictExpr, ListExpr, SetExpr};
use super::expressions::AnyExpr;
use super::numbers::{FloatExpr, IntExpr};
use super::text::StrExpr;
use super::types::Python;
use crate::code::shared::{Target, Variable, operations};

operations! {
    /// An augmented assignment (§7.2.1), a `del` (§7.5) or a method that changes its object. None
    /// adds more than a bounded amount.
    enum Update in Python {
        ;
        #[generate(weight = 1.5)]
        Int(target: Target<IntExpr>, value: IntExpr) = [
            "<0> += <1> % 2 ** 70", "<0> -= <1> % 999", "<0> *= <1> % 99", "<0> //= <1> or 1",
            "<0> %= <1> or 1", "<0> &= <1>", "<0> |= <1> % 2 ** 70", "<0> ^= <1> % 2 ** 40",
            "<0> <<= <1> % 9", "<0> >>= <1> % 9", "<0> **= <1> % 2",
        ],
        #[generate(weight = 0.3)]
        Float(target: Target<FloatExpr>, value: FloatExpr) = [
            "<0> += <1>", "<0> -= <1>", "<0> *= <1> % 9", "<0> /= <1> or 1",
        ],
        #[generate(weight = 0.5)]
        Str(target: Target<StrExpr>, value: StrExpr) = ["<0> += <1>[:20]"],
        List(list: Variable<ListExpr>, value: IntExpr) = [
            "<0>.append(<1> % 2 ** 70)", "<0>.insert(<1> % 9 - 4, 7)", "del <0>[<1>:]",
            "del <0>[::<1> or 2]", "heapq.heappush(<0>, <1> % 999)",
            "bisect.insort(<0>, <1> % 999)", "heapq.heappushpop(<0>, <1> % 999)",
            "<0>.sort(key=(<1>).__xor__)", "<0>[:1] = <1> % 99, 0",
        ],
        #[generate(weight = 0.5)]
        Lists(list: Target<ListExpr>, other: ListExpr) = [
            "<0> += <1>[:9]", "<0>.extend(<1>[:9])", "<0>[1:3] = <1>[:9]", "<0>[:0] += <1>[:9]",
        ],
        #[generate(weight = 0.5)]
        Reorder(list: Variable<ListExpr>) = [
            "<0>.sort()", "<0>.reverse()", "<0>.sort(key=str, reverse=True)", "heapq.heapify(<0>)",
            "(<0> or [0]).pop()", "(<0> or [0])[-1] += 1", "del (<0> or [0])[0]", "<0>.clear()",
        ],
        #[generate(weight = 0.7)]
        Dict(dict: Variable<DictExpr>, key: StrExpr, value: IntExpr) = [
            "<0>[<1>[:20]] = <2> % 2 ** 70", "<0>.setdefault(<1>[:20], <2> % 999)",
            "<0>.pop(<1>, <2>)", "<0>.update({<1>[:20]: 1}, b=<2> % 999)",
            "(<0> or {<1>: <2>}).popitem()",
        ],
        #[generate(weight = 0.3)]
        Set(set: Variable<SetExpr>, value: IntExpr) = [
            "<0>.add(<1> % 2 ** 70)", "<0>.discard(<1>)", "(<0> or {<1>}).pop()",
        ],
        #[generate(weight = 0.3)]
        Sets(set: Target<SetExpr>, other: SetExpr) = [
            "<0> |= {*sorted(<1>)[:9]}", "<0> &= <1>", "<0> -= <1>", "<0> ^= {*sorted(<1>)[:9]}",
        ],
    }

    /// §7.8, and the errors that operations raise.
    enum Raise in Python {
        ;
        #[generate(weight = 0.5)]
        Explicit(value: AnyExpr) = [
            "raise ValueError(<0>)", "raise KeyError(<0>) from None", "assert False, <0>",
            "raise TypeError(<0>) from IndexError()", "raise StopIteration(<0>)",
            "raise ExceptionGroup('two', [ValueError(<0>), ExceptionGroup('one', [TypeError()])])",
            "raise type('Custom', (LookupError,), {})(<0>)", "<0>; raise",
        ],
        /// Whether these raise depends on the operands' types.
        #[generate(weight = 0.5)]
        Unary(value: AnyExpr) = [
            "int(<0>)", "float(<0>)", "len(<0>)", "hash(<0>)", "-<0>", "[<0>][0]()", "(<0>).absent",
            "_, _ = <0>", "chr(<0>)", "json.loads(<0>)", "re.compile(<0>)", "decimal.Decimal(<0>)",
            "struct.calcsize(<0>)", "dict(**<0>)", "(<0>).real = 1", "with <0>: pass", "raise <0>",
            "bytes.fromhex(<0>)", "datetime.datetime.fromisoformat(<0>)", "memoryview(<0>)[9]",
            "copy.deepcopy(<0>)", "json.dumps(<0>)", "weakref.ref(<0>)", "vars(<0>)",
            "complex(<0>)",
        ],
        #[generate(weight = 0.5)]
        Binary(left: AnyExpr, right: AnyExpr) = [
            "<0> + <1>", "<0> / <1>", "<0> % <1>", "<0> < <1>", "[<0>][0][<1>]", "<0> @ <1>",
            "<0> | <1>", "divmod(<0>, <1>)", "int(<0>, <1>)", "isinstance(<0>, <1>)",
        ],
    }
}
