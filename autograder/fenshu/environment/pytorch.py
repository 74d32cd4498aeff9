"""PyPI's PyTorch for Linux brings over 5 GB of CUDA, so there it comes from conda-forge's CPU builds."""

import re
import sys
from collections.abc import Iterable, Mapping

CONDA_NAMES = {"torch": "pytorch", "torchvision": "torchvision", "torchaudio": "torchaudio"}
"""The last two are compiled against one build of torch, so they must come from the same place."""
MODULES = {
    "torch": ("functorch", "torch", "torchgen"),
    "torchvision": ("torchvision",),
    "torchaudio": ("torchaudio", "torio"),
}
"""These are written here so that no wheel of PyTorch need be opened."""
MEMORY_MB = 300
"""The default limit for a submission. PyTorch itself takes about as much of Gradescope's 768 MB."""


def is_among(requirements: Iterable[str]) -> bool:
    return any(re.split(r"[^\w.-]", line.strip().lower())[0] in CONDA_NAMES for line in requirements)


def from_conda(versions: Mapping[str, str], platform: str = sys.platform) -> dict[str, str]:
    """Picks out the packages that PyPI must not be asked for on that platform."""
    if platform != "linux":
        return {}
    return {name: version for name, version in versions.items() if name in CONDA_NAMES}
