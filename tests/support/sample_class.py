"""A synthetic class with one result of every kind, for the tests of the reports."""

from fenshu.gradebook.records import Outline
from fenshu.grading.bundle import Listed
from fenshu.grading.result import GroupResult, QuestionResult, Result
from fenshu_student.cases.finding import Detail, Finding
from gradebooks import published, student

QUESTIONS = {
    "softmax": Listed("softmax", 6, hints={"overflows": "Subtract the maximum."}),
    "relu": Listed("relu", 4, prompt="How many are $x^2$?", answer="30730"),
}
OUTLINE = Outline({"en": "Scores & <losses>", "zh-TW": "Scores & <losses>"}, QUESTIONS)
MARKUP = "<img src=x onerror=alert(1)><script>document.title='owned'</script>"


def answer(question, score, outcome="wrong", headline="", mistake="", behaviour=""):
    finding = Finding(outcome, headline, mistake, (Detail("Call:", MARKUP + "9" * 300),))
    groups = (
        GroupResult("typical", "typical", score > 0, 1.5),
        GroupResult("large", MARKUP, outcome == "passed"),
    )
    code = f"def {question}(x):\n    return {score}  # {MARKUP}"
    return QuestionResult(
        question, score, QUESTIONS[question].points, finding, finding, groups, behaviour, code=code
    )


def graded(softmax, relu, language="en"):
    return Result("graded", language, 10, (softmax, relu))


SOFTMAX, RELU = answer("softmax", 6, "passed"), answer("relu", 4, "passed")
CLASS = [
    (student("ace", "Ace", "001", late=False), graded(SOFTMAX, RELU)),
    (
        student("王 #1%", "王小明", "2", late=True),
        graded(
            answer("softmax", 1.5, "wrong", "軸錯了", "wrong_axis"), answer("relu", 0, behaviour="x"), "zh-TW"
        ),
    ),
    (
        student("formula", "=1+1;@SUM(A1)", "3"),
        graded(answer("softmax", 0, "wrong", "Each row is one image.", "wrong_axis"), RELU),
    ),
    (
        student("markup", MARKUP, "4"),
        graded(answer("softmax", 3, behaviour="x"), answer("relu", 0, behaviour="x")),
    ),
    (
        student("blank", "Blank", "5"),
        graded(answer("softmax", 0, "unattempted"), answer("relu", 0, "unattempted")),
    ),
    (
        student("pdf", "Pdf", "6"),
        Result("rejected", "zh-TW", 10, message=f"{MARKUP}.pdf is a PDF.\n是 PDF。"),
    ),
    (student("unlucky", "Unlucky", "7"), Result("grader_fault", "en", 10, traceback="SECRET TRACE")),
]


def published_class(out):
    published(out, OUTLINE, CLASS, [(f"class/{MARKUP}", "a link")])
    return out
