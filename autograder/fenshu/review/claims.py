"""Which answers markers have open, so that two are not given the same one.

The claims are in a file, since several reviews may serve one folder. They only steer markers: the version that each
save names is what keeps a mark from being overwritten.
"""

from contextlib import suppress

import msgspec

from fenshu.gradebook.result_paths import ResultPaths

# A page renews its claim every 20 seconds, but a browser may wake a hidden tab only once a minute.
LAPSE_SECONDS = 120


class Claim(msgspec.Struct, frozen=True):
    browser: str
    marker: str
    page: str
    """Tells a page from its own reload, whose claim it must not end as it closes."""
    time: float


class Claims:
    """One question's claims, by the student's alias. Make it and use it under the staff's lock."""

    def __init__(self, out_paths: ResultPaths, question: str, now: float) -> None:
        self._path = out_paths.private / "claims.json"
        stored: dict[str, dict[str, Claim]] = {}
        # A claim is short-lived, so a damaged file is only started again.
        with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
            stored = msgspec.json.decode(self._path.read_bytes(), type=dict[str, dict[str, Claim]])
        self._claims = {
            name: claim
            for name, claim in stored.get(question, {}).items()
            if abs(now - claim.time) < LAPSE_SECONDS
        }
        self._all = stored | {question: self._claims}

    def take(self, name: str, claim: Claim) -> str | None:
        """Takes or renews the claim, unless a marker holds it in another browser. Then it returns their name."""
        held = self._claims.get(name)
        if held and held.browser != claim.browser:
            return held.marker
        self._claims[name] = claim
        self._save()
        return None

    def release(self, name: str, page: str) -> None:
        if name in self._claims and self._claims[name].page == page:
            del self._claims[name]
            self._save()

    def _save(self) -> None:
        self._path.write_bytes(msgspec.json.encode(self._all))
