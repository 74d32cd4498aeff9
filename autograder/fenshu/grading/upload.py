"""The grading path: upload -> program -> workers -> marks -> Result."""

import traceback
from collections.abc import Iterable
from dataclasses import replace

from fenshu.grading.bundle import Bundle
from fenshu.grading.doubt import Doubt
from fenshu.grading.marks import mark
from fenshu.grading.phrases import say
from fenshu.grading.result import Result
from fenshu.intake.files import File
from fenshu.intake.language import language_in
from fenshu.intake.refusal import Rejected
from fenshu.intake.upload import read_upload
from fenshu.sandbox.host.sandbox import Sandbox


def grade_upload(files: Iterable[File], bundle: Bundle, sandbox: Sandbox) -> Result:
    """Every upload gets a result. Gradescope, `otter run` and `fenshu grade` all come through here."""
    given: list[File] = []
    try:
        given.extend(files)
        program, if_unanswered, unread_notebook = read_upload(given, bundle.asked)
        language = program.language if program.language in bundle.languages else bundle.languages[0]
        differences = sandbox.python.differences
        doubt = Doubt(differences, bundle.equipment.importable) if differences else None
        with sandbox.workers_for(program) as workers:
            marked = mark(program, bundle.checks, bundle.solution, workers, language, doubt)
        if if_unanswered and all(question.finding.outcome == "unattempted" for question in marked):
            raise if_unanswered
        result = Result.of(marked, language)
        if unread_notebook and not result.message:
            return replace(result, message=unread_notebook.message(language))
        return result
    except Rejected as refusal:
        # An upload that cannot be read may not tell its language.
        message = "\n".join(dict.fromkeys(refusal.message(language) for language in bundle.languages))
        return Result("rejected", language_in(given, bundle.languages), bundle.points, message=message)
    except Exception:
        return fault(bundle, traceback.format_exc())


def fault(bundle: Bundle, traceback_text: str) -> Result:
    message = "\n".join(dict.fromkeys(say(language, "fault") for language in bundle.languages))
    return Result(
        "grader_fault", bundle.languages[0], bundle.points, message=message, traceback=traceback_text
    )
