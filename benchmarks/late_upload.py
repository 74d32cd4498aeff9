"""Times `fenshu grade` on one late upload, in gradebooks of several sizes.

CLASS is a folder of notebooks, such as `make demo` writes. They are graded once. The larger classes are
synthetic Canvas downloads of their copies, whose results are put in the cache to save grading them.
"""

import itertools
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import click

from fenshu.batch.cache import Cache
from fenshu.gradebook.places import ResultPaths
from fenshu.gradebook.store import existing_ledger, load_result
from fenshu.gradebook.uploads import digest, kept_files
from fenshu.intake.files import File


def timed_grade(bundle: Path, uploads: Path, out: Path) -> str:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, used = time.perf_counter(), cpu()
    command = [sys.executable, "-m", "fenshu", "grade", bundle, uploads, "--out", out]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return f"{time.perf_counter() - start:.1f} s ({cpu() - used:.1f} s of CPU)"


def write_class(sample: ResultPaths, download: Path, places: ResultPaths, students: int) -> None:
    """Every upload and every result differs from the others, as in a real class."""
    (grader,) = sample.cache.iterdir()
    uploads = [record.uploads[0] for record in existing_ledger(sample).records]
    worked = [(next(kept_files(sample, each.files)), load_result(sample, each.scores)) for each in uploads]
    places.unfinished.mkdir(parents=True)
    with ZipFile(download, "w") as archive:
        for number, (file, result) in zip(range(students), itertools.cycle(worked)):
            copy = File(f"work{number}{Path(file.name).suffix}", file.data)
            archive.writestr(f"student_{1000 + number}_{900000 + number}_{copy.name}", copy.data)
            questions = tuple(replace(each, code=f"{each.code}  # {number}") for each in result.questions)
            Cache(places, grader.name).put(digest([copy]), replace(result, questions=questions))


@click.command(help=__doc__)
@click.argument("bundle", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", metavar="CLASS", type=click.Path(exists=True, path_type=Path))
@click.option("--students", multiple=True, default=[300, 3000])
def main(bundle: Path, folder: Path, students: list[int]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        timed_grade(bundle, folder, scratch / "sample")
        late = shutil.copy(max(folder.glob("*.ipynb")), scratch / "late_LATE_999_990000_late.ipynb")
        for count in students:
            download, out = scratch / f"{count}.zip", scratch / str(count)
            write_class(ResultPaths(scratch / "sample"), download, ResultPaths(out), count)
            print(f"Taking in {count} cached uploads: {timed_grade(bundle, download, out)}")
            print(f"Adding one to {count}: {timed_grade(bundle, late, out)}")


if __name__ == "__main__":
    main()
