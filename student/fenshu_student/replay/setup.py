"""What a worker is told before it starts."""

from collections.abc import Sequence
from typing import NamedTuple

from fenshu_student.source.program import Program

# These take long to import and make every fork slower, so they are got ready only for code that names them.
PLOTTING = ("matplotlib.pyplot", "matplotlib_inline.backend_inline", "pylab")


class Setup(NamedTuple):
    root: str
    """The submission's private folder."""
    importable: Sequence[str]
    """The installed top-level modules that it may import, besides the standard library."""
    preload: Sequence[str] = ()
    """These are imported first, outside the limits on time and memory."""
    rehearsed_memory_mb: int = 0
    """For a rehearsal, which has no sandbox: the worker then holds itself to this limit, and to its folder."""


def preloads(program: Program, always: Sequence[str]) -> tuple[str, ...]:
    modules = list(always)
    # Each list of modules gets a process of its own, and two that hold PyTorch leave no memory for answers.
    if (program.plots or "torch" in always) and PLOTTING[0] not in always:
        modules += PLOTTING
    if program.mentions("%run") and program.mentions(".ipynb"):
        # Beside JupyterLab this takes seconds to import, which must not count against the cell.
        modules.append("nbformat")
    return tuple(modules)
