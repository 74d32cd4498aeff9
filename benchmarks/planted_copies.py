"""Plants disguised copies in a class of scripts or modules, and counts those that head the list. It runs no upload.

python benchmarks/planted_copies.py dist/ID/autograder.zip path/to/class
"""

import random
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import click
from disguises import disguised

from fenshu.grading.bundle import Bundle
from fenshu.grading.result import Result
from fenshu.intake.files import File, files_at
from fenshu.similarity.profile import Profile, Profiler
from fenshu.similarity.ranking import Index, Match, ranked, work_of

PLANTED, HEAD, DRAWS = 10, 15, 5
_UNGRADED = Result("graded", "en", 0)


def pairs_of(profiles: Sequence[Profile]) -> list[Match]:
    indexes = {}
    for question in sorted({question for profile in profiles for question in profile}):
        works = {at: work_of(profile[question]) for at, profile in enumerate(profiles) if question in profile}
        indexes[question] = Index(works, len(profiles))
    return ranked(indexes, range(len(profiles)), lambda first, second: True)


def copies(
    uploads: Sequence[list[File]], profiles: Sequence[Profile], questions: Sequence[str], rng: random.Random
) -> Iterator[tuple[int, list[File]]]:
    """Copies, in a random order, the uploads that parse and answer most of the questions."""
    for at in rng.sample(range(len(uploads)), len(uploads)):
        if len(profiles[at]) > len(questions) / 2:
            scripts = (file for file in uploads[at] if file.name.endswith(".py"))
            try:
                texts = {
                    file.name: disguised(file.data.decode("utf-8-sig"), questions, rng) for file in scripts
                }
            except (SyntaxError, UnicodeError):
                continue
            yield at, [File(name, text.encode()) for name, text in texts.items()]


def measure(profiler: Profiler, folder: Path) -> None:
    uploads = [list(files_at(path)) for path in sorted(folder.iterdir())]
    started = time.process_time()
    profiles = [profiler.profile(files, _UNGRADED) for files in uploads]
    pairs = pairs_of(profiles)
    seconds, count = time.process_time() - started, len(profiles)
    click.echo(f"{count} uploads, {sum(map(bool, profiles))} with code, in {seconds:.1f} s of CPU time.")
    click.echo(
        f"As they are: {len(pairs)} pairs, {sum(pair.score >= 0.5 for pair in pairs)} from a score of 0.5."
    )
    for seed in range(DRAWS):
        planted = dict(islice(copies(uploads, profiles, profiler.questions, random.Random(seed)), PLANTED))
        head = pairs_of([*profiles, *(profiler.profile(files, _UNGRADED) for files in planted.values())])[
            :HEAD
        ]
        wanted = {(source, at) for at, source in enumerate(planted, count)}
        found = sum((pair.first, pair.second) in wanted for pair in head)
        real = sum(pair.second < count for pair in head)
        click.echo(
            f"The first {HEAD} pairs hold {found} of {len(planted)} planted, and {real} of two real uploads."
        )


@click.command(help=__doc__)
@click.argument("bundle_zip", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(bundle_zip: Path, folder: Path) -> None:
    with Bundle.unpacked(bundle_zip) as bundle:
        measure(Profiler(bundle), folder)


if __name__ == "__main__":
    main()
