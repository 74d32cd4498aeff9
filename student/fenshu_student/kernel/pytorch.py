"""Makes PyTorch safe to fork, and pays its starting costs outside a student's time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any


def loaded() -> Any:
    """Gives the module if something has imported it, and otherwise None. A student's own `torch.py` is not it."""
    torch = sys.modules.get("torch")
    return torch if hasattr(torch, "default_generator") else None


def prepare() -> None:
    """Gets torch ready in the process that workers are forked from."""
    import torch
    from torch.utils.data import DataLoader

    # After torch has worked on two threads, a fork waits for ever for the one that it lacks.
    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    vars(torch).update(dict.fromkeys(("set_num_threads", "set_num_interop_threads"), lambda _: None))
    batches = DataLoader.__iter__

    def batches_in_this_process(loader: Any) -> Any:
        """A worker may not start the processes that `num_workers` asks for."""
        vars(loader).update(num_workers=0, persistent_workers=False, timeout=0)
        return batches(loader)

    loader_class: Any = DataLoader
    loader_class.__iter__ = batches_in_this_process
    _warm_up()


@contextmanager
def checking() -> Iterator[None]:
    """Surrounds an answer's cases. Each new layer draws its weights, which must not shift the notebook's draws."""
    torch = loaded()
    if not torch:
        yield
        return
    _warm_up()
    state, dtype = torch.get_rng_state(), torch.get_default_dtype()
    # The author's `use` builds its layers for the cases' float32, whatever default the notebook has set.
    torch.set_default_dtype(torch.float32)
    try:
        yield
    finally:
        torch.set_default_dtype(dtype)
        torch.set_rng_state(state)


@cache
def _warm_up() -> None:
    """The first optimiser of a process imports torch's compiler, which takes seconds."""
    torch = loaded()
    with suppress(Exception):  # The answer that needs an optimiser will say what is wrong.
        weight = torch.zeros(1, requires_grad=True)
        weight.grad = torch.zeros(1)
        optimiser = torch.optim.SGD([weight], lr=1)
        optimiser.step()
        optimiser.zero_grad()
