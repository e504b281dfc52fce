"""Runs a generated program with each statement inside a probe, and prints the tally."""

import ast
import sys

started, raised, undefined = set(), set(), set()


class Probe:
    def __init__(self, number):
        self.number = number

    def __enter__(self):
        started.add(self.number)

    def __exit__(self, kind, error, traceback):
        if isinstance(error, Exception):
            if not hasattr(error, "is_reported"):
                error.is_reported = True
                print(f"line {traceback.tb_lineno}: {kind.__name__}", file=sys.stderr)
            raised.add(self.number)
        if isinstance(error, NameError):
            undefined.add(self.number)


class Instrument(ast.NodeTransformer):
    written = 0

    def visit(self, node):
        if isinstance(node, ast.If) and ast.unparse(node.test).startswith("spent("):
            return node
        self.generic_visit(node)
        if not isinstance(node, ast.stmt):
            return node
        self.written += 1
        probe = ast.Call(ast.Name("Probe", ast.Load()), [ast.Constant(self.written)], [])
        return ast.copy_location(ast.With([ast.withitem(probe)], [node]), node)


with open(sys.argv[1], "rb") as file:
    module = ast.parse(file.read())
instrument = Instrument()
# The model's statements are the bodies of the top level's `try`s; the rest is the prelude.
for guard in module.body:
    if isinstance(guard, ast.Try):
        guard.body = [instrument.visit(statement) for statement in guard.body]
code = compile(ast.fix_missing_locations(module), sys.argv[1], "exec")
try:
    exec(code, {"Probe": Probe, "__name__": "__main__"})
finally:
    print("tally", instrument.written, len(started), len(raised), len(undefined), file=sys.stderr)
