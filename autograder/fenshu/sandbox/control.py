"""The messages on the fork server's control socket. Every request gets one reply."""

import struct

REQUEST = struct.Struct("<cI")
"""An action, and the process group that it is for."""
REPLY = struct.Struct("<I")
"""The group that was started, paused or ended, or else `REFUSED`."""

FORK, PAUSE, END = b"F", b"P", b"E"
REFUSED = 0
