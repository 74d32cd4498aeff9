"""The solution notebook gives each variable what `reference.py` gives it from top to bottom."""

import random

import pytest

from fenshu.course.layout import Layout
from fenshu.course.solution import SUPPORT, share_out
from fenshu_student.source.cell import Cell
from fenshu_student.source.splitting import Splitter

LESSON = "data = [3, 1, 2]\nother = [5, 4]\ncount = 1"
HELPER = "def total():\n    return sum(data) + count"
CHANGES = (
    "{a} = {b}[::-1] + [{n}]",
    "{a}.append({n})",
    "{a}.reverse()",
    "{a}[0] = sum({b}) + {n}",
    "count += {a}[0]",
    "{a} = {b}[:] + [total()]",
    "del {a}[2:]",
    "def total(start={a}[0]):\n    return start + sum({b})",
    "",
    "{a}.insert(0, {answer} == {n})",
    "for _ in range(2):\n    {a}.reverse()\n    {a}.insert(0, {n})",
    "count = count + {a}.pop(0) + len({a}.extend([{n}, 7]) or {a})",
)


def shared_out(text, names, **lesson):
    statements = Splitter().split(Cell("", text))
    before = {name: Splitter().split(Cell("", lesson.get(name, ""))) for name in names}
    shares = share_out(statements, (), names, before, Layout(text, statements, names))
    return {name: [statement.text.source for statement in shares[name]] for name in (SUPPORT, *names)}


def drawn(generator):
    lines, names, lists = [HELPER], [], ["data", "other"]
    for n in range(generator.randint(3, 12)):
        a, b = generator.choices(lists, k=2)
        if generator.random() < 0.35:
            names.append(f"answer{n}")
            lines.append(f"answer{n} = " + generator.choice([f"tuple({a})", "total()", f"count * {a}[0]"]))
        elif generator.random() < 0.25:
            lists.append(generator.choice(["part", "rest"]))
            lines.append(f"{lists[-1]} = {a}" + generator.choice(["", "[:]"]))
        else:
            lines.append(
                generator.choice(CHANGES).format(a=a, b=b, n=n, answer=generator.choice([n, *names]))
            )
    if any("start" in line for line in lines):
        lines, names = [*lines, "last = total()"], [*names, "last"]
    return "\n".join(lines), names


def values(names, *sources):
    namespace = {}
    for source in sources:
        exec(source, namespace)
    return [namespace[name] for name in names]


def test_sharing_out_the_lines_changes_no_value():
    generator = random.Random(0)
    for text, names in (drawn(generator) for _ in range(400)):
        cells = map("\n".join, shared_out(text, names).values())
        assert values(names, LESSON, *cells) == values(names, LESSON, text), text


def test_a_line_waits_for_the_lesson_to_set_what_it_reads():
    text = "both = data + late\nfirst = data[0]\nsecond = sum(both)"
    shares = shared_out(text, ["first", "second"], second="late = [1]")
    assert shares["second"] == ["both = data + late", "second = sum(both)"]


def test_a_method_call_finishes_its_own_object():
    text = "model = Line()\nmean = data.mean()\nmodel.fit(data)\nscore = model.score(data)"
    assert shared_out(text, ["model", "mean", "score"])["model"] == ["model = Line()", "model.fit(data)"]


def test_a_paragraph_keeps_its_last_lines_and_a_heading_claims_the_lines_below_it():
    text = (
        "top = max(data)\ndata.remove(top)\n\nkept = data[:]\n\n# %% size\nkept.append(0)\nsize = len(kept)"
    )
    shares = shared_out(text, ["top", "kept", "size"])
    assert shares["top"] == ["top = max(data)", "data.remove(top)"]
    assert shares["size"] == ["kept.append(0)", "size = len(kept)"]


@pytest.mark.parametrize(
    ("text", "between", "expected"),
    [
        (
            "import random\nrandom.seed(0)\na = random.randrange(99)\nrandom.seed(0)\nb = a - random.randrange(99)",
            "",
            [49, 0],
        ),
        (
            "import random\n\na = 1\n\nrandom.seed(0)\n\nb = random.randrange(99)",
            "random.random()",
            [1, 49],
        ),
        ("low = data[:1]\n\na = sum(data)\n\nb = low[0]", "data.sort()", [6, 1]),
        ("part = data[:1]\nb = part[0]\n\ndata = data[:]\na = len(data)", "", [3, 3]),
        ("a = twice(data)[3]\nb = 1\n\ndef twice(x):\n    return 2 * x", "", [3, 1]),
        ("K = 2\nclass Base:\n    k = K\nclass Other(Base):\n    pass\na = Base.k\nb = 1", "", [2, 1]),
        ("b = max(data)\npart = data[:2]\n\na = sum(part)", "", [4, 3]),
        ("a = data[:]\n\nb = len(data)\n# %% a\na.sort()", "", [[1, 2, 3], 3]),
    ],
)
def test_usual_ways_to_write_a_reference_give_the_values_that_they_mean(text, between, expected):
    support, a, b = map("\n".join, shared_out(text, ["a", "b"], b=between).values())
    assert values("ab", support, LESSON, a, between, b) == expected
