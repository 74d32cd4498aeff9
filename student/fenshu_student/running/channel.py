"""Frames over a socket: one byte for the kind, four for the length, then the payload."""

import socket
import struct

HEAD = struct.Struct("<cI")

# To a worker
REQUEST = b"Q"
DATA = b"D"
"""The cases that follow a request to observe, or the answer to a CALL."""

# From a worker
REPLY = b"Y"
VALUE = b"V"
"""What a case returned."""
MEASURES = b"G"
"""May come before a VALUE: the other fields of `Returned`."""
RAISED = b"E"
NO_MEMORY = b"M"
CALL = b"C"
"""Asks for a helper to be answered by the reference, or the reference for a function that it was passed."""


class WorkerEnd:
    """The blocking end of the channel."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def send(self, kind: bytes, payload: bytes = b"") -> None:
        self.connection.sendall(HEAD.pack(kind, len(payload)) + payload)

    def receive(self) -> bytearray:
        return self._exactly(HEAD.unpack(self._exactly(HEAD.size))[1])

    def _exactly(self, size: int) -> bytearray:
        data = bytearray(size)
        rest = memoryview(data)
        while rest:
            count = self.connection.recv_into(rest)
            if not count:
                raise EOFError
            rest = rest[count:]
        return data
