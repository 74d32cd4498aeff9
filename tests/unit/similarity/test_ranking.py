"""Which pairs are listed, and in what order."""

from itertools import combinations

import numpy as np

from fenshu.similarity.ranking import MAX_PARTNERS, Index, Work, ranked


def work(style, wrong=""):
    return Work(np.arange(40) + 100 * style, wrong)


def listed(**questions):
    size = len(next(iter(questions.values())))
    indexes = {id: Index(dict(enumerate(works)), size) for id, works in questions.items()}
    return ranked(indexes, range(size), lambda first, second: True)


def test_a_rare_match_is_listed_and_one_that_the_class_converges_on_is_not():
    (match,) = listed(q=[work(0), work(0), *[work(1)] * 12, *map(work, range(2, 20))])
    assert match[:2] == (0, 1) and 0.5 < match.score < 1
    assert listed(q=[work(0)] * 30) == listed(q=[work(0)]) == []


def test_a_partial_copy_names_its_questions_and_ranks_below_a_whole_one():
    rest = [*map(work, range(4, 20))]
    whole, partial = listed(a=[*map(work, (0, 0, 1, 1)), *rest], b=[*map(work, (0, 0, 1, 2)), *rest])
    assert (whole[:2], whole.questions, partial[:2], partial.questions) == ((0, 1), ["a", "b"], (2, 3), ["a"])


def test_the_same_rare_wrong_behaviour_adds_to_the_evidence_but_is_none_alone():
    works = [work(0), work(0), work(1, "odd"), work(1, "odd"), work(2, "other"), work(3, "other")]
    first, second = listed(q=[*works, *map(work, range(4, 20))])
    assert (first[:2], second[:2]) == ((2, 3), (0, 1)) and first.score > second.score


def test_every_member_of_a_ring_is_listed_but_not_with_every_other():
    matches = listed(q=[*[work(0)] * 20, *map(work, range(1, 300))])
    assert {student for match in matches for student in match[:2]} == set(range(20))
    assert len(matches) <= 20 * MAX_PARTNERS


def test_in_a_small_class_only_a_pair_that_stands_out_is_listed():
    # Each two of the first five agree on one question, and the last copies the first.
    agreeing = enumerate(combinations(range(5), 2))
    styles = {f"q{at}": [9 if student in pair else student for student in range(5)] for at, pair in agreeing}
    questions = {id: [*map(work, [*style, style[0]])] for id, style in styles.items()}
    own = {f"own{at}": [*map(work, (0, 1, 2, 3, 4, 0))] for at in range(10)}
    assert [match[:2] for match in listed(**questions, **own)] == [(0, 5)]
    assert [match[:2] for match in listed(q=[work(0), work(0)])] == [(0, 1)]
