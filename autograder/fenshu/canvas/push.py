"""`fenshu canvas push`: shows what would change in Canvas, asks, and sends it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from fenshu.batch.out_folder import OutFolder
from fenshu.canvas.address import Address
from fenshu.canvas.api import Canvas, Refused
from fenshu.canvas.plan import Change, Held, Planner, is_same_mark
from fenshu.canvas.records import Recipient
from fenshu.errors import UserError
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import number
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import Staff, now, staff_lock
from fenshu.gradebook.staff_files import Names
from fenshu.gradebook.store import existing_ledger, load_result
from fenshu.lms.canvas_link import load_link
from fenshu.report.feedback_page import Feedback
from fenshu_student.values.strings import printable


def push_class(out: Path, given: str, token: str, overwrite: Sequence[str], ask: bool) -> int:
    """Returns the exit code: 1 if a change that was shown could not be made."""
    address, out_paths = Address.parse(given), ResultPaths(out)
    # The claim keeps out a regrade and a second push.
    with OutFolder.claimed(out_paths):
        _check_link(out_paths, address)
        with staff_lock(out_paths):
            ledger = existing_ledger(out_paths)
            grades = Staff(out_paths, ledger).grades()
        try:
            overwritten = set(map(Names("submission", [grade.key for grade in grades]).find, overwrite))
        except ValueError as error:
            raise UserError(f"Nothing was sent: {error}") from None

        def page_of(grade: Grade) -> bytes:
            return Feedback(grade, load_result(out_paths, grade.scores), ledger.outline).html()

        canvas = Canvas(address, token)
        recipients = canvas.recipients("submission_comments")
        planner = Planner(
            canvas.assignment, recipients, canvas.deducts_for_lateness(), grades, overwritten, now()
        )
        click.echo(f"{printable(canvas.assignment.name)}, at {canvas.address}")
        if planner.maximum != ledger.outline.points:
            click.echo(
                f"Totals are scaled from {number(ledger.outline.points)} to {number(planner.maximum)}."
            )
        changes = _preview(planner, grades, page_of)
        if not changes:
            return 0
        if canvas.assignment.post_manually:
            click.echo(
                "Students see their marks and feedback only where you post, or have posted, the grades in Canvas."
            )
        else:
            click.echo("Students see their marks and feedback at once. Feedback shows failing hidden cases.")
        if ask:
            click.confirm("Send them?", abort=True)
        return _send_all(canvas, planner, changes, page_of)


def _check_link(out_paths: ResultPaths, address: Address) -> None:
    link = load_link(out_paths)
    if link is None:
        raise UserError(
            f"{out_paths.out} is not tied to a Canvas assignment. Run `fenshu canvas pull`, and grade that folder into it."
        )
    if link.address != str(address):
        raise UserError(
            f"Nothing was sent: {out_paths.out} holds the marks of another assignment, {printable(link.address)}."
        )


def _preview(
    planner: Planner, grades: Sequence[Grade], page_of: Callable[[Grade], bytes]
) -> list[tuple[Grade, Change]]:
    changes, held = [], defaultdict(list)
    for grade in grades:
        try:
            if change := planner.change(grade, page_of(grade), planner.recipient(grade)):
                changes.append((grade, change))
        except Held as reason:
            held[str(reason)].append(grade.key)
    width = max((len(grade.key) for grade, _ in changes), default=0)
    for grade, change in changes:
        line = f"  {grade.key:{width}}  {number(change.before) or 'none':>6} -> {number(change.mark)}"
        if change.without_feedback:
            line += ", with feedback"
        if change.loses_for_lateness:
            line += ", before Canvas's late policy"
        click.echo(line)
    _list_reasons("Held back", held)
    held_count = sum(map(len, held.values()))
    unchanged = len(grades) - len(changes) - held_count
    click.echo(f"To send: {len(changes)}. Already in Canvas: {unchanged}. Held back: {held_count}.")
    return changes


def _send_all(
    canvas: Canvas,
    planner: Planner,
    changes: Sequence[tuple[Grade, Change]],
    page_of: Callable[[Grade], bytes],
) -> int:
    sent, failed = 0, defaultdict(list)
    try:
        with tqdm(changes, "Sending", leave=False, disable=None) as bar:
            for grade, change in bar:
                try:
                    _send(canvas, planner, grade, change, page_of(grade))
                    sent += 1
                except (Held, Refused) as reason:
                    failed[str(reason)].append(grade.key)
    finally:
        _list_reasons("Not sent", failed)
        click.echo(f"Sent {sent} of {len(changes)}.")
    return 1 if failed else 0


def _send(canvas: Canvas, planner: Planner, grade: Grade, change: Change, page: bytes) -> None:
    updates: dict[int, dict[str, Any]] = {}
    for user in change.without_feedback:
        file = canvas.upload_page(user, f"feedback-{user}-{change.digest}.html", page)
        updates[user] = {"comment": {"text_comment": change.receipt, "file_ids": [file]}}
    # Someone may have marked in Canvas since the preview, so look again at the last moment.
    members = [canvas.submission(member.user_id) for member in planner.recipient(grade).members]
    if planner.change(grade, page, Recipient(members)) != change:
        raise Held("They changed in Canvas meanwhile. Push again.")
    # The mark goes in one request with its receipt, and Canvas gives it to the rest of a group.
    first = (change.without_feedback or change.users)[0]
    # Without the preference, a letter scheme that has a grade named "4" would take 4 points for that grade.
    marked = canvas.update(
        first,
        submission={"posted_grade": number(change.mark)},
        prefer_points_over_scheme=True,
        **updates.pop(first, {}),
    )
    if not is_same_mark(marked.entered_score, change.mark):
        raise UserError(
            f"Canvas recorded {number(marked.entered_score) or 'no mark'} for {grade.key}, not {number(change.mark)}. "
            "Correct that there, and check the assignment's grading scheme."
        )
    for user, fields in updates.items():
        canvas.update(user, **fields)


def _list_reasons(heading: str, keys_by_reason: Mapping[str, Sequence[str]]) -> None:
    for reason, keys in keys_by_reason.items():
        click.secho(f"{heading}: {', '.join(keys)}. {reason}", fg="yellow")
