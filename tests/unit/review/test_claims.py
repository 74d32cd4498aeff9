"""Two markers are not given the same answer, and no answer stays with one who has left."""

import re

import pytest

from fenshu.gradebook.result_paths import ResultPaths
from fenshu.review.claims import LAPSE_SECONDS, Claim, Claims
from gradebooks import OUTLINE, published, result_with, review_of, student


@pytest.fixture
def out(tmp_path):
    published(tmp_path, OUTLINE, [(student(key, system=""), result_with()) for key in "ab"])
    return tmp_path


def test_markers_of_separate_reviews_get_separate_answers_even_without_names(out):
    first, second, third = (review_of(out).test_client() for _ in range(3))
    given = [client.get("/token/question/why").location for client in (first, second, first)]
    assert given[0] != given[1] and given[0] == given[2]
    assert third.get("/token/question/why").text.count("Open it anyway") == 2

    closed, reloaded = (re.search(r'data-release="(.*?)"', first.get(given[0]).text)[1] for _ in range(2))
    first.post(closed)
    assert third.get("/token/question/why").status_code == 200
    first.post(reloaded)
    assert third.get("/token/question/why").location == given[0]


def test_a_claim_lapses_unless_it_is_renewed(out):
    def take(browser, now, question="why"):
        return Claims(ResultPaths(out), question, now).take("a", Claim(browser, browser, "page", now))

    (out / ".fenshu/claims.json").write_text('{"why": {"a')
    assert take("first", 0) is None and take("second", 1, "another question") is None
    assert take("first", LAPSE_SECONDS - 1) is None
    assert take("second", LAPSE_SECONDS + 1) == "first"
    assert take("second", 2 * LAPSE_SECONDS) is None
    assert take("first", 2 * LAPSE_SECONDS) == "second"
