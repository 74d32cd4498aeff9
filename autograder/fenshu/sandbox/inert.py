"""Stand-ins for what only a person at a notebook needs: plots, progress bars, prompts, debuggers and the grader."""

import builtins
import site
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

INERT_PACKAGES = (
    "IPython",
    "ipdb",
    "ipywidgets",
    "matplotlib",
    "mpl_toolkits",
    "otter",
    "pdb",
    "pylab",
    "seaborn",
    "tqdm",
)


class Inert:
    """Takes any call, attribute or index, and does nothing. It is false, so `if grader.ready(...)` is skipped."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self

    __getitem__ = __enter__ = __call__

    def __setitem__(self, key: Any, value: Any) -> None: ...

    def __setattr__(self, name: str, value: Any) -> None: ...

    def __exit__(self, *_: Any) -> None: ...

    def __iter__(self) -> Iterator["Inert"]:
        return iter((self, self))  # figure, axes = plt.subplots()

    def __bool__(self) -> bool:
        return False

    def __mro_entries__(self, _: Any) -> tuple[type, ...]:
        return ()


class _ProgressBar(Inert):
    def __init__(self, iterable: Any = (), *args: Any, **kwargs: Any) -> None:
        vars(self)["iterable"] = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(vars(self)["iterable"])

    write = staticmethod(Inert())


def fill_inert(module: ModuleType) -> None:
    vars(module)["__getattr__"] = Inert().__getattr__
    if module.__name__.startswith("tqdm"):
        vars(module).update(tqdm=_ProgressBar, trange=lambda *bounds, **_: _ProgressBar(range(*bounds)))


def silence_the_console() -> None:
    real_print, discarded = print, (sys.stdout, sys.stderr)

    def quiet_print(*values: Any, file: Any = None, **options: Any) -> None:
        # Formatting arrays is slow, and debugging prints should not cost a student their time limit.
        if (file or sys.stdout) not in discarded:
            real_print(*values, file=file, **options)

    site.setquit()
    vars(builtins).update(print=quiet_print, input=lambda *_: "")
    vars(builtins).update(dict.fromkeys(("breakpoint", "display", "get_ipython", "help"), Inert()))
    vars(sys.modules["fenshu_student"])["Grader"] = Inert()
