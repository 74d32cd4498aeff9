"""The solution notebook gives each variable what `reference.py` gives it from top to bottom."""

import random

from fenshu.course.solution import SUPPORT, share_out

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
    "{a}.insert(0, {answer} == {n})",
    "for _ in range(2):\n    {a}.reverse()\n    {a}.insert(0, {n})",
    "count = count + {a}.pop(0) + len({a}.extend([{n}, 7]) or {a})",
)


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
    return "\n".join(lines), names


def values(names, *sources):
    namespace = {}
    for source in sources:
        exec(source, namespace)
    return [namespace[name] for name in names]


def test_sharing_out_the_lines_changes_no_value():
    generator = random.Random(0)
    for text, names in (drawn(generator) for _ in range(400)):
        shares = share_out(text, (), names, {name: set() for name in names})
        support, *cells = ("\n".join(each.text.source for each in shares[name]) for name in (SUPPORT, *names))
        assert values(names, LESSON, support, *cells) == values(names, LESSON, text), text


def test_a_line_waits_for_the_lesson_to_set_what_it_reads():
    text = "both = data + late\nfirst = data[0]\nsecond = sum(both)"
    shares = share_out(text, (), ["first", "second"], {"first": {"data"}, "second": {"late"}})
    assert [each.text.source for each in shares["second"]] == ["both = data + late", "second = sum(both)"]


def test_a_method_call_finishes_its_own_object():
    text = "model = Line()\nmean = data.mean()\nmodel.fit(data)\nscore = model.score(data)"
    names = ["model", "mean", "score"]
    shares = share_out(text, (), names, {name: set() for name in names})
    assert [each.text.source for each in shares["model"]] == ["model = Line()", "model.fit(data)"]
