"""The review's pages, and the requests that change the gradebook."""

import io
import mimetypes
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

import flask
import msgspec
from flask import abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply
from werkzeug.exceptions import HTTPException

from fenshu.batch.amend import write_files
from fenshu.batch.publish import publish_for_lms
from fenshu.errors import UserError
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.history import events
from fenshu.gradebook.records import EXTRA, TOTAL, number
from fenshu.gradebook.staff import staff_lock
from fenshu.gradebook.staff_files import StaffEntry, read_score
from fenshu.gradebook.store import load_result
from fenshu.gradebook.tables import plain
from fenshu.gradebook.uploads import kept_files
from fenshu.in_use import InUse
from fenshu.intake.refusal import Rejected
from fenshu.report import pages
from fenshu.report.feedback_page import ShownAnswer, answers_of
from fenshu.report.in_english import InEnglish
from fenshu.review import similar, visitor
from fenshu.review.claims import Claim, Claims
from fenshu.review.live_gradebook import (
    Conflict,
    GradebookView,
    LiveGradebook,
    alias,
    hidden_name,
    mark_version,
)
from fenshu.review.serving import PAGE_SIZE, served_gradebook, templates
from fenshu.zips import add_file
from fenshu_student.values.strings import printable

_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
routes = flask.Blueprint("review", __name__, static_folder="static")


class _Saved(msgspec.Struct):
    score: str
    comment: str
    version: str
    answer: str
    criteria: tuple[int, ...] | None = None


class _Commented(msgspec.Struct):
    """A new comment names its line, and a changed one its id."""

    text: str
    code: str = ""
    position: int = 0
    id: str = ""
    seen: str = ""


def make_app(gradebook: LiveGradebook, token: str) -> flask.Flask:
    """The token is in every path. A cookie would go to all the other ports of this machine too."""
    # Windows' registry may call scripts plain text, and a browser would then refuse to run ours.
    mimetypes.add_type("text/javascript", ".js")
    app = flask.Flask(__name__, static_folder=None)
    app.config.update(
        GRADEBOOK=gradebook, TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=1 << 20
    )
    app.register_blueprint(routes, url_prefix=f"/{token}")
    app.register_blueprint(similar.routes, url_prefix=f"/{token}")

    @app.before_request
    def check_token() -> None:
        if not secrets.compare_digest(request.path.split("/")[1].encode(errors="replace"), token.encode()):
            abort(403, "Open the address that `fenshu review` printed. It is a new one at each start.")

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Reply:
        """The page has no links, since any would hold the token."""
        if request.is_json:
            return {"problem": f"Not saved. {error.description}"}, error.code or 500
        return pages.render("refusal.html.j2", templates, error=error), error.code or 500

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return visitor.remember_browser(response)

    return app


@routes.errorhandler(UserError)
@routes.errorhandler(OSError)
def explain(error: Exception) -> Reply:
    if request.is_json:
        return {"problem": str(error), "version": error.version if isinstance(error, Conflict) else None}, 409
    return _page("problem", problem=str(error)), 409


@routes.errorhandler(InUse)
def explain_unsaved(error: InUse) -> Reply:
    return explain(UserError(f"Not saved: {error}"))


@routes.url_defaults
def keep_names_hidden(endpoint: str, values: dict[str, Any]) -> None:
    if request.args.get("hide") and not endpoint.endswith("static"):
        values.setdefault("hide", 1)


@routes.get("/")
def everyone() -> Reply:
    words, start = plain(request.args.get("find", "")).split(), max(0, request.args.get("start", 0, int))
    with served_gradebook().opened() as view:
        grades = [grade for grade in view.grades.values() if _is_found(grade, words)]
        if request.args.get("needing"):
            grades = [grade for grade in grades if grade.key in view.concerns]
        if request.args.get("hide"):
            grades.sort(key=lambda grade: alias(grade.key))
        return _page(
            "everyone",
            view=view,
            found=len(grades),
            grades=grades[start : start + PAGE_SIZE],
            start=start,
            size=PAGE_SIZE,
            ungraded=sum(not upload.scores for record in view.ledger.records for upload in record.uploads),
        )


@routes.get("/student/<name>")
def student(name: str) -> Reply:
    with _student(name) as (view, grade):
        result = load_result(served_gradebook().out_paths, grade.scores)
        history = list(events(served_gradebook().out_paths, grade.key))
        answers = answers_of(grade, result, view.outline)
        english = {id: InEnglish(result.language, listed) for id, listed in view.outline.questions.items()}
        return _page(
            "student",
            view=view,
            grade=grade,
            result=result,
            answers=answers,
            history=history,
            english=english,
        )


@routes.get("/question/<question>")
def next_answer(question: str) -> Reply:
    """Claims the next answer that waits for a mark and is with no other marker. It starts again after the last."""
    with served_gradebook().opened() as view:
        waiting = [name for name, waits in view.queue(question).items() if waits]
        waiting.sort(key=lambda name: name <= request.args.get("after", ""))
        claims, holders = _claims(question), {}
        for name in waiting:
            holders[name] = claims.take(name, _claim(page=""))
            if holders[name] is None:
                return redirect(url_for(".answer", question=question, name=name))
        if holders:
            return _page("taken", view=view, question=question, holders=holders)
    return redirect(url_for(".everyone"))


@routes.get("/question/<question>/<name>")
def answer(question: str, name: str) -> Reply:
    with _student(name) as (view, grade):
        queue = view.queue(question)
        if name not in queue:
            return redirect(url_for(".next_answer", question=question))
        claim = _claim(page=secrets.token_hex(6))
        given = (other.staff[question].comment for other in view.grades.values() if question in other.staff)
        return _page(
            "question",
            view=view,
            grade=grade,
            answer=_shown(view, grade, question),
            claim=claim,
            holder=_claims(question).take(name, claim),
            names=list(queue),
            waiting=sum(queue.values()),
            comments=list(dict.fromkeys(filter(None, given)))[:50],
        )


@routes.post("/question/<question>/<name>/claim/<page>")
def renew(question: str, name: str, page: str) -> Reply:
    with staff_lock(served_gradebook().out_paths):
        return {"holder": _claims(question).take(name, _claim(page))}


@routes.post("/question/<question>/<name>/release/<page>")
def release(question: str, name: str, page: str) -> Reply:
    with staff_lock(served_gradebook().out_paths):
        _claims(question).release(name, page)
    return {}


@routes.post("/marker")
def give_name() -> Reply:
    back = request.form.get("back", "")
    is_ours = back.startswith(request.path.removesuffix("marker")) and back.isprintable()
    response = flask.make_response(redirect(back if is_ours else url_for(".everyone"), 303))
    visitor.remember_name(response, request.form.get("marker", ""))
    return response


@routes.post("/student/<name>/comment/<question>")
def comment(name: str, question: str) -> Reply:
    try:
        sent = msgspec.json.decode(request.data, type=_Commented)
    except (ValueError, msgspec.DecodeError) as error:
        raise UserError(f"Not saved: {error}") from None
    with _student(name) as (view, grade):
        text, shown = _as_text(sent.text), _shown(view, grade, question)
        if sent.id:
            view.change_comment(grade, sent.id, sent.seen, text, visitor.marker())
        else:
            view.add_comment(grade, shown, sent.code, sent.position, text, visitor.marker())
        (grade,) = view.staff.grades(grade.record)
        return {"html": _page("code", grade=grade, answer=_shown(view, grade, question)).decode()}


@routes.post("/student/<name>/mark/<question>")
def save(name: str, question: str) -> Reply:
    with _student(name) as (view, grade):
        if question not in (*view.outline.questions, TOTAL, EXTRA):
            raise UserError("The assignment no longer has this question.")
        try:
            saved = msgspec.json.decode(request.data, type=_Saved)
            score = read_score(saved.score, view.outline.points_of(question))
        except (ValueError, msgspec.DecodeError) as error:
            raise UserError(f"Not saved: {error}") from None
        if saved.answer != view.answer_version(grade, question):
            raise UserError(
                "The answer or its marking has changed since this page showed it. Reload the page."
            )
        entry = StaffEntry(score, _as_text(saved.comment))
        grade = view.mark(grade, question, entry, saved.criteria, saved.version, visitor.marker())
        return {
            "version": mark_version(grade, question),
            "marker": grade.staff[question].marker if question in grade.staff else "",
            "total": number(grade.total),
            "score": number(grade.marks[question].score) if question in grade.marks else "",
            "behind": _update_lms_files(view),
        }


@routes.post("/student/<name>/choose")
def choose(name: str) -> Reply:
    with _student(name) as (view, grade):
        view.staff.choose(grade.record, request.form.get("upload", type=int), visitor.marker())
        _update_lms_files(view)
    return redirect(url_for(".student", name=name), 303)


@routes.get("/student/<name>/upload/<int:upload>")
def download(name: str, upload: int) -> Reply:
    with _student(name) as (_, grade):
        files = {kept.number: kept.files for kept in grade.record.uploads}.get(upload) or abort(404)
    data = io.BytesIO()
    try:
        with ZipFile(data, "w") as archive:
            for file in kept_files(served_gradebook().out_paths, files):
                add_file(archive, printable(file.name), file.data)
    except Rejected as refusal:
        raise UserError(f"No copy was kept. {refusal.message('en')}") from None
    data.seek(0)
    return flask.send_file(data, as_attachment=True, download_name=f"{name}-{upload}.zip")


@routes.post("/lost")
def settle_lost() -> Reply:
    with served_gradebook().opened() as view:
        view.staff.settle_lost(put_back="put_back" in request.form, marker=visitor.marker())
        _update_lms_files(view)
    return redirect(url_for(".everyone"), 303)


@routes.post("/update")
def update() -> Reply:
    write_files(served_gradebook().out_paths.out)
    return redirect(url_for(".everyone"), 303)


def _update_lms_files(view: GradebookView) -> str:
    """Returns why they are still behind, if they are. The mark is saved either way."""
    try:
        publish_for_lms(served_gradebook().out_paths, view.staff.grades(), view.outline)
    except (UserError, OSError) as error:
        return f"Saved, but the CSV for Canvas or Moodle does not have it yet. {error}"
    return ""


@contextmanager
def _student(name: str) -> Iterator[tuple[GradebookView, Grade]]:
    with served_gradebook().opened() as view:
        if name not in view.grades:
            raise UserError("This student is not in the gradebook.")
        yield view, view.grades[name]


def _shown(view: GradebookView, grade: Grade, question: str) -> ShownAnswer:
    for shown in answers_of(grade, load_result(served_gradebook().out_paths, grade.scores), view.outline):
        if shown.question.id == question:
            return shown
    raise UserError("The assignment no longer has this question.")


def _claims(question: str) -> Claims:
    return Claims(served_gradebook().out_paths, question, time.time())


def _claim(page: str) -> Claim:
    return Claim(visitor.browser(), visitor.marker(), page, time.time())


def _as_text(comment: str) -> str:
    return "\n".join(map(printable, comment.strip().splitlines())).strip()


def _is_found(grade: Grade, words: list[str]) -> bool:
    fields = (field for student in grade.record.students for field in student)
    text = plain(" ".join([grade.key, alias(grade.key), *fields])) if words else ""
    return all(word in text for word in words)


def _page(name: str, **values: Any) -> bytes:
    is_hidden = bool(request.args.get("hide"))
    return pages.render(
        f"{name}.html.j2",
        templates,
        url=url_for,
        request=request,
        is_hidden=is_hidden,
        who=lambda grade: hidden_name(grade.key) if is_hidden else grade.record.label,
        alias=alias,
        mark_version=mark_version,
        are_files_behind="view" in values and served_gradebook().are_files_behind(values["view"]),
        **values,
    )
