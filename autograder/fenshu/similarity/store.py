"""What the last comparison found. All of it can be worked out again, so a file that cannot be read is as none."""

import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from fenshu.gradebook.result_paths import ResultPaths
from fenshu.similarity.profile import Profile


class Side(msgspec.Struct, frozen=True, array_like=True):
    key: str
    label: str
    upload: int
    profile: str
    """The name under which its profile is kept."""
    term: str = ""
    """The earlier gradebook that it is from, if any."""

    @property
    def name(self) -> str:
        return f"{self.term}/{self.key}" if self.term else self.key


class Pair(msgspec.Struct, frozen=True, array_like=True):
    submission: Side
    other: Side
    score: float
    questions: list[str]


class Comparison(msgspec.Struct, frozen=True):
    grader: str = ""
    """The folder of the cache that has the profiles."""
    pairs: list[Pair] = []
    common: dict[str, list[int]] = {}
    """For each question, the fingerprints that much of the class has."""

    def among(self, keys: Collection[str]) -> list[Pair]:
        """Leaves out the submissions that have been removed since."""
        return [
            pair
            for pair in self.pairs
            if pair.submission.key in keys and (pair.other.term or pair.other.key in keys)
        ]


def save_comparison(out_paths: ResultPaths, comparison: Comparison) -> None:
    out_paths.write(out_paths.private / "similar.json", msgspec.json.encode(comparison))


def load_comparison(out_paths: ResultPaths) -> Comparison | None:
    with suppress(FileNotFoundError, msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode((out_paths.private / "similar.json").read_bytes(), type=Comparison)
    return None


@dataclass(frozen=True)
class KeptProfiles:
    """They lie beside the cached results, and go when those do."""

    out_paths: ResultPaths
    grader: str

    def get(self, name: str) -> Profile | None:
        with suppress(FileNotFoundError, zlib.error, msgspec.DecodeError, UnicodeError):
            return msgspec.msgpack.decode(zlib.decompress(self._path(name).read_bytes()), type=Profile)
        return None

    def put(self, name: str, profile: Profile) -> None:
        self.out_paths.write(self._path(name), zlib.compress(msgspec.msgpack.encode(profile), 1))

    def _path(self, name: str) -> Path:
        return self.out_paths.cache / self.grader / f"{name}.profile"
