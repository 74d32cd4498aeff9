"""Downloads the official archive once. Its host is slow, so a download goes on from where it stopped."""

import hashlib
import http.client
import shutil
import sys
import urllib.error
import urllib.request
from pathlib import Path

from tqdm import tqdm

from .dataset import CifarError

URL = "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"
MD5 = "c32a1d4ab5d03f1284b67883e8d87530"
_NETWORK_ERRORS = (OSError, http.client.HTTPException)


def download(folder: str | Path = "~/.cache/fenshu", url: str = URL, md5: str = MD5) -> Path:
    """Return the archive's path in `folder`, fetching what is missing of it."""
    archive = Path(folder).expanduser() / url.rsplit("/", 1)[-1]
    partial = archive.with_name(f"{archive.name}.part")
    try:
        if archive.is_file() and _md5(archive) == md5:
            return archive
        archive.parent.mkdir(parents=True, exist_ok=True)
        _complete(url, partial)
        if (found := _md5(partial)) != md5:
            partial.unlink()
            raise CifarError(f"The download of {url} is damaged: its MD5 is {found}, not {md5}. Try again.")
        partial.replace(archive)
    except _NETWORK_ERRORS as error:
        kept = f"The first {_size(partial) / 1e6:.1f} MB are kept. " * bool(_size(partial))
        raise CifarError(
            f"Could not download {url} into {archive.parent}: {error}. "
            f"{kept}Try again, or fetch it with a browser and give its path."
        ) from error
    return archive


def _complete(url: str, path: Path) -> None:
    """Connects again after a break, for as long as each connection brings something new."""
    while True:
        before = _size(path)
        try:
            return _append_rest(url, path)
        except _NETWORK_ERRORS:
            if _size(path) <= before:
                raise


def _append_rest(url: str, path: Path) -> None:
    start = _size(path)
    request = urllib.request.Request(url, headers={"Range": f"bytes={start}-"} if start else {})
    try:
        response = urllib.request.urlopen(request, timeout=60)
    except urllib.error.HTTPError as error:
        if start and error.code == http.client.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # Nothing is left to fetch.
        raise
    if response.status != http.client.PARTIAL_CONTENT:
        start = 0  # This host sends only the whole file.
    total = None if response.length is None else start + response.length
    with (
        response,
        path.open("ab" if start else "wb") as file,
        tqdm.wrapattr(response, "read", total, initial=start, desc=path.stem, file=sys.stdout) as counted,
    ):
        shutil.copyfileobj(counted, file)
    if total is not None and _size(path) < total:
        raise ConnectionError("the connection broke")


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _md5(path: Path) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()
