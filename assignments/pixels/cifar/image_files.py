"""CIFAR-10 as image files, in train/<class>/ and test/<class>/."""

import io
from collections.abc import Mapping
from pathlib import PurePosixPath

import numpy as np
from PIL import Image

from .dataset import SIDE, Cifar, CifarError, Split, evenly_spaced


def is_image_of_a_class(path: PurePosixPath) -> bool:
    return (
        path.suffix.lower() in {".jpg", ".jpeg", ".png"}
        and path.parent.parent.name in {"train", "test"}
        and not path.name.startswith(".")
        and not path.parent.name.startswith(".")
    )


def from_images(files: Mapping[PurePosixPath, bytes], train: int | None, test: int | None) -> Cifar:
    classes = tuple(sorted({path.parent.name for path in files}))
    return Cifar(_split(files, "train", classes, train), _split(files, "test", classes, test), classes)


def _split(
    files: Mapping[PurePosixPath, bytes], folder: str, classes: tuple[str, ...], wanted: int | None
) -> Split:
    paths = sorted((path for path in files if path.parent.parent.name == folder), key=lambda path: path.parts)
    if not paths:
        raise CifarError(f"There are no images in {folder}/<class>/. Both train/ and test/ are needed.")
    chosen = [paths[index] for index in evenly_spaced(len(paths), wanted)]
    images = np.empty((len(chosen), SIDE, SIDE, 3), np.uint8)
    for index, path in enumerate(chosen):
        images[index] = _decode(path, files[path])
    return Split(images, np.array([classes.index(path.parent.name) for path in chosen], np.int64))


def _decode(path: PurePosixPath, content: bytes) -> np.ndarray:
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG", "PNG"]) as image:
            if image.size != (SIDE, SIDE):
                raise CifarError(f"{path} is {image.width}x{image.height}; CIFAR-10's images are 32x32.")
            return np.asarray(image.convert("RGB"))
    except (OSError, Image.DecompressionBombError) as error:
        raise CifarError(f"{path} is not a readable JPEG or PNG image.") from error
