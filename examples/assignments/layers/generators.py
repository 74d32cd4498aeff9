from collections.abc import Callable
from typing import Any

from numpy.random import Generator

Arguments = tuple[Any, ...]


def batch(rng: Generator, size: int, spread: float = 1.0) -> Arguments:
    rows, columns = rng.integers(2, max(2, size) + 1), rng.integers(1, size + 1)
    x = spread * (rng.normal(size=(rows, columns)) + rng.normal(size=columns))
    return x, rng.normal(size=columns), rng.normal(size=columns)


def wide(rng: Generator, size: int) -> Arguments:
    x, gamma, beta = batch(rng, size)
    return 1e3 * x / abs(x).max(), 100 * gamma, 100 * beta


def narrow(rng: Generator, size: int) -> Arguments:
    return batch(rng, size, spread=0.003)


def constant_column(rng: Generator, size: int) -> Arguments:
    x, gamma, beta = batch(rng, size)
    x[:, 0] = rng.integers(-3, 4)
    return x, gamma, beta


def other_eps(rng: Generator, size: int) -> Arguments:
    return *batch(rng, size), float(rng.choice([1e-3, 0.1, 1.0]))


def with_dout(generate: Callable[..., Arguments]) -> Callable[..., Arguments]:
    def generator(rng: Generator, size: int) -> Arguments:
        arguments = generate(rng, size)
        return rng.normal(size=arguments[0].shape), *arguments

    return generator


def whole_numbers(rng: Generator, size: int) -> Arguments:
    rows, queries, columns = rng.integers(max(1, size // 2), size + 1, 3)
    largest = rng.choice([9, 1000])
    return tuple(
        rng.integers(-largest, largest + 1, (count, columns)).astype(float) for count in (rows, queries)
    )


def many_ties(rng: Generator, size: int) -> Arguments:
    count = int(rng.integers(1, size + 1))
    y = rng.choice(rng.choice(1000, 3, replace=False), count)
    return y, rng.integers(0, 3, (rng.integers(1, 5), count)).astype(float), int(rng.integers(1, count + 1))
