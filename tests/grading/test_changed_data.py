"""A lab whose answers change the lesson's data as they go. The answers are synthetic."""

import pytest

from authoring import grading, refusal, released

CSV = "city,fare,tip\nOslo,31,3\nLima,2,\nOslo,47,5\nLima,19,1\nBern,53,8\nOslo,35,2\n"
TOOLS = """rng = np.random.default_rng(0)
class Centre:
    def fit(self, x):
        self.mean = np.mean(x)
"""
LESSON = [
    "import pandas as pd\nrides = pd.read_csv('rides.csv')\nwaits = np.array([9.0, 4.0, 7.0, 1.0])",
    TOOLS,
]
RIGHT = {
    "first_wait": "part = waits[:1]\nfirst_wait = part.sum()",
    "early_waits": "part = waits[:2]\nearly_waits = part.sum()",
    "last_wait": "part = waits[3:]\nlast_wait = part.sum()",
    "mean_fare": "mean_fare = rides.fare.mean()",
    "top_fare": "top_fare = rides.fare.max()",
    "fare_total": "fare_total = rides.fare.sum()",
    "mean_paid": "rides = rides.dropna()\nrides = rides.assign(paid=rides.fare + rides.tip)\n"
    "mean_paid = rides.paid.mean()",
    "least_paid": "least_paid = rides.paid.min()",
    "short_waits": "waits.sort()\nshort_waits = waits[:2].sum()",
    "oslo": "oslo = rides[rides.city == 'Oslo'].copy()\nunchanged = oslo.copy()",
    "oslo_count": "# %% oslo_count\noslo['one'] = 1\noslo_count = oslo.one.sum()",
    "oslo_dear": "oslo = oslo[oslo.fare > 33]\noslo_dear = oslo.fare.sum()",
    "oslo_tips": "oslo_tips = oslo.tip.sum()",
    "all_tips": "all_tips = unchanged.tip.sum()",
    "drawn": "known, held_out = np.split(rng.permutation(9), [6])\ndrawn = known[0]",
    "centre": "centre = Centre()\ncentre.fit(known)",
    "offset": "SCALE = 2\ndef gap(x, scale=SCALE):\n    return scale * (x - centre.mean)\noffset = gap(held_out)",
    "noise": "draws = np.zeros(2)\nview = draws[1:]\nview += rng.normal()\nnoise = draws.sum()",
}
CHECKS = "from fenshu.course import *\n" + "".join(f"{name} = Value()\n" for name in RIGHT)
CHECKS = CHECKS.replace("centre = Value()", "centre = Value(use=lambda centre: centre.mean)")


@pytest.fixture(scope="module")
def mark(tmp_path_factory):
    settings = 'files = ["rides.csv"]\npackages = ["pandas"]'
    reference = "\n".join(RIGHT.values())
    lab = released(tmp_path_factory.mktemp("lab"), reference, CHECKS, LESSON, {"rides.csv": CSV}, settings)
    with grading(lab) as grade:
        yield lambda **answers: grade(**RIGHT | answers)


def lost(marked):
    return {name for name, question in marked.items() if question.score < question.points}


def test_each_variable_is_what_the_reference_gives_when_read_from_top_to_bottom(mark):
    assert lost(mark()) == set()


@pytest.mark.parametrize(
    ("name", "source", "later"),
    [
        ("mean_fare", "rides.dropna(inplace=True)\nmean_fare = rides.fare.mean()", "fare_total"),
        ("mean_fare", "rides = rides.head(2)\nmean_fare = rides.fare.mean()", "top_fare"),
        ("first_wait", "alias = waits\nalias /= 60\nfirst_wait = alias[0]", "last_wait"),
        ("first_wait", "waits.sort()\nfirst_wait = waits[0]", "early_waits"),
        ("mean_paid", "rides['paid'] = rides.fare\nmean_paid = rides.paid.mean()", "least_paid"),
        ("mean_paid", "mean_paid = None", "least_paid"),
        ("oslo_dear", "oslo = oslo[oslo.fare > 40]\noslo_dear = oslo.fare.sum()", "oslo_tips"),
        ("drawn", "known, held_out = np.arange(3), np.arange(2)\ndrawn = -1", "centre"),
        ("drawn", "drawn = None", "noise"),
        ("centre", "centre = Centre()\ncentre.fit(held_out)", "offset"),
    ],
)
def test_a_wrong_answer_that_leaves_the_lessons_data_wrong_costs_once(mark, name, source, later):
    marked = mark(**{name: source})
    assert lost(marked) == {name}
    assert "on the second run" in marked[later].finding.text()
    assert "second run" not in marked[later].public.text()


def test_data_that_a_right_answer_spoils_costs_nothing(mark):
    assert lost(mark(mean_fare=RIGHT["mean_fare"] + "\nrides = rides.head(2)")) == set()


def test_right_data_does_not_do_a_later_answers_own_work(mark):
    unsorted, uncleaned = "short_waits = waits[:2].sum()", "mean_paid = rides.paid.mean()"
    spoiling = {"first_wait": "waits *= 2\nfirst_wait = waits[0]", "mean_fare": "rides = mean_fare = 0"}
    marked = mark(**spoiling, short_waits=unsorted, mean_paid=uncleaned)
    assert lost(marked) == {*spoiling, "short_waits", "mean_paid"}


def test_data_is_restored_even_if_the_later_answer_would_change_it_in_the_same_way(mark):
    early = "rides = rides.dropna()\nrides = rides.assign(paid=rides.fare + rides.tip)\n"
    marked = mark(top_fare=early + "top_fare = 0", fare_total=RIGHT["fare_total"] + "\n" + early)
    assert lost(marked) == {"top_fare"}


@pytest.mark.parametrize(
    "source",
    ["rides['x'] = rides['fares']\ntop_fare = rides['x'].max()", "rides.fares\ntop_fare = rides.fare.min()"],
)
def test_the_first_error_in_a_wrong_variables_cell_is_shown(mark, source):
    assert "fares" in mark(top_fare=source)["top_fare"].finding.text()


@pytest.mark.parametrize(
    ("reference", "line", "said"),
    [
        (
            "kept = waits.copy()\ncount = len(kept)\nkept = kept[:2]",
            3,
            "`kept` changes after `count` has used it",
        ),
        ("kept = waits.max()\nfew = twice[:2]\n\ncount = few.sum()", 2, "the lesson uses `twice` between"),
        ("kept, count = waits.copy(), 4", 1, "sets both `kept` and `count`"),
        ("kept = waits.copy()\n\nkept[0] = 5\ncount = kept.sum()", 3, "Write `# %% kept` or `# %% count`"),
        ("kept = waits.std()\n\ncount = waits.max()\nkept = round(kept)", 4, "may change `kept`"),
        (
            "old = twice[0] + waits[0]\nwaits[0] = 5\nkept = waits[0]\ncount = old",
            1,
            "runs after the answer to `kept`",
        ),
        ("kept = waits.max()\nwaits[0] = kept\ncount = twice @ waits", 2, "the lesson uses `waits` between"),
    ],
)
def test_verify_refuses_a_line_that_may_be_part_of_either_answer(tmp_path, reference, line, said):
    checks = "from fenshu.course import *\nkept = Value()\ncount = Value()"
    refused = refusal(tmp_path, reference, checks, ["waits = np.arange(4.0)", "?kept", "twice = 2 * waits"])
    assert f"reference.py:{line}" in refused and said in refused
