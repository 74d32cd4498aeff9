"""The review's pages of similar code. They only read."""

from typing import Any

import flask
from flask import abort, request, url_for
from flask.typing import ResponseReturnValue as Reply

from fenshu.errors import UserError
from fenshu.gradebook.records import short_digest
from fenshu.report import pages
from fenshu.review.live_gradebook import alias, hidden_name
from fenshu.review.serving import PAGE_SIZE, served_gradebook, templates
from fenshu.similarity.side_by_side import listings
from fenshu.similarity.store import Comparison, KeptProfiles, Pair, Side, load_comparison

_NOT_COMPARED = "This class has yet to be compared. Run `fenshu grade` again."
routes = flask.Blueprint("similar", __name__)


@routes.errorhandler(UserError)
@routes.errorhandler(OSError)
def explain(error: Exception) -> Reply:
    return _page(problem=str(error)), 409


@routes.get("/similar")
def every_pair() -> Reply:
    _, pairs = _compared()
    start = max(0, request.args.get("start", 0, int))
    return _page(pairs=pairs[start : start + PAGE_SIZE], found=len(pairs), start=start, size=PAGE_SIZE)


@routes.get("/similar/<name>")
def one_pair(name: str) -> Reply:
    comparison, pairs = _compared()
    position = next((at for at, pair in enumerate(pairs) if _address(pair) == name), None)
    if position is None:
        abort(404, "These two are no longer listed.")
    pair, kept = pairs[position], KeptProfiles(served_gradebook().out_paths, comparison.grader)
    left, right = kept.get(pair.submission.profile), kept.get(pair.other.profile)
    if left is None or right is None:
        raise UserError(_NOT_COMPARED)
    questions = []
    for id in pair.questions:
        first, second, common = left[id], right[id], comparison.common[id]
        is_wrong_alike = bool(first.wrong) and first.wrong == second.wrong
        questions.append(
            (id, is_wrong_alike, (listings(first, second, common), listings(second, first, common)))
        )
    return _page(pair=pair, questions=questions, following=pairs[position + 1 : position + 2])


def _compared() -> tuple[Comparison, list[Pair]]:
    comparison = load_comparison(served_gradebook().out_paths)
    if comparison is None:
        raise UserError(_NOT_COMPARED)
    with served_gradebook().opened() as view:
        return comparison, comparison.among({grade.key for grade in view.grades.values()})


def _address(pair: Pair) -> str:
    return short_digest((pair.submission.name, pair.other.name))


def _page(**values: Any) -> bytes:
    is_hidden = bool(request.args.get("hide"))

    def url(endpoint: str, **parts: Any) -> str:
        return url_for(endpoint, hide=1 if is_hidden else None, **parts)

    def who(side: Side) -> str:
        return hidden_name(side.name) if is_hidden else side.label

    shared = {"url": url, "who": who, "alias": alias, "address": _address, "is_hidden": is_hidden}
    return pages.render("similar.html.j2", templates, **shared, **values)
