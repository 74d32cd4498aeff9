"""The modules that ship with `pixels`, and the facts that they demonstrate."""

import importlib
import itertools
import math
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import matplotlib.text
import numpy as np
import pytest
from PIL import Image

from pages import Page

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "assignments" / "pixels"
ANSWERS = runpy.run_path(str(ROOT / "solutions" / "pixels" / "reference.py"))
reference = SimpleNamespace(**ANSWERS)


@pytest.fixture
def probes(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module("pixel_probes")


@pytest.fixture
def page(probes, monkeypatch):
    return Page(monkeypatch, probes.showing)


def test_the_moved_cat_is_farther_from_itself_than_the_cat_is_from_the_dog():
    pictures = SimpleNamespace(**runpy.run_path(str(FOLDER / "pictures.py")))
    cat, dog, moved = pictures.CAT, pictures.DOG, pictures.shift_right(pictures.CAT)
    assert (cat.shape, cat.dtype) == (dog.shape, dog.dtype) == ((8, 8), np.uint8)
    assert np.array_equal(pictures.shift_right(moved, -1), cat), "the whole cat stays in the frame"
    assert reference.l1_distance(moved, cat) > reference.l1_distance(cat, dog)
    assert reference.l1_distance(moved, cat) > reference.l1_distance(moved, dog)


@pytest.mark.parametrize(("control", "value"), [("Shift", 1), ("Flip", True)])
def test_probe_a_is_fooled_by_a_shift_or_a_flip(probes, page, control, value):
    probes.moved_cat(reference.l1_distance, "en")
    assert "neighbour is the cat" in page.text and "farther from itself" not in page.text
    page.set(control, value)
    assert "neighbour is the dog" in page.text and "farther from itself" in page.text


def test_probe_a_brightens_the_cat_farther_from_itself_than_the_dog_is(probes, page):
    probes.moved_cat(reference.l1_distance, "en")
    page.set("Brighten", 130)
    to_cat, _, cat_to_dog = (int(n.replace(",", "")) for n in re.findall(r"\d,\d{3}", page.text))
    assert to_cat > cat_to_dog


def test_probe_b_draws_the_biases_and_the_ship_can_beat_the_dogs_largest(probes, page):
    probes.four_pixels(reference.linear_scores, "en")
    assert "1.30 0.30 -1.30 Highest score: cat" in page.text
    page.set("Bias b", -1)
    assert page.text.endswith("cat = dog")
    page.set("Bias b", 0)
    dogs = page.named("Bias b")[1]
    dogs.value = dogs.max
    assert page.text.endswith("Highest score: dog")
    assert [figure.axes[0].patches[0].get_width() for figure in page.figures[-3:]] == [0, dogs.max, 0]
    for pixel, value in zip(["x₁", "x₂", "x₃", "x₄"], [0, 0, 1, 1]):
        page.set(pixel, value)
    assert page.text.endswith("Highest score: ship")


@pytest.mark.parametrize(
    ("right", "losses", "trend"),
    [("cat", ["0.17", "0.0206", "0.0026"], "leads"), ("dog", ["2.17", "4.02", "6"], "trails")],
)
def test_probe_c_shows_that_scaling_helps_only_a_leader(probes, page, right, losses, trend):
    probes.scores_to_loss(reference.softmax, reference.cross_entropy, reference.hinge_loss, "en")
    page.set("Right class", right)
    for scale, loss in enumerate(losses, start=1):
        page.set("Scale α", scale)
        assert f"Cross-entropy {loss}," in page.text
    assert trend in page.text


@pytest.mark.parametrize(("data", "line"), [("XOR", (1, -3, -0.25)), ("Rings", (-1, -1, 1))])
def test_probe_d_starts_unsolved_and_needs_the_hidden_layer(probes, page, data, line):
    probes.one_line(reference.mlp_forward, "en")
    page.set("Data", data)
    page.set("Add the hidden layer", True)
    assert "Separated" not in page.text
    for name, value in zip(["w₁", "w₂", "b"], line):
        page.set(name, value)
    assert "Separated" in page.text
    page.set("Add the hidden layer", False)
    assert "Separated" not in page.text


def test_a_probe_shows_the_students_error_as_text_and_recovers(probes, page):
    def fragile(a, b):
        if a.min() > 0:
            raise ValueError("<b>too bright</b>")
        return reference.l1_distance(a, b)

    probes.moved_cat(fragile, "en")
    page.set("Brighten", 50)
    assert "ValueError: &lt;b&gt;too bright" in page.html
    page.set("Brighten", 0)
    assert "neighbour is the cat" in page.text


def test_the_digits_give_the_three_known_figures(probes, page):
    probes.digits_l1(reference.knn_predict, "en", seconds=math.inf)
    assert "Yours gets 96.6%, a match" in page.text
    probes.digits_l2(reference.l2_distance, reference.knn_vote, "en", seconds=math.inf)
    assert "Yours gets 97.3%, a match" in page.text
    probes.digits_shifted(reference.knn_predict, "en", seconds=math.inf)
    assert "Yours gets 53.9%, a match" in page.text


def test_a_leftover_print_does_not_flood_the_digits(probes, page, capsys):
    def l2_distance(a, b):
        print("checking")
        return 0

    probes.digits_l2(l2_distance, reference.knn_vote, "en", seconds=0)
    assert "checking" not in capsys.readouterr().out
    assert "Your l2_distance printed more" in page.text and page.text.count("checking") == 5


def test_a_wrong_classifier_is_told_which_figure_it_missed(probes, page):
    probes.digits_l1(lambda train_x, train_y, queries, k: [3] * len(queries), "en", seconds=math.inf)
    assert re.search("should get 96.6% right. Yours gets .*does not match", page.text)


def test_a_slow_classifier_is_stopped_and_not_judged(probes, page):
    probes.digits_l1(reference.knn_predict, "en", seconds=0)
    assert "cannot be compared yet" in page.text
    assert "after 10 of 297 images" in page.text


def test_k_is_chosen_without_the_test_images(probes, page):
    seen = set()

    def watched(train_x, train_y, queries, k):
        seen.update(image.tobytes() for image in [*train_x, *queries])
        return reference.knn_predict(train_x, train_y, queries, k)

    probes.choose_k(watched, "en", seconds=math.inf)
    assert "These 200 validation images choose k = 1." in page.text
    assert seen == {image.tobytes() for image in probes.digits.load_digits()[0].images}


def test_the_loss_tables_show_what_the_lesson_says(probes, page):
    probes.loss_table(reference.cross_entropy, reference.hinge_loss, "en")
    assert page.text.endswith("2.303 9 [10, −2, 3] 0.0009176 0 [10, 9, 9] 0.5514 0")
    probes.softmax_twice(reference.softmax, reference.cross_entropy, "en")
    assert page.text.endswith("20 0.000 1.461")


def test_the_cifar_section_reads_a_folder_and_explains_a_wrong_path(probes, page, tmp_path):
    for name, grey in {"train/cat": 0, "train/dog": 200, "test/cat": 150, "test/dog": 180}.items():
        (tmp_path / name).mkdir(parents=True)
        Image.new("L", (32, 32), grey).save(tmp_path / name / "0.png")
    probes.cifar_subset(reference.knn_predict, tmp_path, "en", seconds=math.inf)
    assert "✗ cat → dog" in page.text
    assert "50.0% of 2 test images" in page.text
    probes.cifar_subset(reference.knn_predict, tmp_path / "absent", "en")
    assert "absent does not exist" in page.text


def test_chinese_stays_in_the_captions_and_out_of_the_figures(probes, page, monkeypatch):
    drawn, page.renders = [], True
    draw = matplotlib.text.Text.draw
    monkeypatch.setattr(matplotlib.text.Text, "draw", lambda t, on: (drawn.append(t.get_text()), draw(t, on)))
    monkeypatch.setattr(
        probes.measuring, "time", SimpleNamespace(monotonic=itertools.count(step=60).__next__)
    )
    lesson = (FOLDER / "lesson.zh-TW.md").read_text(encoding="utf-8")
    calls = re.findall(r"probes\.(?!cifar)\w+\(.*grader\.language\)", lesson)
    assert len(calls) > 15
    for call in calls:
        eval(call, ANSWERS | {"probes": probes, "grader": SimpleNamespace(language="zh-TW")})
        assert re.search("[一-鿿]", page.text), call
        assert "Error" not in page.text, call
        labels = [getattr(control, "description", "") for control in page.controls()]
        assert not re.search("[A-Za-z]{2}", " ".join(labels)), call
    assert drawn
    assert set("".join(drawn)) <= {*map(chr, range(128)), "−"}


@pytest.mark.parametrize(
    "question", ["concept_photo_numbers", "concept_cifar_values", "concept_weight_count"]
)
def test_no_shipped_text_holds_a_count_that_is_asked_for(question):
    patterns = ["lesson.*.md", "pictures.py", "pixel_probes/*.py", "cifar/*.py", "data/*.md"]
    shipped = [path for pattern in patterns for path in FOLDER.glob(pattern)]
    assert len(shipped) > 10
    for path in shipped:
        assert str(ANSWERS[question]) not in re.sub("[,_{}]", "", path.read_text(encoding="utf-8")), path
