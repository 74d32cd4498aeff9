"""Each error that an author meets names the file, the line and the remedy, with no traceback."""

import re
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from authoring import refusal
from fenshu.cli import main
from running import ROOT, run

TOML, CHECKS, LESSON, CHINESE, JUDGES = (
    f"assignments/a-1/{name}"
    for name in ("assignment.toml", "checks.py", "lesson.en.md", "lesson.zh-TW.md", "judges.py")
)
REFERENCE, MISTAKES, ALTERNATIVES, EQUIVALENTS = (
    f"solutions/a-1/{name}" for name in ("reference.py", "mistakes.py", "alternatives.py", "equivalents.toml")
)
ANSWER = "return X - np.mean(X, axis=0)"
POINTS = "points=3,"
SIZES = 'sizes={"N": (1, 50), "D": (1, 50)},'
CHOICE = 'Choice("ABC", points=1)'
CELL = '```python question="concept_shift"\n```\n'


def fenshu(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def read(path):
    return Path(path).read_text(encoding="utf-8")


def write(path, text):
    Path(path).write_text(text, encoding="utf-8")


def edit(path, old, new):
    assert old in read(path)
    write(path, read(path).replace(old, new, 1))


def assert_refused(path, line_holds, *words, command="verify"):
    """The message points at a line of `path` that holds the given text, and has all the words."""
    result = fenshu(command, "a-1")
    assert result.exit_code == 1, result.output
    assert "Traceback" not in result.output
    numbers = re.findall(rf"{re.escape(path)}:(\d+): ", result.output)
    lines = (
        Path(path).read_text(encoding="utf-8", errors="replace").split("\n") if Path(path).exists() else [""]
    )
    assert any(line_holds in lines[int(number) - 1] for number in numbers), result.output
    for word in words:
        assert word in result.output, result.output


def assert_proved():
    result = fenshu("verify", "a-1")
    assert result.exit_code == 0, result.output


@pytest.fixture(autouse=True)
def new_assignment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("assignments", "solutions"):
        Path(folder).mkdir()
    assert fenshu("new", "a-1").exit_code == 0
    edit(CHECKS, "import Array, Choice, Example, Question", "import *")


def ask(**questions):
    """Replaces the assignment with questions given as (parameters, body, keywords of Question)."""
    for path in (MISTAKES, ALTERNATIVES):
        Path(path).unlink()
    reference, checks, lesson = (
        "import numpy as np\n",
        "import numpy as np\nfrom fenshu.course import *\n",
        "# A\n",
    )
    for name, (parameters, body, keywords) in questions.items():
        reference += f'def {name}({parameters}):\n    """The contract."""\n    {body}\n'
        checks += f"{name} = Question({keywords})\n"
        lesson += f'\n```python question="{name}"\n```\n'
    for path, text in ((REFERENCE, reference), (CHECKS, checks), (LESSON, lesson)):
        write(path, text)


def grades(**scripts):
    for name, code in scripts.items():
        write(f"{name}.py", f"import numpy as np\n{code}")
    result = fenshu("grade", "a-1", *(f"{name}.py" for name in scripts), "--out", "out", "--jobs", "1")
    assert result.exit_code == 0, result.output
    return {row.split(",")[0]: float(row.split(",")[2]) for row in read("out/grades.csv").splitlines()[1:]}


# The file, the text to replace, the faulty text, and words that the error at that line must have.
FAULTY_LINES = [
    (TOML, "languages =", "langauges =", "Did you mean `languages`?"),
    (TOML, "files = []", "files = [] oops", "Correct the TOML syntax"),
    (TOML, '"a-1"', "“a-1”", "left double quotation mark in column 9"),
    (TOML, "format = 1", "format = 2", "Upgrade fenshu"),
    (TOML, "format = 1", 'format = "1"', "Expected `int`, got `str`"),
    (TOML, "files = []", "seconds = 3", "Move it under [limits]"),
    (TOML, "files = []", "limits = { second = 3 }", "Did you mean `seconds`?"),
    (TOML, "files = []", "limits = { memory_mb = 1 }", ">= 64"),
    (TOML, "files = []", 'files = ["data.csv"]', "`data.csv` is not in this folder"),
    (TOML, "files = []", 'files = ["checks.py"]', "cannot go to students"),
    (TOML, "files = []", 'files = ["../../solutions/a-1"]', "cannot go to students"),
    (TOML, "packages = []", 'packages = "scipy"', "Expected `array`"),
    (TOML, "packages = []", 'packages = ["two words"]', "is not a package"),
    (CHECKS, "import *", "import Questoin", "cannot import name 'Questoin'"),
    (CHECKS, CHOICE, 'Choice("ABC", point=1)', "Did you mean `points`?"),
    (CHECKS, CHOICE, "Choice(points=1)", "Write it as Choice(options=...)"),
    (CHECKS, CHOICE, 'Choice(["yes", "no"])', "as letters"),
    (CHECKS, CHOICE, 'Choice("ABC", points=0)', "from 0.1 up"),
    (CHECKS, CHOICE, 'Choice("AC")', "set it to the right option"),
    (CHECKS, CHOICE, "Number(within=-1)", "from 0 up"),
    (CHECKS, POINTS, "tolerance=Tolerance(abs=1e-3),", "Tolerance has no `abs`"),
    (CHECKS, POINTS, 'groups={"g": Group(print, wieght=2)},', "Did you mean `weight`?"),
    (CHECKS, POINTS, 'groups={"g": Group(print, sizes=5)},', "(least, most)"),
    (CHECKS, POINTS, 'groups={"g": lambda rng: rng.nomal()},', "Correct the generator"),
    (CHECKS, 'Array("N D", -1e3', "Array((3, 2), -1e3", 'Write it as "N D"'),
    (CHECKS, "-1e3, 1e3", "1e3, -1e3", "Swap them"),
    (CHECKS, "-1e3, 1e3", "0, np.inf", "Give a finite number"),
    (CHECKS, "dtype=(float, int)", "dtype=str", "or a generator"),
    (CHECKS, 'Array("N D", -1e3, 1e3, dtype=(float, int))', "Scalar(hi=1)", "Did you mean `high`?"),
    (LESSON, 'question="center_columns"', 'question="centre_columns"', "Did you mean `center_columns`?"),
    (LESSON, 'question="concept_shift"', 'questoin="concept_shift"', "never asks `concept_shift`"),
    (LESSON, 'ready("center_columns")', 'ready("center")', "Did you mean `center_columns`?"),
    (LESSON, "Here is your function at work.", "![A plot](plot.png)", "list it under `files`"),
    (LESSON, "# a-1", "---\ntitle: [\n---", "front matter"),
    (REFERENCE, ANSWER, "return X -", "Correct the syntax"),
    (REFERENCE, ANSWER, "return X - X.mean(axis=0) + 0 * X[1]", "The input was center_columns("),
    (REFERENCE, "import numpy as np", "import nunpy as np", "Correct the name, or install"),
    (REFERENCE, "def center_columns(X)", "def center_columns(X, *more)", "passed by position"),
    (MISTAKES, 'of="center_columns"', 'of="center_column"', "Did you mean `center_columns`? Or delete `"),
    (MISTAKES, 'hint="Your rows', 'hnt="Your rows', "Did you mean `hint`?"),
    (MISTAKES, "def subtracts_grand_mean", "def transposed", "already in use"),
    (ALTERNATIVES, '@alternative(of="center_columns")', "@alternative", "alternative(of=...)"),
]


@pytest.mark.parametrize(("path", "old", "new", "words"), FAULTY_LINES, ids=[row[2] for row in FAULTY_LINES])
def test_a_faulty_line(path, old, new, words):
    edit(path, old, new)
    assert_refused(path, new.split("\n")[0], words)


FAULTY_QUESTIONS = [
    (POINTS, "point=3,", "Did you mean `points`?"),
    (POINTS, "tolerance=1e-3,", "Tolerance(absolute="),
    (POINTS, 'forbid="numpy.mean",', "as a list"),
    (POINTS, 'forbid=["np.average"],', "Give its full name"),
    (POINTS, 'forbid=["numpy.ndarray"],', "cannot be forbidden"),
    (POINTS, 'forbid=["scipy.special.softmax"],', "list the package under `packages`"),
    (POINTS, 'groups={"tie": None},', "Did you mean `ties`?"),
    (POINTS, "groups=[print],", "write `groups` by name"),
    (POINTS, 'groups={"public": print},', "Rename that group"),
    (POINTS, "valid=lambda: True,", "Give it the parameters (X)"),
    (POINTS, "valid=lambda X: False,", "loosen `valid`"),
    (POINTS, "judge=lambda answer, X: None,", "top level of judges.py"),
    (POINTS, 'groups={"g": lambda rng: (object(),)},', "type `object`, which cannot enter"),
    (SIZES, 'sizes={"N": 5},', '"N": (least, most)'),
    (SIZES, 'sizes={"M": (1, 5)},', "no input has a dimension `M`"),
    ('{"X": Array', '{"data": Array', "the reference takes (X)"),
]


@pytest.mark.parametrize(("old", "new", "words"), FAULTY_QUESTIONS, ids=[row[1] for row in FAULTY_QUESTIONS])
def test_a_faulty_question(old, new, words):
    edit(CHECKS, old, new)
    assert_refused(CHECKS, "center_columns = Question(", words)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return X - X.mean(axis=0) + np.random.rand() / 9", "set `random=True`"),
        ("X -= X.mean(axis=0)\n    return X", "Work on a copy"),
        ("return (row for row in X)", "type `generator`, which cannot be compared"),
        ("print(X)", "gives None for center_columns("),
        ("return (X - X.mean(axis=0)) / X.std(axis=0)", "narrow the inputs"),
    ],
)
def test_a_faulty_reference(body, words):
    edit(REFERENCE, ANSWER, body)
    assert_refused(REFERENCE, "def center_columns", words)


def test_a_reference_that_needs_more_than_students_get():
    edit(REFERENCE, ANSWER, "import scipy\n    " + ANSWER)
    assert_refused(REFERENCE, "import scipy", "list packages under `packages`")


def test_a_reference_that_hangs():
    edit(REFERENCE, ANSWER, "while True: len([])")
    edit(CHECKS, POINTS, POINTS + " seconds=0.5,")
    assert_refused(REFERENCE, "def center_columns", "the reference ran out of time. The input was")


def test_a_file_that_hangs():
    """It runs in a process of its own, with the time limit cut to a second."""
    edit(REFERENCE, "concept_shift", "while True: len([])  # concept_shift")
    module, error = "course.running_files", r"reference.py:15: loading this file ran out of time\. Correct"
    script = (
        f"import fenshu.cli, fenshu.{module} as module; limit = module.time_limit; "
        "module.time_limit = lambda seconds: limit(1); fenshu.cli.main(['verify'])"
    )
    done = run(sys.executable, "-c", script, check=False, timeout=60)
    assert done.returncode == 1
    assert re.search(error, done.stderr) and "Traceback" not in done.stderr, done.stderr


def test_a_missing_title():
    edit(TOML, 'title = "a-1"\n', "")
    assert_refused(TOML, "format", "Add the line: title =")


@pytest.mark.parametrize("path", [TOML, CHECKS, LESSON, REFERENCE])
def test_a_missing_file(path):
    Path(path).unlink()
    assert_refused(path, "", "this file is missing")


def test_a_lesson_in_a_legacy_encoding():
    Path(LESSON).write_bytes(read(LESSON).replace("Centring data", "Centring 資料").encode("big5"))
    assert_refused(LESSON, "Centring", "Save the file as UTF-8")


def test_a_question_missing_from_the_lesson():
    edit(LESSON, CELL, "")
    assert_refused(LESSON, "", "never asks `concept_shift`", CELL)


def test_a_question_asked_twice():
    write(LESSON, read(LESSON) + '\n```python question="concept_shift" again=true\n```\n')
    assert_refused(LESSON, "again", "Remove one of its cells")


def test_a_question_without_a_reference():
    edit(REFERENCE, "def center_columns", "def centre")
    assert_refused(CHECKS, "center_columns", "Define it there with `def`")


def test_an_annotation_that_students_would_lack():
    edit(REFERENCE, "def center_columns(X)", "Table = np.ndarray\ndef center_columns(X: Table)")
    assert_refused(REFERENCE, "X: Table", "Write the type out")


def test_a_percentage_that_may_be_a_share():
    edit(CHECKS, CHOICE, "Number(percent=True)")
    edit(REFERENCE, '"B"', "0.1")
    assert_refused(CHECKS, "Number(", 'write "10%" or "0.1%"')


@pytest.fixture
def translated():
    edit(TOML, '["en"]', '["en", "zh-TW"]')
    write(CHINESE, read(LESSON))


def test_a_translation_whose_code_differs(translated):
    edit(CHINESE, "170.0", "171.0")
    assert_refused(CHINESE, "grader.ready", "differ from lesson.en.md")


def test_a_translation_whose_questions_come_in_another_order(translated):
    edit(CHINESE, CELL, "")
    edit(CHINESE, "## Centring data", CELL)
    assert_refused(CHINESE, "concept_shift", "Make them the same")


def test_a_translation_that_lacks_the_last_cell(translated):
    write(LESSON, read(LESSON) + "\n```python\nprint(1)\n```\n")
    assert_refused(LESSON, "print(1)", "differ from lesson.zh-TW.md")


def test_a_hint_that_lacks_a_language(translated):
    write(MISTAKES, re.sub(r'hint=(".*")\)', r'hint={"en": \1})', read(MISTAKES)))
    assert_refused(MISTAKES, "@mistake", 'no "zh-TW"')


@pytest.mark.parametrize("value", ["[[-2], [2]]", "[[-1.2], [1.2]]"])
def test_a_wrong_stated_fact(value):
    edit(CHECKS, "[[-1], [1]]", value)
    assert_refused(CHECKS, "Example(", "but the reference gives [[-1], [1]]", "Correct the value")


def test_an_example_with_its_result_among_the_arguments():
    edit(CHECKS, "value=[[-1], [1]]", "[[-1], [1]]")
    assert_refused(CHECKS, "Example(", "the result goes in `value=`")


@pytest.mark.parametrize(
    ("code", "line_holds", "words"),
    [
        ("def fair(answer, X):\n    return True\n", "def fair", "must return None"),
        ("def fair(answer):\n    pass\n", "def fair", "takes the answer and then the arguments"),
        ("def fair(answer, X):\n    import reference\n", "import reference", "Copy the code here"),
        ("def fair(answer, X):\n    open('lesson.en.md')\n", "open(", "Write the data into judges.py"),
    ],
)
def test_a_faulty_judge(code, line_holds, words):
    write(JUDGES, code)
    edit(CHECKS, "import numpy as np", "import numpy as np\nfrom judges import fair")
    edit(CHECKS, POINTS, "judge=fair,")
    assert_refused(JUDGES, line_holds, words)


@pytest.mark.parametrize("with_mistakes", [True, False])
def test_a_judge_that_raises_on_wrong_answers(with_mistakes):
    write(JUDGES, "def fair(answer, X):\n    assert abs(answer.mean(axis=0)).max() < 1e-6\n")
    edit(CHECKS, "import numpy as np", "import numpy as np\nfrom judges import fair")
    edit(CHECKS, POINTS, "judge=fair,")
    if not with_mistakes:
        Path(MISTAKES).unlink()
    assert_refused(JUDGES, "assert", "the judge raised AssertionError", "must return a complaint")


def test_a_question_named_like_a_column_of_the_gradebook():
    ask(total=("x", "return x.sum()", 'inputs={"x": Array("N")}'))
    assert_refused(CHECKS, "total", "already uses the name", "Rename")


def test_a_mistake_with_other_parameters():
    edit(MISTAKES, "centers_rows(X)", "centers_rows(X, axis)")
    assert_refused(MISTAKES, "Your rows", "Give it the parameters (X)")


def test_variants_that_fall_short_are_all_reported():
    mistakes = {"is_right": "X - X.mean(axis=0)", "twin": "X - X.sum() / X.size", "lacks_numpy": "np.abs(X)"}
    for name, code in mistakes.items():
        mark = f'@mistake(of="center_columns", hint="{name}")'
        write(MISTAKES, f"{read(MISTAKES)}\n{mark}\ndef {name}(X):\n    return {code}\n")
    edit(ALTERNATIVES, "/ len(X)", "// len(X)")
    output = " ".join(fenshu("verify", "a-1").output.split())
    for problem in (
        r"mistakes.py:15: the mistake `is_right` gets full marks\. Add a group",
        r"mistakes.py:19: the mistake `twin` is diagnosed as `\w+`\. If two mistakes behave alike, keep one",
        r"mistakes.py:23: the mistake `lacks_numpy` only raises NameError: name 'np' is not defined\. Define it",
        r"alternatives.py:6: the right answer `center_in_loops` loses points\. If it is right, .* Call: center_",
    ):
        assert re.search(problem, output), output


def test_a_surviving_mutant_and_its_excuse():
    ask(
        nearest=(
            "X",
            "return (2 * np.abs(X).sum(axis=1)).argmin()",
            'inputs={"X": Array("N 2")}, sizes={"N": (5, 20)}, valid=lambda X: len({*abs(X).sum(1)}) == len(X)',
        )
    )
    mutated = "return (3 * np.abs(X).sum(axis=1)).argmin()"
    diff = f"- return (2 * np.abs(X).sum(axis=1)).argmin()\n    + {mutated}"
    excuse = f'[nearest]\n    "{mutated}" = "the reason"'
    assert_refused(REFERENCE, ".sum(", diff, EQUIVALENTS, excuse, command="release")
    assert not Path("dist").exists()
    write(EQUIVALENTS, excuse + '\n"return (2 + np.abs(X).sum(axis=1)).argmin()" = "a shift"')
    assert_proved()
    edit(EQUIVALENTS, '"the reason"', '""')
    assert_refused(EQUIVALENTS, "[nearest]", "needs a reason")
    write(EQUIVALENTS, excuse + '\n"return 0" = "an old line"')
    assert_refused(EQUIVALENTS, "an old line", "Remove that entry")


def test_tests_that_are_unfair_or_left_to_chance():
    ask(
        has_negative=("x", "return x.min() < 0", 'inputs={"x": Array("N", 1, 9)}'),
        summed=("x", "return x.sum()", 'groups={"only": lambda rng: rng.normal(size=3)}'),
    )
    output = fenshu("verify", "a-1").output
    for problem in (
        "checks.py:3: a constant answer that knows the public cases gets 100%. Vary the right answers",
        "checks.py:4: one slip in the group `only` costs over half. Add groups",
    ):
        assert problem in output, output


def test_cases_that_change_with_each_release():
    ask(largest=("x", "return x.max()", "inputs=lambda rng, size: np.random.rand(size)"))
    assert_refused(CHECKS, "largest", "the group `typical` of `largest` gives other cases each time")


def test_a_mutant_as_slow_as_a_slow_reference_is_not_caught_by_the_clock():
    """The reference takes over a third of its limit, and the mutants of its comparison change nothing."""
    body = "import time; time.sleep(0.005); return x.sum() if len(x) < 99 else 0"
    ask(summed=("x", body, 'inputs={"x": Array("N")}, seconds=1.5'))
    assert_refused(REFERENCE, "time.sleep", "a mutant of `summed` gets full marks", "len(x) <= 99")


def test_a_solution_written_into_its_question_cell():
    edit(LESSON, CELL, CELL.replace("\n", '\nconcept_shift = "B"\n', 1))
    assert_refused(LESSON, "concept_shift", "must be empty")


def test_solution_code_pasted_into_the_lesson():
    edit(REFERENCE, ANSWER, "means = np.mean(X, axis=0)\n    return X - means")
    edit(LESSON, "Here is your", "Try `means = np.mean(X, axis=0)` and `return X - means`. Here is your")
    assert_refused(REFERENCE, "def center_columns", "Take it out of the lesson", command="release")


def test_a_new_assignment_is_released_until_its_reference_is_in_the_lesson():
    assert fenshu("release", "a-1").exit_code == 0
    write(LESSON, read(LESSON) + f"\nOne way is `{ANSWER}`.\n")
    assert_refused(REFERENCE, "def center_columns", "`center_columns` also stands in", command="release")


def test_verify_refuses_a_guarded_demonstration_that_is_broken(tmp_path):
    reference = 'def double(x):\n    """Twice x."""\n    return 2 * x\n'
    checks = 'from fenshu.course import *\ndouble = Question(inputs={"x": Array("N")})'
    define = "from fenshu_student import demonstration\n@demonstration\ndef show(double):\n    double(1).typo"
    lesson = ["?double", define, 'if grader.ready("double"):\n    show(double)']
    assert "this demonstration raises AttributeError" in refusal(
        tmp_path / "other", reference, checks, lesson
    )


def test_files_saved_on_windows_give_the_same_handout():
    assert fenshu("release").exit_code == 0
    handout = Path("dist/a-1/a-1-en.zip").read_bytes()
    for path in (TOML, CHECKS, LESSON, REFERENCE, MISTAKES, ALTERNATIVES):
        Path(path).write_bytes(read(path).replace("\n", "\r\n").encode("utf-8-sig"))
    assert "released" in fenshu("release").output
    assert Path("dist/a-1/a-1-en.zip").read_bytes() == handout


def test_plain_questions_on_other_subjects_need_no_extra_work():
    words = 'inputs=lambda rng, size: " ".join(rng.choice(["a", "The", "the", "cat", "貓"], size))'
    ask(
        is_even=("n", "return n % 2 == 0", 'inputs={"n": Scalar(0, 1000, int)}'),
        fahrenheit=("c", "return c * 9 / 5 + 32", 'inputs={"c": Scalar(-100, 100)}'),
        counts=(
            "text",
            "from collections import Counter\n    return dict(Counter(text.lower().split()))",
            words,
        ),
        span=("x", "x = np.asarray(x, dtype=float)\n    return x.min(), x.max()", 'inputs={"x": Array("N")}'),
        summed=("x", "return x.sum()", 'inputs={"x": Array("N")}, sizes={"N": (0, 9)}'),
    )
    assert_proved()


def test_a_package_a_forbidden_shortcut_and_a_data_file():
    edit(TOML, "packages = []", 'packages = ["scipy"]')
    edit(TOML, "files = []", 'files = ["rates.csv"]')
    write("assignments/a-1/rates.csv", "2.5,0.5\n")
    body = "with open('rates.csv', encoding='utf-8') as file:\n        a, b = map(float, file.read().split(','))\n"
    keywords = 'inputs={"x": Array("N", -9, 9)}, forbid=["scipy.special.expit"]'
    ask(chance=("x", body + "    return 1 / (1 + np.exp(-a * x - b))", keywords))
    start = "from scipy.special import expit, softmax\na, b = np.loadtxt('rates.csv', delimiter=',')\ndef chance(x):\n"
    assert grades(
        allowed=start + "    return softmax([a * x + b, 0 * x], axis=0)[0]",
        shortcut=start + "    return expit(a * x + b)",
    ) == {"allowed": 1, "shortcut": 0}
    assert "may import `scipy`" in read("dist/a-1/student/en/a-1.ipynb")
    assert "You may not use `scipy.special.expit`" in read("dist/a-1/student/en/a-1.ipynb")


def test_the_manuals_judge_accepts_any_perpendicular_vector():
    manual = read(ROOT / "docs" / "authors.md")
    judge, question = re.findall(r"```python\n(.*?)```", manual.split("## Judges")[1], re.S)[:2]
    ask(normal=("v", "return np.array([-v[1], v[0]])", ""))
    write(JUDGES, judge)
    write(CHECKS, f"import numpy as np\nfrom fenshu.course import *\n{question}")
    assert grades(
        unit="def normal(v):\n    return [v[1], -v[0]] / np.hypot(*v)",
        zero="def normal(v):\n    return np.zeros(2)",
    ) == {"unit": 1, "zero": 0}


def test_a_question_with_few_possible_inputs():
    ask(triangle=("n", "return np.arange(n + 1).sum()", 'inputs={"n": Scalar(0, 20, int)}'))
    marks = grades(
        loop="triangle = lambda n: sum(range(n + 1))", slip="triangle = lambda n: n * (n + 1) // 2 or 1"
    )
    assert marks == {"loop": 1, "slip": 0.7}
    edit(CHECKS, "20", "0")
    assert_refused(CHECKS, "triangle", "only 1 different cases")


def test_none_is_a_result_if_the_contract_says_so():
    ask(first=("x", "return x[0] if x[0] > 0 else None", 'inputs={"x": Array("N")}'))
    edit(REFERENCE, "The contract.", "The first entry, or None unless it is positive.")
    assert grades(right="first = lambda x: None if x[0] <= 0 else x[0]") == {"right": 1}


def test_mistakes_may_be_spread_over_files():
    write(MISTAKES, read(MISTAKES) + "\nHINT = 'Not the median.'\n")
    topic = MISTAKES.replace(".py", "_robust.py")
    start = "import mistakes\nimport numpy as np\nfrom fenshu.course import mistake\n"
    start += "@mistake(of='center_columns', hint=mistakes.HINT)\n"
    write(topic, start + "def uses_median(X):\n    return X - np.median(X, axis=0)")
    assert "3/3" in fenshu("verify", "a-1").output
    edit(topic, "uses_median", "centers_rows")
    assert_refused(topic, "centers_rows", "already in use")


def test_a_corner_with_where_stays_out_of_the_other_groups():
    inputs = 'Inputs({"x": Array("N")})'
    corner = f"Group({inputs}, where=lambda x, limit: x[0] < limit - 3)"
    keywords = f'inputs={inputs}, groups={{"low": {corner}}}, valid=lambda x, limit: x[0] != limit'
    ask(first=("x, limit=0", "return np.maximum(x[0], limit - 3) + x.sum()", keywords))
    assert 0.7 <= grades(forgets="first = lambda x: x[0] + x.sum()")["forgets"] < 1
