//! What is invalid, circular or enormous. The first table of a script is always `t1`.

use quickfuzz_generate::Generate;

use super::catalog::{Sql, Writer};
use super::expressions::Expr;
use super::literals::Literal;
use crate::code::shared::{Depth, Emit, Form, Listing, emit, emitln, forms, operations};
use crate::parts::Boundary;

#[derive(Generate)]
pub(crate) enum Enormous {
    #[generate(weight = 2)]
    Expression(Wrapper, Depth, Expr),
    Query(QueryWrapper, Depth),
    /// Nesting inside a string, which a function parses.
    Document(JsonWrapper, Depth),
    #[generate(weight = 3)]
    Listing(#[generate(with = |source| *source.pick(LISTINGS))] Listing, Depth),
    /// Definitions that each use the one before.
    Chain(Link, Depth),
    /// A size or a count that memory is allocated from.
    Size(Allocation, Boundary),
}

#[derive(Generate)]
pub(crate) enum Link {
    View,
    /// Each reads the one before twice, so the last expands exponentially.
    DoublingView,
    Trigger,
}

const LISTINGS: &[Listing] = &[
    Listing("SELECT <0>0", "<0>, "),
    Listing("SELECT c0 FROM t1 WHERE c0 IN (<0>0)", "<0>, "),
    Listing("SELECT c0 FROM t1 WHERE <0>0", "c0 = <0> OR "),
    Listing("SELECT c0 FROM t1 ORDER BY <0>1", "c0 + <0>, "),
    Listing("SELECT 1 FROM <0>t1 LIMIT 1", "t1 AS a<0>, "),
    Listing("SELECT max(<0>0)", "<0>, "),
    Listing("SELECT CASE 7 <0>END", "WHEN <0> THEN 0 "),
    Listing("SELECT <0>0", "?, "),
    Listing("<0>SELECT 0", "SELECT <0> UNION "),
    Listing("VALUES <0>(0)", "(<0>), "),
    Listing("WITH <0>q AS (SELECT 0) SELECT * FROM q0", "q<0> AS (SELECT 0), "),
    Listing("CREATE TABLE wide(<0>last)", "c<0>, "),
    Listing("CREATE INDEX broad ON t1(<0>c0)", "c0 + <0>, "),
    Listing("<0>ROLLBACK TO s0", "SAVEPOINT s<0>; "),
    Listing("SELECT 1<0>", "<0>"),
    Listing("SELECT 0.<0>", "<0>"),
    Listing("SELECT 0 AS name<0>", "<0>"),
    Listing("SELECT 'aaaaaaaa' LIKE '<0>b'", "%a"),
];

forms! {
    Wrapper = [
        "(<0>)", "- <0>", "NOT <0>", "<0> + 1", "<0> || 'a'", "<0> AND 1", "<0> COLLATE NOCASE",
        "<0> IS NULL", "abs(<0>)", "CAST(<0> AS TEXT)", "CASE WHEN 1 THEN <0> END", "(SELECT <0>)",
        "1 IN (<0>)", "(<0>, 1)", "1 BETWEEN 0 AND <0>",
    ];
    QueryWrapper = [
        "SELECT * FROM (<0>)", "WITH q AS (<0>) SELECT * FROM q", "SELECT EXISTS (<0>)",
        "<0> UNION ALL SELECT 1", "VALUES ((<0>))",
    ];
    JsonWrapper = ["[<0>]", "{\"a\":<0>}", "[<0>"];
    OpenQuery = ["SELECT (<0>", "SELECT * FROM (<0>", "WITH q AS (<0>", "SELECT CASE WHEN (<0>"];
    Allocation = [
        "SELECT length(zeroblob(<0>))", "SELECT typeof(zeroblob(<0>) || 'a')",
        "SELECT length(printf('%*d', <0>, 1))", "SELECT length(printf('%.*f', <0>, 0.1))",
        "SELECT substr('abc', <0>, <0>)", "SELECT round(0.1, <0>)", "SELECT ?<0>",
        "SELECT ntile(<0>) OVER () FROM t1", "SELECT c0 FROM t1 ORDER BY 1 LIMIT <0> OFFSET <0>",
        "SELECT sum(1) OVER (ROWS <0> PRECEDING) FROM t1", "SELECT date(0, '+<0> months')",
        "SELECT '[1]' -> '$[<0>]'", "PRAGMA cache_size = <0>", "PRAGMA max_page_count = <0>",
    ];
    Lexeme = [
        "'it''s'", "\"a\"\"b\"", "`a`", "[a]", "x'0a'", "/* a */", "--\n", "1.5e+1", "0x1f",
        "$a::b(c)", "'€'", "->>", "!=",
    ];
    Token = [
        "(", ")", ",", ";", "*", "=", "-", "||", "'", "\"", "`", "[", "/*", "--", "?", ":", "!",
        "\\", "\0", "é", "0", "1e", "0x", "x'0'", "NULL", "SELECT", "FROM", "WHERE", "AS", "ON",
        "NOT", "IN", "JOIN", "OVER", "FILTER", "WINDOW", "DISTINCT", "DEFAULT", "END", "UNION",
        "rowid", "t1",
    ];
}

operations! {
    /// What the parser, the resolver and the virtual machine each refuse.
    enum Invalid in Sql {
        ;
        Expression(value: Expr) = [
            "SELECT nowhere(<0>)", "SELECT abs(<0>, 1)", "SELECT max(max(<0>))",
            "SELECT <0> COLLATE nowhere ORDER BY 1", "SELECT (<0>, 1)",
            "SELECT (<0>, 1) = (1, 2, 3)", "SELECT <0> IN (SELECT 1, 2)", "SELECT <0> MATCH 1",
            "SELECT 'a' LIKE 'a' ESCAPE <0>", "SELECT 1 LIMIT <0>", "SELECT json(<0>)",
            "SELECT json_extract('[]', <0>)", "SELECT json_object(<0>)",
            "SELECT likelihood(1, <0>)", "SELECT abs(<0>) OVER ()", "SELECT ntile(<0>) OVER ()",
            "SELECT sum(1) OVER (ROWS <0> PRECEDING)", "SELECT count(DISTINCT <0>) OVER ()",
            "SELECT abs(<0>) FILTER (WHERE 1)", "SELECT RAISE(IGNORE), <0>",
            "UPDATE t1 SET rowid = <0>", "UPDATE t1 SET nowhere = <0>",
            "UPDATE t1 SET (c0, c0) = (<0>, 1, 2)", "CREATE TABLE bad(c0 DEFAULT (c0 + <0>))",
        ],
        Value(value: Literal) = [
            "SELECT abs(<0>)", "SELECT sum(<0>) FROM t1, t1", "SELECT 1 ORDER BY <0>",
            "SELECT 1 GROUP BY <0>", "INSERT INTO t1(rowid) VALUES (<0>)", "PRAGMA page_size = <0>",
        ],
        Query() = [
            "SELECT *", "SELECT nowhere.* FROM t1", "SELECT 1 FROM t1 NATURAL JOIN t1 ON 1",
            "SELECT 1 FROM t1 JOIN t1 USING (nowhere)", "SELECT 1 FROM t1 LEFT INNER JOIN t1",
            "SELECT 1 FROM t1 INDEXED BY nowhere", "SELECT 1 FROM t1 ON 1", "SELECT 1 FROM t1(1)",
            "SELECT 1 ORDER BY 1 UNION SELECT 2", "SELECT 1 UNION SELECT 2 ORDER BY nowhere",
            "SELECT 1 HAVING 1", "SELECT rank()", "SELECT rank() OVER nowhere",
            "VALUES (1), (1, 2)", "SELECT 1 WINDOW a AS (ORDER BY 1), b AS (a ORDER BY 2)",
            "SELECT 0x10000000000000000", "WITH q AS (SELECT 1), q AS (SELECT 2) SELECT 3",
            "WITH q(a, b) AS (SELECT 1) SELECT * FROM q",
        ],
        Definition() = [
            "CREATE TABLE t1(c0)", "CREATE TABLE sqlite_bad(c0)", "CREATE TABLE bad(c0, c0)",
            "CREATE TABLE bad(c0 PRIMARY KEY, c1 PRIMARY KEY)",
            "CREATE TABLE bad(c0) WITHOUT ROWID", "CREATE TABLE bad(c0) STRICT",
            "CREATE TABLE bad(c0 TEXT PRIMARY KEY AUTOINCREMENT)", "CREATE TABLE bad(c0 AS (1))",
            "CREATE TABLE bad(c0 CHECK ((SELECT 1)))",
            "CREATE TABLE bad(c0, FOREIGN KEY (c0) REFERENCES t1(c0, c1))",
            "CREATE TABLE x.bad(c0)", "CREATE INDEX bad ON t1(random())",
            "CREATE INDEX bad ON t1(c0 NULLS LAST)", "CREATE UNIQUE INDEX bad ON t1(c0 IS c0)",
            "CREATE INDEX bad ON sqlite_schema(name)", "CREATE VIEW bad AS SELECT ?",
            "CREATE VIRTUAL TABLE bad USING nowhere(c0)",
            "CREATE TRIGGER bad INSTEAD OF DELETE ON t1 BEGIN SELECT 1; END", "DROP VIEW t1",
            "DROP TABLE t1", "DROP TRIGGER nowhere", "ALTER TABLE t1 DROP COLUMN c0",
            "ALTER TABLE t1 ADD c0", "ALTER TABLE t1 ADD bad UNIQUE", "ALTER TABLE t1 RENAME TO t1",
            "ALTER TABLE t1 RENAME c0 TO c1", "DELETE FROM sqlite_schema", "COMMIT", "BEGIN",
            "ROLLBACK TO nowhere", "PRAGMA case_sensitive_like = ON",
            "INSERT INTO t1(c0) VALUES (1) ON CONFLICT (c0 + 1) DO NOTHING",
        ],
        Cycle() = [
            "WITH q AS (SELECT * FROM q) SELECT * FROM q",
            "WITH a AS (SELECT * FROM b), b AS (SELECT * FROM a) SELECT * FROM a",
            "WITH q(c0) AS (SELECT 1 UNION SELECT 1 FROM q, q) SELECT * FROM q",
            "WITH q(c0) AS (SELECT 1 UNION SELECT (SELECT c0 FROM q)) SELECT * FROM q",
            "WITH q(c0) AS (SELECT 1 UNION SELECT max(c0) FROM q) SELECT * FROM q",
            "CREATE VIEW circle AS SELECT * FROM circle; SELECT * FROM circle",
            "CREATE TABLE circle(c0, a AS (b), b AS (a)); INSERT INTO circle VALUES (1)",
            "SELECT rank() OVER a WINDOW a AS (b), b AS (a)", "PRAGMA recursive_triggers = ON",
        ],
    }
}

impl Emit<Sql> for Enormous {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Expression(wrapper, depth, core) => {
                w.put("SELECT ");
                depth.nest(w, **wrapper, core);
            }
            Self::Query(wrapper, depth) => depth.nest(w, **wrapper, &"SELECT 1"),
            Self::Document(wrapper, depth) => {
                w.put("SELECT json('");
                depth.nest(w, **wrapper, &"1");
                w.put("')");
            }
            Self::Listing(listing, count) => listing.write(w, *count),
            Self::Chain(link, length) => link.write(w, *length),
            Self::Size(allocation, size) => allocation.apply(w, &[&(size.value(64) as i64)]),
        }
    }
}

impl Link {
    fn write(&self, w: &mut Writer<'_>, length: Depth) {
        // Each definition takes longer than the one before.
        const LONGEST: usize = 2000;

        // The operands of a link are its name and the name before it.
        let (link, last) = match self {
            Self::View => ("CREATE VIEW <0> AS SELECT c0 FROM <1>;", "SELECT * FROM "),
            Self::DoublingView => {
                ("CREATE VIEW <0> AS SELECT a.c0 FROM <1> a, <1>;", "SELECT * FROM ")
            }
            Self::Trigger => (
                "CREATE TABLE <0> AS SELECT 1; \
                 CREATE TRIGGER <0> DELETE ON <0> BEGIN DELETE FROM <1>; END;",
                "DELETE FROM ",
            ),
        };
        let mut previous = w.names.fresh('n');
        emitln!(w, "CREATE TABLE ", previous, "(c0);");
        for _ in 0..length.fitting(w.out, 2 * link.len()).min(LONGEST) {
            let name = w.names.fresh('n');
            Form(link).apply_line(w, &[&name, &previous]);
            previous = name;
        }
        emit!(w, last, previous);
    }
}
