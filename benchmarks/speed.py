"""The measures that time whole commands."""

import shutil
from collections.abc import Iterator
from statistics import median

from bench import Bench, Row
from environments import OURS
from graders import Fenshu, RunAutograder

from fenshu.course.folder import Course


def throughput(bench: Bench) -> Iterator[Row]:
    """We grade the whole class. The peers, whose cost is all per notebook, grade the start of it."""
    count = bench.sizes.small_class
    for kind, messy, least in (("Answers alone", False, 20), ("A messy class", True, 15)):
        ours = bench.grade_class(count, 1, messy).seconds / count
        yield Row(f"{kind}: fenshu", f"{ours:.3f} s each")
        sample = bench.notebooks(bench.sizes.against_peers if messy else bench.sizes.singly, messy)
        for peer in (bench.otter, bench.nbgrader):
            graded = peer.grade(sample)
            theirs, caught = graded.seconds / len(sample), bench.confirm(peer.title, graded, sample)
            figure = f"{theirs:.2f} s each: {theirs / ours:.1f} times ours; caught {caught}"
            target = (f"at least {least}", theirs / ours >= least) if peer is bench.otter else ()
            yield Row(f"{kind}: {peer.title}", figure, *target)


def one_submission(bench: Bench) -> Iterator[Row]:
    notebooks = bench.notebooks(bench.sizes.singly, messy=False)
    graders = {"fenshu": RunAutograder(bench.folder, bench.bundle_zip), "Otter": bench.otter}
    seconds: dict[str, list[float]] = {name: [] for name in graders}
    for notebook in [notebooks[0], *notebooks]:
        for name, grader in graders.items():
            graded = grader.grade_one(notebook)
            bench.confirm(name, graded, [notebook])
            seconds[name].append(graded.seconds)
    for name, command in (("fenshu", "run_autograder"), ("Otter", "otter run")):
        del seconds[name][0]  # That one warmed the file cache.
        spread = f"{min(seconds[name]):.2f} to {max(seconds[name]):.2f}"
        yield Row(f"`{command}`, median of {len(notebooks)}", f"{median(seconds[name]):.2f} s ({spread})")
    ratio = median(seconds["Otter"]) / median(seconds["fenshu"])
    yield Row("Against `otter run`", f"{ratio:.1f} times", "at least 5", ratio >= 5)


def large_class(bench: Bench) -> Iterator[Row]:
    count = bench.sizes.small_class
    messy, small = (bench.grade_class(count, 2, messy) for messy in (True, False))
    yield Row(f"A messy class of {count} on two cores", f"{messy.seconds:.1f} s")
    *notebooks, late = bench.notebooks(10 * count + 1, messy=False)
    grader = Fenshu(bench.folder, bench.bundle_zip)
    large, added = grader.grade(notebooks, cores=2), grader.grade([late], cores=2)
    bench.confirm("fenshu", added, [*notebooks, late])
    for size, graded in ((count, small), (10 * count, large)):
        yield Row(f"Answers alone, {size} on two cores", f"{graded.seconds:.1f} s, {graded.peak_mb:.0f} MB")
    ratio = large.seconds / small.seconds
    yield Row(f"{10 * count} against {count}", f"{ratio:.1f} times", "at most 11", ratio <= 11)
    yield Row(f"Adding one to {10 * count}", f"{added.seconds:.1f} s", "under 10 s", added.seconds < 10)


def release(bench: Bench) -> Iterator[Row]:
    name, course = bench.bundle.id, Course(bench.folder / "released")
    for source, copy in zip(bench.course.sources(name), course.sources(name)):
        shutil.copytree(source, copy)
    first = OURS.run("fenshu", "release", cwd=course.root).seconds
    yield Row(f"`fenshu release {name}`", f"{first:.1f} s", "at most 15 s", first <= 15)
    reference = course.sources(name)[1] / "reference.py"
    above, opening, below = reference.read_text(encoding="utf-8").rpartition(':\n    """')
    reference.write_text(f"{above}{opening}Edited. {below}", encoding="utf-8")
    yield Row(
        "Again, after one docstring is edited",
        f"{OURS.run('fenshu', 'release', cwd=course.root).seconds:.1f} s",
    )
    functions = [checks.id for checks in bench.bundle.checks if checks.is_called]
    seconds = [OURS.run("fenshu", "verify", name, "-q", one, cwd=course.root).seconds for one in functions]
    yield Row(
        "`fenshu verify -q`, median of the functions",
        f"{median(seconds):.1f} s; slowest {max(seconds):.1f} s",
        "at most 2 s",
        median(seconds) <= 2,
    )
