"""Measure nearest neighbour on all of CIFAR-10 with the reference solutions of `pixels`.

Calling the references on all 500 million pairs would take hours. So SciPy first rules out the
training images that provably cannot be nearest, from the distances between 4x4 block sums. The
references measure every image that is left, at full size, and choose the label. The answers are
those of the exhaustive search, ties included.
"""

import argparse
import resource
import runpy
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from scipy.spatial.distance import cdist
from tqdm import tqdm

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "assignments" / "pixels"))

import cifar  # noqa: E402

reference = SimpleNamespace(**runpy.run_path(str(ROOT / "solutions" / "pixels" / "reference.py")))

BLOCK = 4
QUERIES_AT_ONCE = 100


@dataclass(frozen=True)
class Metric:
    name: str
    distance: Callable[[np.ndarray, np.ndarray], float]
    scipy_name: str
    # The distance between block sums is at most this many times that between the images:
    # by the triangle inequality for L1, and by Cauchy-Schwarz for L2.
    stretch: int
    published: str


L1 = Metric("L1", reference.l1_distance, "cityblock", 1, "38.6%")
L2 = Metric("L2", reference.l2_distance, "euclidean", BLOCK, "35.4%")


def block_sums(images: np.ndarray) -> np.ndarray:
    count, height, width, channels = images.shape
    blocks = images.reshape(count, height // BLOCK, BLOCK, width // BLOCK, BLOCK, channels)
    return blocks.sum(axis=(2, 4), dtype=np.float64).reshape(count, -1)


def nearest_label(train: cifar.Split, query: np.ndarray, lower_bounds: np.ndarray, metric: Metric) -> int:
    distances = {}
    best = np.inf
    for index in np.argsort(lower_bounds):
        if lower_bounds[index] > best * (1 + 1e-9):  # The slack keeps ties in despite rounding.
            break
        distances[index] = metric.distance(train.images[index], query)
        best = min(best, distances[index])
    measured = sorted(distances)
    return reference.knn_vote([distances[index] for index in measured], train.labels[measured], 1)


def predictions(train: cifar.Split, queries: np.ndarray, metric: Metric) -> Iterator[int]:
    coarse_train = block_sums(train.images)
    for start in range(0, len(queries), QUERIES_AT_ONCE):
        batch = queries[start : start + QUERIES_AT_ONCE]
        bounds = cdist(block_sums(batch), coarse_train, metric.scipy_name) / metric.stretch
        for query, lower_bounds in zip(batch, bounds):
            yield nearest_label(train, query, lower_bounds, metric)


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "path",
        nargs="?",
        metavar="PATH",
        help="an official archive, or images in train/<class>/ and test/<class>/, as a tar or a folder "
        "(default: download the official archive, 170 MB, into ~/.cache/fenshu; run again to resume)",
    )
    path = parser.parse_args().path
    started = time.monotonic()
    try:
        data = cifar.load(cifar.download() if path is None else path)
    except cifar.CifarError as error:
        sys.exit(str(error))
    total = len(data.test.labels)
    print(f"{len(data.train.labels):,} training images, {total:,} test images, {len(data.classes)} classes")
    for metric in (L1, L2):
        labels = predictions(data.train, data.test.images, metric)
        predicted = list(tqdm(labels, desc=metric.name, total=total, leave=False, disable=None))
        right = int(np.sum(data.test.labels == predicted))
        print(
            f"{metric.name}: {right / total:.2%} ({right:,} of {total:,}); "
            f"the CS231n notes give {metric.published} on the official archive",
            flush=True,
        )
    print(f"{time.monotonic() - started:.0f} s, peak memory {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
