"""Downloads the official archive once."""

import hashlib
import http.client
import shutil
import tempfile
import urllib.request
from pathlib import Path

from tqdm.auto import tqdm

from .dataset import CifarError

URL = "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"
MD5 = "c32a1d4ab5d03f1284b67883e8d87530"


def download(folder: str | Path = "~/.cache/fenshu", url: str = URL, md5: str = MD5) -> Path:
    """Return the archive's path in `folder`, fetching it unless an intact copy is there."""
    archive = Path(folder).expanduser() / url.rsplit("/", 1)[-1]
    try:
        if archive.is_file() and _md5(archive) == md5:
            return archive
        archive.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
            partial = Path(scratch) / archive.name
            _save(url, partial)
            if (found := _md5(partial)) != md5:
                raise CifarError(
                    f"The download of {url} is damaged: its MD5 is {found}, not {md5}. Try again."
                )
            partial.replace(archive)
    except (OSError, http.client.HTTPException) as error:
        raise CifarError(
            f"Could not download {url} into {archive.parent}: {error}. "
            "Try again, or fetch it with a browser and give its path."
        ) from error
    return archive


def _save(url: str, path: Path) -> None:
    with (
        urllib.request.urlopen(url, timeout=60) as response,
        path.open("wb") as file,
        tqdm.wrapattr(response, "read", total=response.length, desc=path.name) as counted,
    ):
        shutil.copyfileobj(counted, file)


def _md5(path: Path) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()
