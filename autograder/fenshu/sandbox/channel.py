"""Frames over a socket: one byte for the kind, four for the length, then the payload."""

import socket
import struct

HEAD = struct.Struct("<cI")

# From the judge to a worker
REQUEST = b"Q"
NUMBERS = b"N"
"""After a request to run. They are large, so they go in a frame that the worker reads in place."""
REPLY = b"R"
"""To a CALL."""

# From a worker to the judge
READY = b"Y"
STATEMENT = b"S"
LOADED = b"L"
ANSWERS = b"A"
CALL = b"C"


class WorkerEnd:
    """The blocking end of the channel."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def send(self, kind: bytes, payload: bytes = b"") -> None:
        self._connection.sendall(HEAD.pack(kind, len(payload)) + payload)

    def receive(self) -> bytearray:
        return self._exactly(HEAD.unpack(self._exactly(HEAD.size))[1])

    def _exactly(self, size: int) -> bytearray:
        data = bytearray(size)
        rest = memoryview(data)
        while rest:
            count = self._connection.recv_into(rest)
            if not count:
                raise EOFError
            rest = rest[count:]
        return data
