"""The address of an assignment's page in Canvas, as it is pasted from a browser."""

import re
from typing import NamedTuple

from fenshu.errors import UserError

_ADDRESS = re.compile(
    r"(?:(?P<scheme>https?)://)?(?P<host>[a-z0-9.-]+|\[::1\])(?::(?P<port>[0-9]{1,5}))?"
    r"/courses/(?P<course>[0-9~]+)/"
    r"(?:assignments/|gradebook/speed_grader\?(?:.*&)?assignment_id=)(?P<assignment>[0-9~]+)(?:[/?#&].*)?"
)
_LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?(/|$)")
_USUAL_PORTS = {"https": "443", "http": "80"}


class Address(NamedTuple):
    origin: str
    course: str
    assignment: str

    @classmethod
    def parse(cls, text: str) -> "Address":
        """No error quotes the text, which may be a token that was pasted in the wrong place."""
        match = _ADDRESS.fullmatch(text.strip().lower())
        if match is None:
            raise UserError(
                "That is not an assignment's address. Open the assignment in Canvas, and copy the address from the "
                "browser. It looks like https://canvas.example.edu/courses/12/assignments/345."
            )
        scheme = match["scheme"] or "https"
        port = "" if match["port"] in (None, _USUAL_PORTS[scheme]) else f":{match['port']}"
        origin = f"{scheme}://{match['host']}{port}"
        if scheme != "https" and not is_loopback(origin):
            raise UserError(
                "The address must start with https://, or others could read the token on its way."
            )
        return cls(origin, match["course"], match["assignment"])

    def __str__(self) -> str:
        return f"{self.origin}/courses/{self.course}/assignments/{self.assignment}"


def is_loopback(url: str) -> bool:
    return bool(_LOOPBACK.match(url))
