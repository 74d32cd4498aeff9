"""The measures that time whole commands."""

from collections.abc import Iterator
from statistics import median

from bench import Bench, Row
from environments import OURS
from graders import RunAutograder

LOOPING_SHARE = 0.2


def throughput(bench: Bench) -> Iterator[Row]:
    """We grade the whole class. The peers, whose cost is all per notebook, grade the start of it."""
    count, sample = bench.sizes.small_class, bench.notebooks(bench.sizes.against_peers)
    ours = bench.grade_class(count, cores=1).seconds / count
    yield Row(f"fenshu, {count} on one core", f"{ours:.3f} s each")
    looping = bench.grade_class(count, cores=1, loops=LOOPING_SHARE).seconds / count
    yield Row(f"fenshu, with {LOOPING_SHARE:.0%} of right answers in plain loops", f"{looping:.3f} s each")
    otter, nbgrader = bench.otter, bench.nbgrader
    for title, graded, has_target in (
        (f"{otter.title}, notebooks as uploaded", otter.grade(sample, as_uploaded=True), True),
        (f"{otter.title}, answers only", otter.grade(sample), False),
        (f"{nbgrader.title}, answers only", nbgrader.grade(sample), False),
    ):
        theirs = graded.seconds / len(sample)
        yield Row(f"{title}: with mistakes, lost points", bench.confirm(title, graded, sample))
        figure = f"{theirs:.2f} s each: {theirs / ours:.1f} times ours"
        yield (
            Row(title, figure, "at least 20; aim 50", theirs / ours >= 20)
            if has_target
            else Row(title, figure)
        )


def one_submission(bench: Bench) -> Iterator[Row]:
    notebooks = bench.notebooks(bench.sizes.singly)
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


def two_cores(bench: Bench) -> Iterator[Row]:
    count = bench.sizes.small_class
    one, two = (bench.grade_class(count, cores).seconds for cores in (1, 2))
    yield Row(f"{count} submissions on one core", f"{one:.1f} s")
    yield Row(f"{count} submissions on two cores", f"{two:.1f} s")
    yield Row("Two cores against one", f"{one / two:.2f} times", "at least 1.7", one / two >= 1.7)


def large_class(bench: Bench) -> Iterator[Row]:
    counts = bench.sizes.small_class, 10 * bench.sizes.small_class
    small, large = (bench.grade_class(count, cores=2) for count in counts)
    for count, graded in zip(counts, (small, large)):
        yield Row(f"{count} submissions on two cores", f"{graded.seconds:.1f} s, {graded.peak_mb:.0f} MB")
    ratio = large.seconds / small.seconds
    yield Row(f"{counts[1]} against {counts[0]}", f"{ratio:.1f} times", "at most 11", ratio <= 11)
    yield Row("Peak RSS of any process", f"{large.peak_mb:.0f} MB", "under 500 MB", large.peak_mb < 500)


def verify(bench: Bench) -> Iterator[Row]:
    for name in bench.assignments:
        timing = OURS.run("fenshu", "verify", name, cwd=bench.course.root)
        yield Row(f"`fenshu verify {name}`", f"{timing.seconds:.0f} s")
