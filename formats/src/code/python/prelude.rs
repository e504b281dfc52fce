//! All that a program can import, which is pure, and the helpers that it can call.

use crate::code::shared::Prelude;

pub(super) const PRELUDE: Prelude = Prelude(&[
    ("Resource", RESOURCE),
    ("abc", "import abc"),
    ("array", "import array"),
    ("base64", "import base64"),
    ("binascii", "import binascii"),
    ("bisect", "import bisect"),
    ("cmath", "import cmath"),
    ("collect", "async def collect(items): return [item async for item in items]"),
    ("collections", "import collections"),
    ("contextlib", "import contextlib"),
    ("copy", "import copy"),
    ("dataclasses", "import dataclasses"),
    ("datetime", "import datetime"),
    ("decimal", "import decimal"),
    ("drive", DRIVE),
    ("enum", "import enum"),
    ("fractions", "import fractions"),
    ("functools", "import functools"),
    ("gc", "import gc"),
    ("hashlib", "import hashlib"),
    ("heapq", "import heapq"),
    ("itertools", "import itertools"),
    ("json", "import json"),
    ("math", "import math"),
    ("operator", "import operator"),
    ("re", "import re"),
    ("spent", SPENT),
    ("stream", "async def stream(items):\n    for item in items: yield item"),
    ("struct", "import struct"),
    ("types", "import types"),
    ("typing", "import typing"),
    ("unicodedata", "import unicodedata"),
    ("weakref", "import weakref"),
    ("zlib", "import zlib"),
]);

/// CPython specialises code after eight runs, so each place gets a few more than that.
const SPENT: &str = "\
def spent(place, runs={}):
    runs[place] = runs.get(place, 0) + 1
    return runs[place] > 16";

/// An event loop would open sockets.
const DRIVE: &str = "\
def drive(coroutine):
    try:
        while True: coroutine.send(None)
    except StopIteration as stop:
        return stop.value";

const RESOURCE: &str = "\
class Resource:
    def __init__(self, value, swallows=False): self.value, self.swallows = value, swallows
    def __enter__(self): return self.value
    def __exit__(self, *error): return self.swallows
    async def __aenter__(self): return await self
    async def __aexit__(self, *error): return self.swallows
    def __await__(self):
        yield
        return self.value";
