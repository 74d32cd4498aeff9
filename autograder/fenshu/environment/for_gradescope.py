"""What `setup.sh` runs: `python -m fenshu.environment.for_gradescope environment.json PREFIX`."""

import sys
from pathlib import Path

from fenshu.environment.building import build, build_nearest
from fenshu.environment.interpreter import RUNNING
from fenshu.environment.pins import Pins, read_pins
from fenshu.environment.prefix import STAMP, WHY, is_finished, note
from fenshu.environment.tools import announce


def set_up(pins: Pins, prefix: Path) -> None:
    if is_finished(prefix, pins):
        announce(f"The release's environment is already in {prefix}.")
        return
    if prefix.exists() and any(prefix.iterdir()) and not (note(prefix, STAMP) or note(prefix, WHY)):
        raise FileExistsError(
            f"{prefix} holds files that are not fenshu's. Name an empty folder in FENSHU_ENVIRONMENT"
        )
    try:
        build(pins, prefix)
    except OSError as error:
        announce(f"\nWARNING: THE RELEASE'S ENVIRONMENT COULD NOT BE BUILT: {error}.")
        announce(f"Falling back on this image's Python {RUNNING}, with the nearest versions that install.")
        build_nearest(pins, prefix, str(error))


if __name__ == "__main__":
    try:
        set_up(read_pins(Path(sys.argv[1])), Path(sys.argv[2]).resolve())
    except OSError as failure:
        sys.exit(f"No environment could be built: {failure}.")
