"""Frames over a socket: one byte for the kind, four for the length, then the payload."""

import os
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
"""Calls a function in the other worker: the reference, or the submission that it is helping."""

# The titles of the messages that end a CALL.
RESULT, ITERATOR, ERROR = ENDINGS = "result", "iterator", "error"
LENT = "function "
"""A call of a function that the other worker has sent has a title that starts so."""


class WorkerEnd:
    """The blocking end of the channel."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def send(self, kind: bytes, payload: bytes = b"") -> None:
        self.connection.sendall(HEAD.pack(kind, len(payload)) + payload)

    def receive(self, kind: bytes) -> bytearray:
        """It ends the worker on any other kind, so that a submission's data is never read as a request."""
        sent, size = HEAD.unpack(self._exactly(HEAD.size))
        if sent != kind:
            os._exit(1)
        return self._exactly(size)

    def _exactly(self, size: int) -> bytearray:
        data = bytearray(size)
        rest = memoryview(data)
        while rest:
            count = self.connection.recv_into(rest)
            if not count:
                raise EOFError
            rest = rest[count:]
        return data
