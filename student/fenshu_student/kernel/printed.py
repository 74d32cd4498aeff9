"""Keeps the start of what a student's function prints or displays, which over many calls would flood the page."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from IPython.core.getipython import get_ipython


class Printed(io.StringIO):
    def __init__(self, max_characters: int, max_lines: int) -> None:
        super().__init__()
        self._max_characters, self._max_lines = max_characters, max_lines

    def write(self, text: str) -> int:
        super().write(text[: max(0, self._max_characters - self.tell())])
        return len(text)

    @property
    def is_cut(self) -> bool:
        return self.tell() >= self._max_characters or len(self._lines) > self._max_lines

    def take(self) -> str:
        """Gives the first lines printed since the last time."""
        lines = self._lines[: self._max_lines]
        text = "\n".join([*lines, "…"] if self.is_cut else lines)
        self.seek(0)
        self.truncate()
        return text

    @property
    def _lines(self) -> list[str]:
        return self.getvalue().rstrip().splitlines()


@contextmanager
def displays_printed(is_due: Callable[[], object], max_pictures: int = 0) -> Iterator[None]:
    """While `is_due`, what this thread passes to `display` is printed as text, but for the first pictures.

    Only a kernel displays anything.
    """
    pictures = count()

    def hook(message: dict[str, Any]) -> dict[str, Any] | None:
        if not is_due():
            return message
        data = message["content"].get("data", {})
        if any(kind.startswith("image/") for kind in data) and next(pictures) < max_pictures:
            return message
        print(data.get("text/plain", ""))
        return None

    publisher: Any = getattr(get_ipython(), "display_pub", None)
    if not hasattr(publisher, "register_hook"):
        yield
        return
    publisher.register_hook(hook)
    try:
        yield
    finally:
        publisher.unregister_hook(hook)
