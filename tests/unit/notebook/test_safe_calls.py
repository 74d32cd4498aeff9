"""What a lesson's author gets for calling students' functions in a demonstration."""

import threading
from types import SimpleNamespace

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest

from fenshu_student import AnswerFailed, call_safely, demonstration, live
from fenshu_student.notebook import safe_calls
from pages import Page


@pytest.fixture
def page(monkeypatch):
    return Page(monkeypatch)


def set_grader(monkeypatch, **fields):
    shell = SimpleNamespace(user_ns={"grader": SimpleNamespace(**fields)})
    monkeypatch.setattr(safe_calls, "get_ipython", lambda: shell)


def blank(*_):
    raise NotImplementedError


def endless(*_):
    while True:
        pass


@pytest.mark.parametrize(
    ("answer", "seconds", "english", "chinese"),
    [
        (blank, 60, "Finish total first", "請先完成 total"),
        (lambda x: 1 / 0, 60, "Your total raised ZeroDivisionError", "你的 total 引發了例外"),
        (lambda x: exit(), 60, "Your total raised SystemExit", "你的 total 引發了例外"),
        (lambda x: None, 60, "could not be used here: TypeError", "無法使用"),
        (endless, 0.05, "0.05 s, so it was stopped", "被中止了"),
    ],
)
def test_trouble_becomes_a_note_in_the_students_language(
    page, monkeypatch, answer, seconds, english, chinese
):
    @demonstration(seconds=seconds)
    def show(total):
        return total([1]) + 1

    for language, said in [("en", english), ("zh-TW", chinese)]:
        set_grader(monkeypatch, language=language)
        assert show(answer) is None
        assert said in page.text


def test_an_author_gets_the_error_itself(page, monkeypatch):
    set_grader(monkeypatch, is_authors=True)
    with pytest.raises(AttributeError):
        demonstration(lambda total: total([1]).typo)(sum)


def test_a_flood_is_cut_and_the_authors_own_words_are_not(page, capsys):
    @demonstration
    def show(distance):
        print(*range(20), sep="\n")
        return sum(distance(point) for point in range(10_000))

    assert show(lambda x: print("at", x) or 1) == 10_000
    assert capsys.readouterr().out.split() == [*map(str, range(20))]
    assert len(page.outputs) == 1
    assert "Your distance printed more" in page.text and page.text.endswith("at 3 at 4 …")


def test_arguments_are_copied_unless_they_may_change_and_generators_go_on(page):
    @demonstration(may_change=["step"])
    def show(spoil, step, draw):
        data, rng = [(np.ones(1), {"table": pd.DataFrame({"a": [1]})})], np.random.default_rng(0)
        spoil(data)
        step(data[0][0])
        return data[0][0][0], data[0][1]["table"].a[0], draw(rng) == draw(rng)

    def spoil(data):
        array, named = data.pop()
        array += 5
        named["table"].loc[0, "a"] = 9

    assert show(spoil, lambda W: W.fill(2 * W[0]), lambda rng: rng.random()) == (2, 1, False)


def test_a_demonstration_goes_on_after_a_call_that_failed(page):
    @demonstration
    def show(first, second):
        with pytest.raises(AnswerFailed, match="was stopped"):
            call_safely(first, seconds=0.05)
        return call_safely(second, [1, 2])

    assert show(endless, sum) == 3


def test_the_outer_limit_stops_a_call_that_has_a_longer_one(page):
    demonstration(lambda answer: call_safely(answer, seconds=600), seconds=0.05)(endless)
    assert "was stopped" in page.text


def test_a_slider_that_hangs_in_another_thread_is_stopped_and_recovers(page):
    slider = widgets.IntSlider(description="n")
    live(
        lambda: endless() if slider.value == 1 else f"n is {slider.value}",
        widgets.HBox([slider]),
        seconds=0.5,
    )
    thread = threading.Thread(target=page.set, args=("n", 1), daemon=True)
    thread.start()
    thread.join(60)
    assert "was stopped" in page.text
    page.set("n", 2)
    assert page.text == "n is 2"


def test_an_error_in_the_authors_callback_is_not_blamed_on_the_answer_that_calls_it(page):
    @demonstration
    def show(slope, loss):
        slope(lambda x: loss(x)[0])

    show(lambda f: f(1) - f(0), lambda x: None)
    assert "could not be used" in page.text and "slope" not in page.text
    show(lambda f: f(1) - f(0), lambda x: [1 / x])
    assert "Your loss raised ZeroDivisionError" in page.text
    show(lambda f: f(1) / f(0), lambda x: [x])
    assert "Your slope raised ZeroDivisionError" in page.text


def noisy_helper():
    print("here")


def test_a_print_is_laid_to_the_helper_that_holds_it(page):
    demonstration(lambda caller: caller())(lambda: noisy_helper())
    assert page.text == "Your noisy_helper printed: here"


def test_stop_still_interrupts_but_shows_no_traceback(page):
    def stopped():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        demonstration(lambda answer: answer())(stopped)
    assert stop.value._render_traceback_() == ["You stopped this cell."]
