"""Packs the upload, tries it out, and says what the grader will find in it."""

import json
import zipfile
from pathlib import Path
from typing import Any

from fenshu_student.language import in_backticks
from fenshu_student.notebook import views
from fenshu_student.notebook.handout import Handout, notebook_stamp
from fenshu_student.notebook.history import History
from fenshu_student.notebook.last_run import Notebook, code_cells, last_run, text_cells
from fenshu_student.notebook.own_files import own_files
from fenshu_student.notebook.phrases import say
from fenshu_student.notebook.public import PublicChecks
from fenshu_student.notebook.rehearsal import rehearse
from fenshu_student.replay.workers import CannotStart
from fenshu_student.source.program import Program, module_names


def export(
    assignment: str,
    language: str,
    handout: Handout,
    history: History,
    public: PublicChecks,
    namespace: dict[str, Any],
) -> views.View:
    here = {name: public.run(name, namespace) for name in handout.questions}
    path, notebook, edited = last_run(handout.folder, history.ran, handout.questions)
    cells, target = code_cells(notebook), handout.folder / f"{assignment}-submission.zip"
    main = f"{assignment}.ipynb"
    own_code = "\n".join(
        cell.source for cell in cells if cell.source.strip() not in handout.lesson.demonstrations
    )
    files, too_large = own_files(
        handout, own_code, history.files_read, [target, handout.folder / main, path or target]
    )
    stamp = notebook_stamp(assignment, language) | {
        "packed": [name for name in files if name.endswith((".py", ".ipynb"))][:100]
    }
    _write(target, {main: _cleaned(notebook, stamp), **files})
    program = Program(
        tuple(cells), handout.lesson, files, "", module_names(files, ""), prose=tuple(text_cells(notebook))
    )
    try:
        rehearsed = rehearse(program, handout, language)
    except (CannotStart, OSError) as error:
        why = str(error).strip().rpartition("\n")[2]
        return views.note(
            *(
                say(language, key, file=target.name, why=why)
                for key in ("exported", "not_rehearsed", "left_out")
            )
        )
    findings = {name: outcome.finding for name, outcome in rehearsed.items()}
    was_run = [name for name in findings if here[name].outcome == "passed"]
    troubles = {
        "edited": edited,
        # A short answer's finding quotes it, so two that pass may still differ.
        "differs": [name for name in was_run if here[name] not in rehearsed[name].passes],
        "fails_anyway": [
            name
            for name, each in findings.items()
            if name not in was_run and each.outcome not in ("passed", "unattempted")
        ],
        "still_blank": [
            name for name, each in findings.items() if name not in was_run and each.outcome == "unattempted"
        ],
    }
    warnings = [
        say(language, key, names=in_backticks(names, language)) for key, names in troubles.items() if names
    ]
    warnings += (
        [say(language, "too_large", files=in_backticks(too_large[:10], language))] if too_large else []
    )
    notes = [say(language, "packed", files=in_backticks([path.name if path else main, *files], language))]
    notes += [say(language, key) for key in ["no_notebook"] * (path is None) + ["left_out"]]
    receipt = views.Receipt(
        target.name, notes, warnings, findings, {name: outcome.reading for name, outcome in rehearsed.items()}
    )
    return views.exported(receipt, list(handout.checks.values()), language)


def _write(target: Path, files: dict[str, bytes]) -> None:
    draft = target.with_suffix(".part")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    draft.replace(target)


def _cleaned(notebook: Notebook, stamp: dict[str, Any]) -> bytes:
    """Drops the outputs, which grading never reads."""
    cells = []
    for number, cell in enumerate(notebook["cells"]):
        empty: Notebook = {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
        attached = {"attachments": cell["attachments"]} if cell.get("attachments") else {}
        cells.append(
            {"cell_type": cell["cell_type"], "id": f"cell-{number}", "metadata": {}, "source": cell["source"]}
            | empty
            | attached
        )
    metadata = notebook.get("metadata", {}) | {"fenshu": stamp}
    metadata.pop("widgets", None)
    return json.dumps(
        {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1
    ).encode()
