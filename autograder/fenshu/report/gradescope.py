"""A Result in the format of Gradescope's results.json."""

from html import escape
from typing import Any

from fenshu.grading.late import late_notice
from fenshu.grading.result import QuestionResult, Result
from fenshu.grading.scale import Scale
from fenshu_student.language import Phrasebook

_say = Phrasebook(
    summary=(
        "Your upload was graded. {passed} of {count} public checks pass.\n"
        "The hidden cases and your score are shown when grades are published."
    ),
    public="{id}: public check",
    rejected="The upload could not be graded",
    grader_fault="The grader failed",
    pending="A person has yet to mark this",
    written_by_hand="{id}: marked by the course staff",
)


def results_json(result: Result) -> dict[str, Any]:
    """All text is plain or escaped, so nothing that a submission wrote can become markup."""
    common = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    common |= {"stdout_visibility": "hidden"}
    tests = [_public(question, result.language) for question in result.questions]
    tests += [
        _for_a_person(question, result.language)
        if question.written and not question.score
        else _final(question)
        for question in result.questions
    ]
    if result.automatic_total is not None:
        passed = sum(question.public.outcome == "passed" for question in result.questions)
        summary = _say(result.language, "summary", passed=passed, count=len(result.questions))
        score = result.automatic_total if result.total is None else result.total
        return {"score": score, "output": f"{summary}\n{result.message}".strip(), **common, "tests": tests}
    notice = {"status": "failed", "output": result.message, "visibility": "visible"}
    if result.status == "rejected":
        test = {"name": _say(result.language, "rejected"), "score": 0, "max_score": result.points, **notice}
        return {"score": 0, "output": result.message, **common, "tests": [test]}
    # A result without a total is for the results folder only, and never goes to Gradescope.
    if result.traceback:
        hidden = {"status": "failed", "output": result.traceback, "visibility": "hidden"}
        tests.append({"name": "Traceback, for staff", **hidden})
    first = {"name": _say(result.language, result.status), **notice}
    return {"output": result.message, **common, "tests": [first, *tests]}


def with_scale(results: dict[str, Any], result: Result, scale: Scale) -> dict[str, Any]:
    if "score" not in results or not result.questions:
        return results
    output = "\n".join([results["output"], *scale.notices(result.language)])
    return results | {"score": scale.total(results["score"]), "output": output}


def with_late_cost(results: dict[str, Any], result: Result, days: int, cost: float) -> dict[str, Any]:
    """The notice names the full cost, since what is left of it would give the hidden score away."""
    if not cost or "score" not in results or not result.questions:
        return results
    score = max(0.0, round(results["score"] - cost, 2))
    return results | {
        "score": score,
        "output": f"{results['output']}\n{late_notice(result.language, days, cost)}",
    }


def staff_text(result: Result) -> str:
    """Explains a result without a total: the marks that stand, and what keeps the rest from being marked."""
    lines = []
    for question in result.questions:
        if question.score is None:
            lines.append(f"{question.id}: {question.finding.text()}")
        else:
            lines.append(f"{question.id}: {question.score:g} of {question.points:g}")
    return "\n".join([result.message, *lines, result.traceback])


def marking_guide(result: Result, scale: Scale) -> str:
    """Gives the written questions' notes and rubrics, in points of the scaled total. Only staff may see it."""
    lines = []
    for question in result.questions:
        if question.written:
            lines.append(f"{question.id}: {scale.total(question.points):g} points to mark by hand")
            lines += (
                f"  {scale.total(criterion.points):g}: {criterion.text}"
                for criterion in question.written.rubric
            )
            lines += (f"  {line}" for line in question.written.notes.splitlines())
    return "\n".join(lines)


def final_text(question: QuestionResult) -> str:
    lines = [question.finding.text()]
    if question.groups:
        lines.append("")
    for group in question.groups:
        points = f" ({group.points:g})" if group.points else ""
        lines.append(f"{'✓' if group.passed else '✗'} {group.title}{points}")
    return "\n".join(lines)


def _public(question: QuestionResult, language: str) -> dict[str, Any]:
    return {
        "name": _say(language, "public", id=question.id),
        "status": "passed" if question.public.outcome == "passed" else "failed",
        "output": question.public.text(),
        "visibility": "visible",
    }


def _for_a_person(question: QuestionResult, language: str) -> dict[str, Any]:
    """Shows the answer to its marker, who gives the points with a rubric of Gradescope's own.

    A hidden test could hide the total for good. So the student sees this one too, and it holds no rubric.
    """
    assert question.written
    parts = [
        f"<pre>{escape(question.written.text or question.finding.text())}</pre>",
        *(f'<img src="{escape(picture)}">' for picture in question.written.pictures),
    ]
    name = _say(language, "written_by_hand", id=question.id)
    return {"name": name, "output": "".join(parts), "output_format": "html", "visibility": "after_published"}


def _final(question: QuestionResult) -> dict[str, Any]:
    return {
        "name": question.id,
        **({} if question.score is None else {"score": question.score}),
        "max_score": question.points,
        "status": "passed" if question.finding.outcome == "passed" else "failed",
        "output": final_text(question),
        "visibility": "after_published",
    }
