"""The other side of scripts/benchmark-libraries, for a Python function.

rival.py fuzz MODULE:FUNCTION PASS EXPECTED OPTION...   runs Atheris, and prints each new exception
rival.py count MODULE:FUNCTION PASS EXPECTED FOLDER     prints its files' exceptions and lines
"""

from __future__ import annotations

import importlib
import io
import sys
import traceback
from pathlib import Path
from typing import Any, Callable


def load(name: str, passing: str, expected: str) -> Callable[[bytes], None]:
    """Gives a function that prints each kind and place of unexpected exception once."""
    module, path = name.split(":")
    function: Any = importlib.import_module(module)
    for step in path.split("."):
        function = getattr(function, step)
    seen: set[str] = set()

    def call(data: bytes) -> None:
        try:
            function(io.BytesIO(data) if passing == "stream" else data)
        except Exception as error:
            if expected not in (kind.__name__ for kind in type(error).__mro__):
                frame = traceback.extract_tb(error.__traceback__)[-1]
                place = (
                    "" if isinstance(error, RecursionError) else f"{frame.filename}:{frame.lineno}"
                )
                line = f"exception {type(error).__name__} {place}"
                if line not in seen:
                    seen.add(line)
                    print(line, flush=True)

    return call


def main(job: str, name: str, passing: str, expected: str, *rest: str) -> None:
    if job == "fuzz":
        atheris = importlib.import_module("atheris")
        with atheris.instrument_imports():
            call = load(name, passing, expected)
        atheris.Setup([sys.argv[0], *rest], call)
        atheris.Fuzz()
        return
    call = load(name, passing, expected)
    measure = importlib.import_module("coverage").Coverage(
        data_file=None, source_pkgs=[name.split(":")[0]]
    )
    with measure.collect():
        for file in Path(rest[0]).iterdir():
            call(file.read_bytes())
    data = measure.get_data()
    print("lines", sum(len(data.lines(file)) for file in data.measured_files()))


if __name__ == "__main__":
    main(*sys.argv[1:])
