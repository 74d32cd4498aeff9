"""PyPI's PyTorch for Linux brings over 5 GB of CUDA, so there it comes from conda-forge's CPU builds."""

import sys
from collections.abc import Mapping

CONDA_NAMES = {"torch": "pytorch", "torchvision": "torchvision", "torchaudio": "torchaudio"}
"""The last two are compiled against one build of torch, so they must come from the same place."""


def from_conda(versions: Mapping[str, str], platform: str = sys.platform) -> dict[str, str]:
    """Picks out the packages that PyPI must not be asked for on that platform."""
    if platform != "linux":
        return {}
    return {name: version for name, version in versions.items() if name in CONDA_NAMES}
