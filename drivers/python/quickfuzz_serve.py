"""Makes the call of quickfuzz_call.py for each order. preload/protocol.rs has the protocol."""

from __future__ import annotations

import os
import sys

import quickfuzz_call
import quickfuzz_probes

EXCHANGE = 194
CONTROL = 196
STATUS = 197
GREETING = int.from_bytes(b"QFZ1", "big")
FLAG_BITS = 8


def send(word: int) -> None:
    os.write(STATUS, word.to_bytes(4, sys.byteorder))


def serve() -> None:
    for descriptor in (EXCHANGE, CONTROL, STATUS):
        os.set_inheritable(descriptor, False)
    quickfuzz_probes.install()
    call = quickfuzz_call.prepare()
    quickfuzz_probes.take_hits()
    tokens = sorted(quickfuzz_probes.tokens)
    os.pwrite(EXCHANGE, b"".join(bytes([len(token)]) + token for token in tokens), 0)
    sys.stdout.flush()
    send(GREETING)
    while os.read(CONTROL, 4):
        status = call.make()
        send(os.pwrite(EXCHANGE, quickfuzz_probes.take_hits(), 0) << FLAG_BITS | status)


if __name__ == "__main__":
    serve()
