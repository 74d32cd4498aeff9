"""A finding in the student's language, as the marker reads it."""

import re
from string import Formatter

from fenshu.grading.bundle import Listed
from fenshu.report.in_english import InEnglish
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.feedback.phrases import say


def test_every_phrase_of_feedback_comes_back():
    english = InEnglish("zh-TW", Listed("f", 1))
    for key, phrase in say.phrases.items():
        fields = {field: 7 for _, field, _, _ in Formatter().parse(phrase) if field}
        told = english.text(say("zh-TW", key, **fields))
        assert not re.search("[一-鿿]", told) and told.count("7") == say("en", key, **fields).count("7"), key


def test_an_authors_words_come_back_and_values_stay():
    listed = Listed("f", 1, hints={"axis": "Wrong axis."}, translations={"你得到 {got}。": "You got {got}."})
    details = (Detail("", "f('軸')"),)
    finding = InEnglish("zh-TW", listed).finding(
        Finding("wrong", "軸錯了。", "axis", details, ("你得到 [1, 2]。",))
    )
    assert finding == Finding("wrong", "Wrong axis.", "axis", details, ("You got [1, 2].",))
