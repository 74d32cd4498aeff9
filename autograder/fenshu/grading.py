"""The grading path: upload -> intake -> sandbox -> judge -> Result."""

import traceback
from collections.abc import Iterable

from fenshu.intake.files import File
from fenshu.intake.refusal import Rejected
from fenshu.intake.upload import read_upload
from fenshu.judge.bundle import Bundle
from fenshu.judge.marking import Marker
from fenshu.judge.phrases import say
from fenshu.judge.result import Result
from fenshu.sandbox.sandbox import Sandbox
from fenshu_student.checks import ShortAnswerChecks


def grade_upload(files: Iterable[File], bundle: Bundle, sandbox: Sandbox) -> Result:
    """Every upload gets a result. Gradescope, `otter run` and `fenshu grade` all come through here."""
    try:
        program = read_upload(files, bundle.handout)
        language = program.language if program.language in bundle.languages else bundle.languages[0]
        short_answers = [checks for checks in bundle.checks if isinstance(checks, ShortAnswerChecks)]
        with Marker(sandbox, program, language, lambda: bundle.reference) as marker:
            marked = {result.id: result for result in marker.mark(bundle.exams, short_answers)}
        return Result("graded", language, bundle.points, tuple(marked[each.id] for each in bundle.questions))
    except Rejected as refusal:
        # An upload that cannot be read does not tell its language.
        message = "\n".join(dict.fromkeys(refusal.message(language) for language in bundle.languages))
        return Result("rejected", bundle.languages[0], bundle.points, message=message)
    except Exception:
        return fault(bundle, traceback.format_exc())


def fault(bundle: Bundle, traceback_text: str) -> Result:
    message = "\n".join(dict.fromkeys(say(language, "fault") for language in bundle.languages))
    return Result(
        "grader_fault", bundle.languages[0], bundle.points, message=message, traceback=traceback_text
    )
