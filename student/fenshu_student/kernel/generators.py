"""The global generators of random numbers: Python's, NumPy's, and torch's if it is in use."""

import random
from typing import Any

import numpy.random

from fenshu_student.kernel import pytorch

States = tuple[Any, Any, Any]


def seed(number: int) -> None:
    random.seed(number)
    numpy.random.seed(number)
    if torch := pytorch.loaded():
        torch.default_generator.manual_seed(number)


def states() -> States:
    torch = pytorch.loaded()
    return random.getstate(), numpy.random.get_state(), torch.get_rng_state() if torch else None


def restore(saved: States) -> None:
    of_python, of_numpy, of_torch = saved
    random.setstate(of_python)
    numpy.random.set_state(of_numpy)
    if of_torch is not None and (torch := pytorch.loaded()):
        torch.set_rng_state(of_torch)
