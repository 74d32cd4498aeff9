"""How near a number must be to the right one."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf, isfinite

import numpy as np

# A float stands for the integer that it rounds to.
_ROUNDS_TO = 0.49


@dataclass(frozen=True)
class Tolerance:
    """A number is right when `|got - want| <= absolute + relative * |want|`.

    An integer is exact at any size: `relative` never lets its neighbour pass for it.
    """

    absolute: float = 1e-9
    relative: float = 1e-6

    def close(self, got: np.ndarray, want: np.ndarray) -> np.ndarray:
        """Compares arrays of floats."""
        with np.errstate(all="ignore"):
            return np.abs(got - want) <= self.absolute + self.relative * np.abs(want)

    def close_to_integers(self, got: np.ndarray, want: np.ndarray) -> np.ndarray:
        """Compares arrays of floats, where `want` holds integers that a float holds exactly."""
        return self.close(got, want) & (np.abs(got - want) <= max(self.absolute, _ROUNDS_TO))

    def accepts(self, got: complex, want: complex) -> bool:
        """Compares Python numbers."""
        if isinstance(got, complex) or isinstance(want, complex):
            got, want = (
                number if isinstance(number, complex) else as_float(number) for number in (got, want)
            )
            return abs(got - want) <= self.absolute + self.relative * abs(want)
        if isinstance(want, float):
            return abs(as_float(got) - want) <= self.absolute + self.relative * abs(want)
        if isinstance(got, float) and not isfinite(got):
            return False
        allowed = self.absolute + self.relative * as_float(min(abs(want), 10**300))
        return abs(Fraction(got) - want) <= min(allowed, max(self.absolute, _ROUNDS_TO))


def as_float(number: float) -> float:
    try:
        return float(number)
    except OverflowError:
        return inf if number > 0 else -inf
