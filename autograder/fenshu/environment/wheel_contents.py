"""Lists the files in a wheel by reading only the index at its end."""

import io
import ssl
import urllib.request
import zipfile
from collections.abc import Mapping
from http import HTTPStatus
from http.client import HTTPException

_SECONDS_TO_ANSWER = 30


class _RemoteFile(io.RawIOBase):
    def __init__(self, url: str, opener: urllib.request.OpenerDirector) -> None:
        self._url, self._opener, self._position = url, opener, 0
        self._size = self._fetch(0, 1)[1]

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        end = self._size if size < 0 else min(self._size, self._position + size)
        data = self._fetch(self._position, end)[0] if end > self._position else b""
        self._position += len(data)
        return data

    def _fetch(self, start: int, end: int) -> tuple[bytes, int]:
        """Gives those bytes, and the size of the whole file."""
        request = urllib.request.Request(self._url, headers={"Range": f"bytes={start}-{end - 1}"})
        with self._opener.open(request, timeout=_SECONDS_TO_ANSWER) as response:
            if response.status != HTTPStatus.PARTIAL_CONTENT:
                raise OSError("the server sends only whole files")
            return response.read(), int(response.headers.get("Content-Range", "").rpartition("/")[2])


def files_in(url: str, variables: Mapping[str, str]) -> list[str] | None:
    """Gives None if the server will not send part of a file. `variables` may name a proxy and certificates."""
    proxies = urllib.request.getproxies()
    if proxy := variables.get("HTTPS_PROXY"):
        proxies["https"] = proxy
    try:
        context = ssl.create_default_context(cafile=variables.get("SSL_CERT_FILE"))
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler(proxies), urllib.request.HTTPSHandler(context=context)
        )
        with zipfile.ZipFile(_RemoteFile(url, opener)) as wheel:
            return wheel.namelist()
    except (OSError, ValueError, HTTPException, zipfile.BadZipFile):
        return None
