"""Frames over a socket: one byte for the kind, four for the length, then the payload."""

import os
import socket
import struct

HEAD = struct.Struct("<cI")

# To a worker
REQUEST = b"Q"
DATA = b"D"
"""The cases that follow a request to observe."""

# From a worker
REPLY = b"Y"
VALUE = b"V"
"""What a case returned."""
MEASURES = b"G"
"""May come before a VALUE: the other fields of `Returned`."""
RAISED = b"E"
NO_MEMORY = b"M"


class WorkerEnd:
    """The blocking end of the channel."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def send(self, kind: bytes, payload: bytes = b"") -> None:
        self.connection.sendall(HEAD.pack(kind, len(payload)) + payload)

    def receive(self, kind: bytes) -> bytearray:
        """Gives the next frame's payload. A frame of any other kind ends the worker."""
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
