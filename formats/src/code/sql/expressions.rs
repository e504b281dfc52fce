//! Expressions. Any value fits any operand, except where JSON is wanted.

use quickfuzz_generate::Generate;

use super::catalog::{Clause, Sql, Writer};
use super::faults::Wrapper;
use super::literals::{
    Collation, GlobPattern, JsonPath, LikePattern, Literal, PrintFormat, TimeFormat, TimeModifier,
    TypeName,
};
use super::select::Subquery;
use super::windows::{Aggregate, WindowCall};
use crate::code::shared::{Depth, Emit, Items, Small, emit, forms, operations};

operations! {
    enum Expr in Sql {
        #[generate(weight = 18)]
        Literal(Literal),
        #[generate(weight = 30)]
        Column(Column),
        #[generate(weight = 2)]
        Predicate(Box<Predicate>),
        #[generate(weight = 3)]
        Function(Box<Function>),
        #[generate(weight = 4)]
        Aggregate(Box<Aggregate>),
        #[generate(weight = 3)]
        Window(Box<WindowCall>),
        #[generate(weight = 4)]
        Scalar(WithSubquery<Subquery<1>>),
        #[generate(weight = 0.3)]
        Volatile(Volatile),
        #[generate(extreme, weight = 0.1)]
        Nested(Box<Nested>),
        ;
        Unary(operand: Expr) = ["(- <0>)", "(+ <0>)", "(~ <0>)", "(NOT <0>)", "(/* a */ <0>)"],
        #[generate(weight = 3)]
        Binary(left: Expr, operator: Operator, right: Expr) = ["(<0> <1> <2>)"],
        Cast(operand: Expr, to: TypeName) = ["CAST(<0> AS <1>)"],
        #[generate(weight = 0.7)]
        Collate(operand: Expr, collation: Collation) = ["(<0> COLLATE <1>)"],
        Case(first: Expr, second: Expr, third: Expr) = [
            "CASE WHEN <0> THEN <1> ELSE <2> END", "CASE <0> WHEN <1> THEN <2> END",
            "CASE <0> WHEN 1 THEN <1> WHEN 'a' THEN 2 ELSE <2> END", "iif(<0>, <1>, <2>)",
        ],
    }

    /// Most have a column on one side, which is what the query planner looks for.
    enum Predicate in Sql {
        Any(Expr),
        #[generate(weight = 6)]
        Query(WithSubquery<QueryPredicate>),
        ;
        #[generate(weight = 8)]
        Compare(column: Column, operator: Comparison, value: Expr) = [
            "(<0> <1> <2>)", "(<0> <1> <2>)", "(<2> <1> <0>)",
        ],
        #[generate(weight = 2.5)]
        Logical(left: Predicate, right: Predicate) = [
            "(<0> AND <1>)", "(<0> AND <1>)", "(<0> OR <1>)", "(<0> OR <1>)", "(NOT <0> OR <1>)",
            "(NOT (<0> AND <1>))", "(likely(<0>) AND unlikely(<1>))",
        ],
        Test(column: Column) = [
            "(<0> IS NULL)", "(<0> NOTNULL)", "(<0> NOT NULL)", "(<0> ISNULL)", "(<0> IS TRUE)",
            "(<0> IS NOT FALSE)", "(<0> IN ())", "(<0> = 1 OR <0> = 2)",
            "likelihood(<0> > 1, 0.25)",
        ],
        Between(column: Column, low: Expr, high: Expr) = [
            "(<0> BETWEEN <1> AND <2>)", "(<0> NOT BETWEEN <1> AND <2>)",
        ],
        #[generate(weight = 1.5)]
        In(column: Column, list: Items<Expr>) = ["(<0> IN (<1>))", "(<0> NOT IN (<1>))"],
        #[generate(weight = 0.7)]
        Like(column: Column, pattern: LikePattern) = [
            "(<0> LIKE <1>)", "(<0> NOT LIKE <1>)", r"(<0> LIKE <1> ESCAPE '\')",
        ],
        #[generate(weight = 0.5)]
        Glob(column: Column, pattern: GlobPattern) = ["(<0> GLOB <1>)", "(<0> NOT GLOB <1>)"],
        RowValue(first: Column, second: Column, operator: Comparison, values: Pair) = [
            "((<0>, <1>) <2> <3>)", "(<3> <2> (<0>, <1>))",
        ],
    }

    enum Pair in Sql {
        ;
        Of(first: Expr, second: Expr) = ["(<0>, <1>)"],
    }

    enum QueryPredicate in Sql {
        ;
        Exists(query: Subquery<1>) = ["EXISTS <0>", "(NOT EXISTS <0>)"],
        In(column: Column, query: Subquery<1>) = ["(<0> IN <1>)", "(<0> NOT IN <1>)"],
        #[generate(weight = 0.7)]
        Row(first: Column, second: Column, query: Subquery<2>) = [
            "((<0>, <1>) IN <2>)", "((<0>, <1>) NOT IN <2>)", "((<0>, <1>) = <2>)",
            "((<0>, <1>) < <2>)", "((<0>, <1>) BETWEEN (0, 0) AND <2>)",
        ],
        #[generate(weight = 0.3)]
        Rows(first: Column, second: Column, rows: Items<Pair>) = ["((<0>, <1>) IN (VALUES <2>))"],
    }

    /// The deterministic scalar functions. None makes a value much longer than its arguments.
    enum Function in Sql {
        ;
        #[generate(weight = 1.5)]
        Unary(value: Expr) = [
            "length(<0>)", "typeof(<0>)", "lower(<0>)", "upper(<0>)", "hex(<0>)", "quote(<0>)",
            "trim(<0>)", "unicode(<0>)", "round(<0>)", "abs(<0> % 999)", "abs(<0> * 0.5)",
            "sign(<0>)", "char(<0>, 8364)", "zeroblob(<0> & 63)", "json_valid(<0>)",
        ],
        #[generate(weight = 0.3)]
        Mathematical(value: Expr) = [
            "ceil(<0>)", "floor(<0>)", "trunc(<0>)", "sqrt(<0>)", "ln(<0>)", "log(2, <0>)",
            "exp(<0>)", "pow(<0>, 2)", "mod(<0>, 3)", "sin(<0>)", "atan2(<0>, pi())",
            "degrees(<0>)",
        ],
        #[generate(weight = 1.5)]
        Binary(left: Expr, right: Expr) = [
            "ifnull(<0>, <1>)", "nullif(<0>, <1>)", "instr(<0>, <1>)", "substr(<0>, <1>)",
            "substr(<0>, <1>, -2)", "substr(<0>, -3, <1>)", "ltrim(<0>, <1>)", "rtrim(<0>, <1>)",
            "replace(<0>, <1>, 'ab')", "round(<0>, <1>)", "like(<0>, <1>)", "glob(<0>, <1>)",
        ],
        #[generate(weight = 0.5)]
        Variadic(first: Expr, rest: Items<Expr>) = [
            "coalesce(<0>, <1>)", "max(<0>, <1>)", "min(<0>, <1>)",
        ],
        #[generate(weight = 0.7)]
        Print(format: PrintFormat, value: Expr) = ["printf('<0>', <1>)", "format('<0> <0>', <1>)"],
        Time(value: Expr, modifier: TimeModifier, format: TimeFormat) = [
            "date(<0>)", "time(<0>, '<1>')", "datetime(<0>, '<1>')", "julianday(<0>, '<1>')",
            "unixepoch(<0>)", "strftime('<2>', <0>)", "strftime('<2>', <0>, '<1>', '<1>')",
        ],
        #[generate(weight = 1.5)]
        Json(document: Json, path: JsonPath) = [
            "json(<0>)", "json_extract(<0>, '<1>')", "json_extract(<0>, '<1>', '$')",
            "(<0> -> '<1>')", "(<0> ->> '<1>')", "(<0> ->> 0)", "(<0> -> 'a')",
            "json_type(<0>, '<1>')", "json_array_length(<0>, '<1>')", "json_remove(<0>, '<1>')",
        ],
    }

    /// Well-formed JSON. A blob or an infinity has no such form, so a value goes in as text.
    enum Json in Sql {
        ;
        Document() = [
            "'[]'", "'{}'", "'[1, [2.5e1, null], true]'", r#"'{"a": {"b": false}, "b c": -0}'"#,
            r#"'{"b": [0, 1, {"a": "\u00e9\ud83d\ude00\n"}], "a": null}'"#,
            "' 9223372036854775808 '",
        ],
        #[generate(weight = 0.5)]
        Value(value: Expr) = ["json_quote(quote(<0>))", "json_array(length(<0>), 0.5)"],
        #[generate(weight = 0.7)]
        Pair(first: Json, second: Json) = [
            "json_array(json(<0>), <1>)", "json_object('a', json(<0>), 'b', json(<1>))",
            "json_patch(<0>, <1>)",
        ],
        #[generate(weight = 0.5)]
        Edit(document: Json, path: JsonPath, number: Small) = [
            "json_set(<0>, '<1>', <2>)", "json_insert(<0>, '<1>', <2>)",
            "json_replace(<0>, '<1>', <2>)", "json_set(<0>, '<1>', json('[<2>]'), '$.z', 'z')",
        ],
    }
}

forms! {
    Operator = [
        "+", "-", "*", "/", "%", "||", "&", "|", "<<", ">>", "=", "<", ">=", "<>", "IS", "AND",
        "OR",
    ];
    Comparison = [
        "=", "=", "=", "==", "<", "<=", ">", ">=", "!=", "IS", "IS NOT", "IS DISTINCT FROM",
        "IS NOT DISTINCT FROM",
    ];
    Unstable = [
        "?", "?7", ":name", "@name", "$name", "$a::b(c)", "changes()", "total_changes()",
        "last_insert_rowid()", "typeof(random())", "length(randomblob(9))", "typeof(CURRENT_DATE)",
    ];
}

/// A column of a row that is in scope, or else a constant.
#[derive(Generate)]
pub(crate) struct Column {
    /// Counts back from the latest row, modulo those that there are.
    #[generate(with = |source| source.count(1.0, 20))]
    range: usize,
    /// Taken modulo the number of columns.
    #[generate(with = |source| source.count(1.5, 20))]
    position: usize,
    spelling: Spelling,
}

#[derive(Generate)]
enum Spelling {
    #[generate(weight = 48)]
    Plain,
    #[generate(weight = 0.3)]
    Quoted(Quotes),
    /// The rowid in its place, if there is one.
    Rowid,
    #[generate(lie, weight = 0.1)]
    PastTheLast,
    /// It is ambiguous in a join.
    #[generate(lie, weight = 0.1)]
    Unqualified,
}

forms! {
    Quotes = ["\"c<0>\"", "[c<0>]", "`c<0>`", "C<0>"];
}

/// What may differ from one run to the next. In the schema, a null takes its place.
#[derive(Generate)]
pub(crate) struct Volatile(Unstable);

/// Where no subquery is allowed, a null takes its place.
#[derive(Generate)]
pub(crate) struct WithSubquery<T>(Box<T>);

#[derive(Generate)]
pub(crate) struct Nested(Wrapper, Depth, Expr);

impl Emit<Sql> for Column {
    fn emit(&self, w: &mut Writer<'_>) {
        // An integer would be the number of a result column in `ORDER BY`.
        let Some(&range) = w.state.context.ranges.iter().rev().cycle().nth(self.range) else {
            return w.put("1.5");
        };
        let position = self.position % range.width;
        match self.spelling {
            Spelling::Rowid if range.has_rowid => emit!(w, range.qualifier, "rowid"),
            Spelling::Plain | Spelling::Rowid => emit!(w, range.qualifier, "c", position),
            Spelling::Quoted(quotes) => {
                range.qualifier.emit(w);
                quotes.apply(w, &[&position]);
            }
            Spelling::PastTheLast => emit!(w, range.qualifier, "c", range.width),
            Spelling::Unqualified => emit!(w, "c", position),
        }
    }
}

impl Emit<Sql> for Volatile {
    fn emit(&self, w: &mut Writer<'_>) {
        if w.state.is_stored { w.put("NULL") } else { self.0.emit(w) }
    }
}

impl<T: Emit<Sql>> Emit<Sql> for WithSubquery<T> {
    fn emit(&self, w: &mut Writer<'_>) {
        if w.state.context.clause == Clause::Definition { w.put("NULL") } else { self.0.emit(w) }
    }
}

impl Emit<Sql> for Nested {
    fn emit(&self, w: &mut Writer<'_>) {
        let Self(wrapper, depth, core) = self;
        depth.nest(w, **wrapper, core);
    }
}
