"""Tables, variables, a fitted model and written answers, in a pandas lab. The answers are synthetic."""

import base64
import json

import nbformat
import pytest

from authoring import filled_in, grading, refusal, released
from fenshu_student.cases.calls import unpack
from kernels import run_all, shown, unzip_handout
from ways_in import all_three, scores

CSV = "city,kind,fare\nOslo,bus,31\nLima,bus,2\nOslo,tram,47\nLima,taxi,19\nBern,tram,53\nOslo,bus,35\n"
LESSON = ["import pandas as pd\nrides = pd.read_csv('rides.csv')\nknown = np.arange(20.0)"]
REFERENCE = '''
import numpy as np

def by_city(table):
    """The count and the mean of `fare`, as columns `count` and `mean`, indexed by city."""
    return table.groupby("city")["fare"].agg(["count", "mean"])

def doubled(x):
    """Twice x."""
    return 2 * x

class _Line:
    def fit(self, x, y):
        self.weights = np.polyfit(x, y, 1)

    def predict(self, x):
        return np.polyval(self.weights, x)

mean_fare = rides.fare.mean()
dear = rides[rides.fare > mean_fare]
dearest = dear.fare.max()
dear_total = dear.fare.sum()
return_fares = doubled(rides.fare.to_numpy())
model = _Line()
model.fit(known, 3 * known + 1)
pick = 2
'''
CHECKS = """
import numpy as np
from fenshu.course import *

later = np.arange(100.0, 140.0)
truth = 3 * later + 1

def is_near(predicted, x):
    return None if np.abs(predicted - truth).max() < 1 else "Some predictions are off by 1 or more."

by_city = Question(points=4, inputs={"table": Frame({"city": OneOf("Oslo", "Lima", "Bern"), "fare": Scalar(1, 99)})})
doubled = Question(inputs={"x": Array("N")})
mean_fare = Value(points=2)
dear = Value(points=2)
dearest = Value()
dear_total = Value()
return_fares = Value(points=2)
model = Value(points=3, use=lambda model, x: model.predict(x), example=[np.arange(3.0)], inputs=[later], judge=is_near)
pick = Choice("1234")
why = Written(points=3, rubric={"Names the outlier": 2, "Is brief": 1})
chart = Written(points=2, figure=True)
"""
MISTAKES = """
from fenshu.course import mistake

@mistake(of="mean_fare", hint="That is the median.")
def median():
    return rides.fare.median()
"""
MODEL = "class Mine:\n    def predict(self, x):\n        return [{} * v + 1 for v in x]\nmodel = Mine()"
RIGHT = {
    "by_city": "def by_city(t):\n    g = t.groupby('city', sort=False).fare\n"
    "    return pd.DataFrame({'mean': g.sum() / g.size(), 'count': g.size()})",
    "doubled": "def doubled(x):\n    return x + x",
    "mean_fare": "mean_fare = sum(rides['fare']) / len(rides)",
    "dear": "dear = rides.query('fare > @mean_fare').sort_values('fare')",
    "dearest": "dearest = max(dear.fare)",
    "dear_total": "dear_total = sum(dear.fare)",
    "return_fares": "return_fares = doubled(rides.fare.values)",
    "model": MODEL.format(3),
    "pick": "pick = 2",
    "why": "Because <script>Bern</script> is dear.",
    "chart": "import matplotlib.pyplot as plt\nplt.hist(rides.fare)",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    settings = 'files = ["rides.csv"]\npackages = ["pandas"]'
    folder = tmp_path_factory.mktemp("lab")
    return released(folder, REFERENCE, CHECKS, LESSON, {"rides.csv": CSV}, settings, mistakes=MISTAKES)


@pytest.fixture(scope="module")
def mark(lab):
    with grading(lab) as grade:
        yield lambda **answers: grade(**RIGHT | answers)


def lost(marked):
    return {
        name: question.score
        for name, question in marked.items()
        if question.score not in (None, question.points)
    }


def test_right_answers_get_full_marks_and_written_ones_wait_for_a_person(mark):
    marked = mark()
    assert lost(marked) == {}
    why, chart = marked["why"], marked["chart"]
    assert (why.score, why.finding.outcome, why.written.text) == (None, "pending", RIGHT["why"])
    assert [criterion.points for criterion in why.written.rubric] == [2, 1]
    assert chart.score is None and chart.written.pictures[0].startswith("data:image/png")


def test_a_blank_written_answer_is_unattempted(mark):
    marked = mark(why="*Write your answer here.*", chart="")
    assert lost(marked) == {"why": 0, "chart": 0} and marked["why"].finding.outcome == "unattempted"


def test_a_picture_pasted_into_a_written_answer_is_kept(mark):
    png = base64.b64encode(b"\x89PNG\r\n\x1a\nrest").decode()
    for cell in (
        {"source": "![](attachment:a.png)", "attachments": {"a.png": {"image/png": png}}},
        {"source": f"![](data:image/png;base64,{png})"},
    ):
        assert mark(why=cell)["why"].written.pictures == (f"data:image/png;base64,{png}",)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (".set_axis(r.index[::-1])", "by_city("),
        (".rename(columns={'mean': 'avg'})", "avg"),
        (".to_numpy()", "DataFrame"),
    ],
)
def test_the_labels_of_a_table_count(mark, change, said):
    source = f"def by_city(t):\n    r = t.groupby('city').fare.agg(['count', 'mean'])\n    return r{change}"
    marked = mark(by_city=source)["by_city"]
    assert marked.score <= 1 and said in marked.finding.text()


def test_one_wrong_variable_costs_once(mark):
    marked = mark(mean_fare="mean_fare = rides.fare.min()")
    assert lost(marked) == {"mean_fare": 0} and "on the second run" in marked["dear"].finding.text()
    assert lost(mark(mean_fare="mean_fare = 2", dear="dear = rides[rides.fare < mean_fare]")) == {
        "mean_fare": 0,
        "dear": 0,
    }


def test_a_wrong_function_costs_no_variable_that_was_computed_with_it(mark):
    assert lost(mark(doubled="def doubled(x):\n    return x ** 2")).keys() == {"doubled"}


def test_a_function_that_raises_costs_no_variable_either_and_none_is_given_away(mark):
    marked = mark(doubled="def doubled(x):\n    return x.nothing")
    assert lost(marked).keys() == {"doubled"} and marked["return_fares"].public.outcome == "error"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("dear", "dear = rides[rides.fare > mean_fare].dropna(inplace=True)"),
        ("dear", "dear = rides[rides.price > mean_fare]"),
        ("dearest", "dear['fare'] = dear.fare / 10\ndearest = max(dear.fare)"),
        ("dearest", "dear.drop(dear.fare.idxmax(), inplace=True)\ndearest = max(dear.fare)"),
    ],
)
def test_a_variable_that_later_cells_cannot_use_or_whose_cell_spoils_their_data_costs_once(
    mark, name, source
):
    marked = mark(**{name: source})
    assert lost(marked).keys() == {name}
    assert "on the second run" in marked["dear_total"].finding.text()
    assert "second run" not in marked["dear_total"].public.text()


def test_right_values_do_not_save_a_variable_with_a_bug_of_its_own(mark):
    assert lost(mark(dear="dear = rides.nothing", dear_total="dear_total = len(dear)")).keys() == {
        "dear",
        "dear_total",
    }


def test_an_earlier_right_value_is_not_mistaken_for_a_later_answer(mark):
    assert lost(mark(dearest="dearest = 0", dear_total="dear_total = dearest")).keys() == {
        "dearest",
        "dear_total",
    }


def test_a_stale_call_is_not_tried_again_on_the_finished_answer(mark):
    doubled = "return_fares.sort()\n" + RIGHT["doubled"]
    fares = "return_fares = FACTOR * rides.fare.values"
    assert (
        lost(mark(by_city=RIGHT["by_city"] + "\n" + doubled, return_fares=fares, pick="FACTOR = pick = 2"))
        == {}
    )


def test_a_cell_above_what_it_needs_runs_again_with_its_calls(mark):
    fitted = "class Mine:\n    def fit(self, slope):\n        self.predict = lambda x: slope * x + 1\n"
    assert lost(mark(model=fitted + "model = Mine()\nmodel.fit(SLOPE)", pick="SLOPE = 3\npick = 2")) == {}


def test_a_missing_variable_is_blamed_on_the_first_error_in_its_cell(mark):
    said = mark(mean_fare="fares = rides.price\nmean_fare = fares.mean()")["mean_fare"].finding.text()
    assert "price" in said and "NameError" not in said


def test_a_variable_set_by_a_call_that_returns_nothing_is_told_so_and_a_blank_is_not(mark):
    marked = mark(dear="dear = rides.copy().dropna(inplace=True)", pick="pick = None")
    assert marked["dear"].public.outcome == "wrong" and marked["pick"].finding.outcome == "unattempted"
    assert "`dear = rides.copy().dropna(inplace=True)` returns nothing" in marked["dear"].finding.text()


def test_the_public_check_of_a_variable_tells_only_its_form(mark, lab):
    right, wrong = (
        mark(mean_fare=f"mean_fare = rides.fare.{way}()")["mean_fare"] for way in ("mean", "median")
    )
    assert right.public == wrong.public and wrong.finding.mistake == "median"
    assert mark(mean_fare="mean_fare = rides.fare")["mean_fare"].public.outcome == "wrong"
    for name in ("mean_fare", "dear", "model", "why"):
        shipped = repr(unpack((lab / f"student/en/tests/data/{name}.bin").read_bytes()))
        assert not any(secret in shipped for secret in ("31.1", "Bern", "301", "100.", "outlier"))


def test_an_object_is_judged_on_hidden_data_whose_answers_never_reach_it(mark):
    assert lost(mark(model=MODEL.format(2))) == {"model": 0}
    spy = (
        "import gc\nclass Spy:\n    def predict(self, x):\n"
        "        held = (v for o in gc.get_objects() for v in gc.get_referents(o) if isinstance(v, np.ndarray))\n"
        "        return next((v for v in held if v.shape == x.shape and (v == 3 * x + 1).all()), x)\nmodel = Spy()"
    )
    assert lost(mark(model=spy)) == {"model": 0}


def test_the_three_ways_in_agree_and_gradescope_shows_writing_without_points(lab, tmp_path):
    handout = json.loads((lab / "student/en/lab.ipynb").read_bytes())
    upload = filled_in(handout, **RIGHT | {"pick": "pick = 3"})
    ours, gradescope, otter = all_three(lab / "autograder.zip", tmp_path, "lab.ipynb", upload)
    assert scores(otter).items() >= scores(ours).items()
    (why,) = (test for test in gradescope["tests"] if "Bern&lt;/script" in test["output"])
    assert why["visibility"] == "after_published" and "score" not in why
    assert ours == gradescope and ours["score"] == 16 and "Names the outlier" not in json.dumps(gradescope)


def test_the_notebook_checks_and_exports_every_kind(lab, tmp_path):
    unzip_handout(lab / "lab-en.zip", tmp_path)
    path = tmp_path / "lab.ipynb"
    path.write_bytes(filled_in(json.loads(path.read_bytes()), **RIGHT))
    document = nbformat.read(path, 4)
    again = "dearest = print(max(dear.fare))", 'grader.check("dearest")  # Again.'
    document.cells += map(nbformat.v4.new_code_cell, again)
    run_all(document, tmp_path)
    assert "returns nothing" in shown(document, again[1])
    assert "11 of 11" in shown(document, "grader.summary()")
    assert "⚠" not in shown(document, "grader.export()")


@pytest.mark.parametrize(
    ("reference", "said"),
    [
        ("x = np.random.rand(3)", "another value in each run"),
        ("x = np.poly1d([1, 2])", "cannot be compared faithfully"),
        ("x = missing + 1", "NameError"),
        ("y = 1", "never sets `x`"),
    ],
)
def test_verify_refuses_a_value_that_could_not_be_graded(tmp_path, reference, said):
    assert said in refusal(
        tmp_path, f"import numpy as np\n{reference}\n", "from fenshu.course import *\nx = Value()"
    )
