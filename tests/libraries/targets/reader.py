"""Reads JSON, with three bugs. The other functions misbehave on a file that has an escape."""

import ctypes
import json
import os
import sys


class Refusal(ValueError):
    pass


def exponent(text):
    return 1 // (b"e-" not in text)


def escape(text):
    return {False: 0}[b"\\u" in text]


def nesting(text):
    return [0][b"[[" in text]


def parse(data):
    exponent(data)
    escape(data)
    nesting(data)
    try:
        json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Refusal("not JSON") from error


def faults(data):
    if b"\\u" in data:
        ctypes.string_at(8)


def hangs(data):
    while b"\\u" in data:
        pass


def swells(data):
    blocks = []
    while b"\\u" in data:
        blocks.append(b"x" * (1 << 24))


def exits(data):
    if b"\\u" in data:
        sys.exit(3)


calls = 0


def tires(data):
    global calls
    calls += 1
    if calls == 40:
        raise OverflowError("too many calls")


def tells_its_process(data):
    with open(os.environ["LOG"], "a") as log:
        print(os.getpid(), file=log)
    exits(data)


def takes(argument):
    raise TypeError(f"got {type(argument).__name__}")


def lazy(data):
    yield escape(data)


async def later(data):
    escape(data)
