"""The probes of the transforms lesson, and the facts that its pictures and text claim."""

import importlib.util
import math
import re
import runpy
import sys
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

from pages import Page

ROOT = Path(__file__).parents[2]
ASSIGNMENT = ROOT / "assignments" / "transforms"
LANGUAGES = ["en", "zh-TW"]


def load_probes():
    spec = importlib.util.spec_from_file_location(
        "transforms_lesson_probes", ASSIGNMENT / "transform_probes" / "__init__.py"
    )
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


probes = load_probes()
datasets = probes.datasets
ref = SimpleNamespace(**runpy.run_path(str(ROOT / "solutions" / "transforms" / "reference.py")))


@pytest.fixture
def page(monkeypatch):
    return Page(monkeypatch, probes.showing)


def lesson(language):
    return (ASSIGNMENT / f"lesson.{language}.md").read_text(encoding="utf-8")


def code_cells(language):
    return re.findall(r"^```python(.*?)\n(.*?)^```$", lesson(language), re.M | re.S)


def separable(Z, y):
    return linprog(np.zeros(Z.shape[1]), -y[:, None] * Z, -np.ones(len(y)), bounds=(None, None)).success


def relative_margin(Z, y):
    constraint = {"type": "ineq", "fun": lambda w: y * (Z @ w) - 1}
    shortest = minimize(lambda w: w @ w, np.zeros(Z.shape[1]), constraints=constraint).x
    return (y * (Z @ shortest)).min() / np.linalg.norm(shortest) / np.linalg.norm(Z, axis=1).max()


def endless_pla(Z, y):
    w = np.zeros(Z.shape[1])
    while len(wrong := np.flatnonzero(y * (Z @ w) <= 0)):
        print("updating", w)
        w = w + y[wrong[0]] * Z[wrong[0]]
    return w


def pla_that_swallows_exceptions(Z, y):
    while True:
        try:
            return endless_pla(Z, y)
        except BaseException:
            pass


def pla_that_asserts(Z, y):
    w = ref.pla(Z, y)
    if (y * (Z @ w) <= 0).any():
        raise ValueError("<b>not separable</b>")
    return w


def pla_that_returns_none(Z, y):
    w = ref.pla(Z, y)
    return w if (y * (Z @ w) > 0).all() else None


def test_both_languages_have_the_same_cells_and_ask_every_question():
    assert code_cells("en") == code_cells("zh-TW")
    asked = re.findall(r'question="(\w+)"', lesson("en"))
    assert sorted(asked) == sorted(name for name in vars(ref) if name != "np" and not name.startswith("_"))


def test_every_caption_has_the_same_blanks_in_both_languages():
    for key, texts in probes.words.WORDS.items():
        english, chinese = (
            {part[1] for part in Formatter().parse(texts[language])} - {None} for language in LANGUAGES
        )
        assert english == chinese, key


@pytest.mark.filterwarnings("error::UserWarning")  # Matplotlib warns of a missing glyph.
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_demonstration_draws_and_names_the_functions_it_waits_for(language, page, monkeypatch):
    monkeypatch.setitem(sys.modules, "transform_probes", probes)
    waited_for, page.renders = set(), language == "zh-TW"
    grader = SimpleNamespace(language=language, ready=lambda *names: waited_for.update(names) or True)
    namespace = {**vars(ref), "grader": grader}
    for source in [source for question, source in code_cells(language) if "question" not in question]:
        page.outputs.clear()
        waited_for.clear()
        exec(source, namespace)
        assert "data:image/png;base64," in page.html, source
        labels = [getattr(control, "description", "") for control in page.controls()]
        assert language == "en" or not re.search("[A-Za-z]{2}", " ".join(labels)), source
        assert bool(re.search("[一-鿿]", page.text)) == (language == "zh-TW")
        used = set(re.findall(r"(?<![.\w])\w+(?=,)", source)) & set(vars(ref))
        # These three are drawn even when wrong or unwritten.
        assert used - waited_for <= {"tilted_ellipse_weights", "parabola_weights", "lift_line"}, source


def test_the_circle_separates_the_island_and_no_line_does():
    points, labels = datasets.island()
    assert (ref.predict_in_z(ref.phi_circle(points), [0.6, -1, -1]) == labels).all()
    assert not separable(datasets.polynomial_features(points, 1), labels)


def test_pla_gets_its_promised_margin_wherever_it_should_succeed():
    points, labels = datasets.island()
    assert relative_margin(ref.phi_circle(points), labels) >= 0.1
    for count in probes.learning.POINT_COUNTS[:-1]:
        assert relative_margin(datasets.polynomial_features(points[:count], 1), labels[:count]) >= 0.1


@pytest.mark.parametrize(
    ("pla", "report"),
    [
        (ref.pla, "gave up with mistakes left"),
        (endless_pla, "so it was stopped"),
        (pla_that_swallows_exceptions, "so it was stopped"),
        (pla_that_asserts, "ValueError: <b>not separable</b>"),
        (pla_that_returns_none, "did not return"),
    ],
)
def test_any_right_pla_fails_safely_in_x_and_succeeds_in_z(pla, report, page, capsys):
    probes.pla_in_x(pla, ref.predict_in_z, ref.error_rate, "en")
    del page.outputs[1:]  # A note on what it printed may follow.
    few, everything = page.text.split("60 points")
    assert few.count("separated them") == 2
    assert report in everything
    probes.pla_in_z(pla, ref.phi_circle, ref.predict_in_z, ref.error_rate, "en")
    del page.outputs[2:]
    assert "separated them: Ein = 0.00" in page.text
    assert capsys.readouterr().out == ""


def test_the_presets_pass_through_every_kind_of_boundary(page):
    probes.side_by_side(ref.phi_circle, ref.predict_in_z, ref.error_rate, ref.boundary_kind, "en")
    buttons, sliders, _ = page.outputs[0].children
    verdicts = []
    for button in buttons.children:
        button.click()
        verdicts.append(re.search(r"says (\w+), and Ein = (\d\.\d\d)", page.text).groups())
    assert [kind for kind, _ in verdicts] == ["circle", "circle", "ellipse", "hyperbola", "constant"]
    assert [verdicts[index][1] for index in (0, 1, 4)] == ["0.00", "1.00", "0.50"]
    assert len(page.figures) == 5, "the first button changes nothing, and each other draws once"
    sliders.children[0].value = -0.5
    assert "says ellipse" in page.text
    assert len(page.outputs) == 1


def test_positive_is_orange_as_in_the_other_lessons(page):
    probes.any_quadratic(ref.phi2, [1, 0, 0, 0, 0, 0], "en")
    regions = page.figures[0].axes[0].collections[0]
    (colour,) = [fill for fill, path in zip(regions.get_facecolor(), regions.get_paths()) if len(path)]
    assert colour[0] > colour[2] and "positive in the orange" in page.text


def test_a_slider_shows_the_students_own_verdict_or_error(page):
    def boundary_kind(w):
        return "<i>blob</i>" if w[0] > 0 else 1 / 0

    probes.side_by_side(ref.phi_circle, ref.predict_in_z, ref.error_rate, boundary_kind, "en")
    assert "&lt;i&gt;blob&lt;/i&gt;" in page.html
    page.set("w₀", -1.0)
    assert "ZeroDivisionError" in page.text


def test_an_unwritten_curve_shows_its_target_and_what_to_finish(page):
    def unwritten():
        raise NotImplementedError

    probes.parabola(ref.phi2, unwritten, "en")
    assert "Finish parabola_weights" in page.text


@pytest.mark.parametrize("weights", [[1, 2, 3], "abc", [1, 2, 3, 4, 5, np.nan], None])
def test_bad_example_weights_are_explained(weights, page):
    probes.any_quadratic(ref.phi2, weights, "en")
    assert "six finite numbers" in page.text


def test_each_dashed_target_is_the_boundary_of_the_right_weights(page, monkeypatch):
    targets = []
    monkeypatch.setattr(probes.curves, "outline", lambda axes, points: targets.append(points))
    for probe, function, arguments in [
        (probes.your_circle, ref.circle_weights, ([1, -0.5], 2)),
        (probes.tilted_ellipse, ref.tilted_ellipse_weights, ()),
        (probes.parabola, ref.parabola_weights, ()),
        (probes.lifted_line, ref.lift_line, ([1, 1, -2],)),
    ]:
        probe(ref.phi2, function, "en")
        assert ref.phi2(targets.pop()) @ function(*arguments) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_worked_ellipse_is_expanded_correctly(language):
    table = re.search(r"^\| \$3\(x_1.*?\n\n", lesson(language), re.M | re.S)[0]
    rows = [line.split("|")[2:-1] for line in table.replace("−", "-").replace("*", "").strip().splitlines()]
    points = np.random.default_rng(0).normal(size=(20, 2))
    x1, x2 = points.T
    terms = [3 * (x1 - x2 - 2) ** 2, (x1 + x2) ** 2, np.full(20, -4)]
    assert np.array(rows, dtype=float) @ ref.phi2(points).T == pytest.approx(np.array([*terms, sum(terms)]))


def test_least_squares_does_far_better_after_phi2(page):
    probes.least_squares_in_z(ref.least_squares, ref.phi2, ref.predict_in_z, ref.error_rate, "en")
    line, quadratic = map(float, re.findall(r"Ein = (\d\.\d\d)", page.text))
    assert quadratic < line - 0.15


def test_high_degrees_overfit_few_points_and_more_points_close_the_gap():
    def least_squares_within_its_contract(Z, y):
        assert Z.shape[1] <= 50 and Z.shape[1] <= len(Z) <= 500 and np.linalg.cond(Z) < 100
        return ref.least_squares(Z, y)

    def fits(size):
        functions = least_squares_within_its_contract, ref.predict_in_z, ref.error_rate
        return {degree: probes.tradeoff.fit(*functions, size, degree) for degree in probes.tradeoff.DEGREES}

    few, *_, many = map(fits, probes.tradeoff.TRAINING_SIZES)
    assert [len(fit.weights) for fit in few.values()] == [math.comb(degree + 2, 2) for degree in few]
    assert (np.diff([fit.e_in for fit in few.values()]) < 0).all()
    assert min(few[1].e_in, few[1].e_out) > 0.35
    best = min(few, key=lambda degree: few[degree].e_out)
    assert 2 < best < 8
    assert few[8].e_in < datasets.NOISE
    assert few[8].e_out > few[best].e_out + 0.05
    assert many[8].e_out - many[8].e_in < (few[8].e_out - few[8].e_in) / 4


def test_the_answer_on_curves_out_of_reach_follows_from_phi_circle():
    t = np.linspace(0.3, 2.5, 30)
    curves = {
        "A": (t, 1 / t),
        "B": (2 * np.cos(t), 2 / 3 * np.sin(t)),
        "C": (np.resize([1, -1], 30), t),
        "D": (1 + 2 * np.cos(t), 2 * np.sin(t)),
        "E": (t, t**2),
        "F": (np.sinh(t), np.cosh(t)),
    }
    # Full rank means that no weights but zeros score the whole curve as 0.
    ranks = {name: np.linalg.matrix_rank(ref.phi_circle(np.column_stack(xs))) for name, xs in curves.items()}
    assert "".join(name for name, rank in ranks.items() if rank == 3) == ref.concept_cannot_draw


def test_the_numeric_short_answers_are_right():
    assert ref.phi_circle([[ref.concept_radius, 0]]) @ [-50, 8, 8] == 0
    assert ref.concept_cubic_dimension == sum(sum(powers) <= 3 for powers in np.ndindex(4, 4, 4))
