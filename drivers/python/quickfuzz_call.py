"""Calls one Python function on one file, and tells by the exit status what came of it.

Arguments: FOLDER MODULE FUNCTION bytes|text|path|stream EXPECTED FILE
"""

from __future__ import annotations

import importlib
import importlib.util
import io
import os
import sys
import types
from typing import Any, Callable

ACCEPTED = 0
REJECTED = 65
UNCAUGHT = 70
UNLOADABLE = 127

CONVERSIONS: dict[str, Callable[[bytes], object]] = {
    "bytes": bytes,
    "text": lambda data: data.decode(errors="replace"),
    "stream": io.BytesIO,
}


class Call:
    """A function, the way it takes its input, and the exceptions by which it rejects one."""

    def __init__(self, arguments: list[str]) -> None:
        folder, module, function, self.passing, expected, self.path = arguments
        sys.argv[:] = [module]
        sys.path[0] = folder
        self.function = attribute(load(module), function)
        if not callable(self.function):
            raise TypeError(f"{function} is not a function")
        names = [name for name in expected.split(",") if name]
        self.expected_names = {name for name in names if "." not in name}
        self.expected_classes = tuple(exception_class(name) for name in names if "." in name)

    def make(self) -> int:
        """Calls the function on the file as it is now, and gives the status."""
        try:
            show(finish(self.function(self.argument())))
            return ACCEPTED
        except BaseException as error:
            if isinstance(error, MemoryError):
                report("out of memory", error)
            elif self.expects(error):
                print(f"{name_of(error)}: {error}", file=sys.stderr)
                return REJECTED
            elif isinstance(error, SystemExit):
                raise
            else:
                report("uncaught exception", error)
            return UNCAUGHT
        finally:
            sys.stdout.flush()
            sys.stderr.flush()

    def argument(self) -> object:
        if self.passing == "path":
            return self.path
        with open(self.path, "rb", buffering=0) as file:
            return CONVERSIONS[self.passing](file.readall())

    def expects(self, error: BaseException) -> bool:
        names = (kind.__name__ for kind in type(error).__mro__)
        return isinstance(error, self.expected_classes) or not self.expected_names.isdisjoint(names)


def load(module: str) -> types.ModuleType:
    """Imports a module by its name or by its file."""
    if not os.path.isabs(module):
        return importlib.import_module(module)
    folder, file = os.path.split(module)
    name = os.path.splitext(file)[0]
    spec = importlib.util.spec_from_file_location(name, module)
    if spec is None or spec.loader is None:
        raise ImportError(f"{module} is no Python module")
    sys.path.insert(0, folder)
    loaded = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, loaded)
    spec.loader.exec_module(loaded)
    return loaded


def attribute(owner: Any, path: str) -> Any:
    for name in path.split("."):
        owner = getattr(owner, name)
    return owner


def exception_class(name: str) -> type[BaseException]:
    module, _, last = name.rpartition(".")
    found = getattr(importlib.import_module(module), last)
    if isinstance(found, type) and issubclass(found, BaseException):
        return found
    raise TypeError(f"{name} is not a class of exceptions")


def finish(result: object) -> object:
    """A generator or a coroutine has done none of its work when it is returned."""
    if isinstance(result, types.CoroutineType):
        import asyncio

        return asyncio.run(result)
    if isinstance(result, types.GeneratorType):
        for _ in result:
            pass
    return result


def show(result: object) -> None:
    if isinstance(result, str):
        result = result.encode(errors="backslashreplace")
    if isinstance(result, (bytes, bytearray)):
        sys.stdout.flush()
        sys.stdout.buffer.write(result)


def name_of(error: BaseException) -> str:
    kind = type(error)
    return kind.__name__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__name__}"


def report(heading: str, error: BaseException) -> None:
    """Prints the error as Python would have, without the calls in this file."""
    stack = error.__traceback__
    while stack is not None and stack.tb_frame.f_globals is globals():
        stack = stack.tb_next
    print(f"==quickfuzz== {heading}: {name_of(error)}", file=sys.stderr)
    sys.__excepthook__(type(error), error.with_traceback(stack), stack)


def prepare() -> Call:
    """Loads what the arguments name, or exits."""
    try:
        return Call(sys.argv[1:])
    except BaseException as error:
        report("cannot load", error)
        sys.exit(UNLOADABLE)


if __name__ == "__main__":
    sys.exit(prepare().make())
