"""The container's own command: proves that its mounts are closed to a worker, and then grades."""

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fenshu.batch.run import grade_class
from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.sandbox.host.sandbox import Sandbox

ROOT = "/autograder"
# Any user may write to these. They are closed, since one submission could leave a file there for the next.
_OPEN_TO_ALL = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")


class GradeCommand(NamedTuple):
    """Its paths are those inside the container."""

    bundle: str
    paths: list[str]
    out: str
    jobs: int | None
    worksheet: str | None
    earlier: Sequence[str] = ()


def main(command: GradeCommand) -> int:
    bundle, paths, out = Path(command.bundle), [*map(Path, command.paths)], Path(command.out)
    for folder in filter(os.path.isdir, _OPEN_TO_ALL):
        os.chmod(folder, 0o755)
    os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"))
    earlier = [*map(Path, command.earlier)]
    owner = out.stat()
    # Messages then name the folder as the instructor did.
    os.chdir(out.parent)
    try:
        prove_closed(bundle, [*paths, *earlier], out)
        return grade_class(
            bundle,
            paths,
            Path(out.name),
            command.jobs,
            "users",
            Path(command.worksheet) if command.worksheet else None,
            earlier,
        )
    finally:
        # On Linux, what root has written would otherwise not be the instructor's.
        if owner.st_uid:
            for path in out.rglob("*"):
                os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def prove_closed(bundle_zip: Path, paths: list[Path], out: Path) -> None:
    """The self-test tries the bundle, a file of each part of the class, and one among the results."""
    files = [next((entry for entry in (path, *path.rglob("*")) if entry.is_file()), path) for path in paths]
    with (
        Bundle.unpacked(bundle_zip) as bundle,
        tempfile.NamedTemporaryFile(dir=out, prefix=".self-test-") as test_file,
    ):
        os.chmod(test_file.name, 0o666)
        secrets = (bundle_zip, *files, Path(test_file.name))
        with Sandbox(replace(bundle.equipment, secrets=secrets), "users"):
            print(
                "The self-test finds the class, the bundle and the results closed to submissions.", flush=True
            )


if __name__ == "__main__":
    try:
        sys.exit(main(GradeCommand(*json.loads(sys.argv[1]))))
    except UserError as error:
        sys.exit(f"Error: {error}")
