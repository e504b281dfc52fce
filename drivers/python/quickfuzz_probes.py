"""Counts how often each block of a Python function runs, by rewriting modules as they load.

A tracing function would slow every line down several times. A probe is one addition.
"""

from __future__ import annotations

import ast
import builtins
import itertools
import types
import zlib
from array import array
from collections import defaultdict
from importlib.machinery import SourceFileLoader
from typing import Iterator

EDGES = 1 << 18
COUNT_BITS = 8
MOST_COUNT = (1 << COUNT_BITS) - 1
LONGEST_TOKEN = 32

# The underscores at its end keep a class from mangling it.
COUNTS_NAME = "__quickfuzz__"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

counts: defaultdict[int, int] = defaultdict(int)
tokens: set[bytes] = set()
"""The strings that conditions compare with."""


def install() -> None:
    """Gives probes to each module that is imported from now on."""
    setattr(builtins, COUNTS_NAME, counts)
    SourceFileLoader.get_code = compile_with_probes  # type: ignore[method-assign,assignment]


def take_hits() -> bytes:
    """A word for each block that has run since the last call: its number, and then its count."""
    hits = [key | (count if count < MOST_COUNT else MOST_COUNT) for key, count in counts.items()]
    counts.clear()
    return array("I", hits).tobytes()


def compile_with_probes(loader: SourceFileLoader, name: str) -> types.CodeType:
    """Neither reads nor writes a cached file, so that no other program meets a probe."""
    path = loader.get_filename(name)
    module = ast.parse(loader.get_data(path), path)
    # The numbers must not depend on the order of the imports, which differs between workers.
    numbers = itertools.count(zlib.crc32(path.encode(errors="replace")))
    for function in functions_in(module.body):
        add_probes(function.body, numbers, int(ast.get_docstring(function, False) is not None))
    return compile(module, path, "exec", dont_inherit=True)


def blocks_of(statement: ast.stmt) -> list[list[ast.stmt]]:
    """Its lists of statements. An `if` has a second one, however empty."""
    if isinstance(statement, ast.If):
        return [statement.body, statement.orelse]
    if not hasattr(statement, "body") and not hasattr(statement, "cases"):
        return []
    clauses = [*getattr(statement, "handlers", ()), *getattr(statement, "cases", ())]
    own = [getattr(statement, field, []) for field in ("body", "orelse", "finalbody")]
    return [block for block in own if block] + [clause.body for clause in clauses]


def functions_in(block: list[ast.stmt]) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
    found: list[ast.FunctionDef | ast.AsyncFunctionDef] = []
    for statement in block:
        if isinstance(statement, FUNCTIONS):
            found.append(statement)
        for inner in blocks_of(statement):
            found += functions_in(inner)
    return found


def add_probes(block: list[ast.stmt], numbers: Iterator[int], docstrings: int = 0) -> None:
    """Puts one at the start of the block, and of each block inside it."""
    for statement in block:
        if isinstance(statement, ast.If):
            collect_tokens(statement.test)
        if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
            for inner in blocks_of(statement):
                if inner:
                    add_probes(inner, numbers)
                else:
                    inner.append(probe(next(numbers), statement))
    block.insert(docstrings, probe(next(numbers), block[0]))


def probe(number: int, neighbour: ast.stmt) -> ast.stmt:
    table = ast.Name(COUNTS_NAME, ast.Load())
    key, one = ast.Constant(number % EDGES << COUNT_BITS), ast.Constant(1)
    count = ast.Subscript(table, key, ast.Store())
    addition = ast.AugAssign(count, ast.Add(), one)
    for node in (table, key, one, count, addition):
        ast.copy_location(node, neighbour)
    return addition


def collect_tokens(condition: ast.expr) -> None:
    for node in ast.walk(condition):
        if isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes)):
            value = node.value
            token = value.encode(errors="replace") if isinstance(value, str) else value
            if 1 < len(token) <= LONGEST_TOKEN:
                tokens.add(token)
