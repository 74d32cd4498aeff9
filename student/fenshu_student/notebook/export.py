"""Packs the saved notebook into the upload, rehearses it, and says what the grader will find in it."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle

from fenshu_student.cases.finding import Finding
from fenshu_student.language import in_backticks
from fenshu_student.notebook import views
from fenshu_student.notebook.handout import Handout, notebook_stamp
from fenshu_student.notebook.history import History
from fenshu_student.notebook.open_notebook import SaveWatcher, notebook_being_run
from fenshu_student.notebook.own_files import OwnFiles, own_files
from fenshu_student.notebook.phrases import say
from fenshu_student.notebook.public import PublicChecks
from fenshu_student.notebook.rehearsal import Rehearsed, rehearse
from fenshu_student.notebook.saved import SavedNotebook
from fenshu_student.questions.written import WrittenChecks
from fenshu_student.replay.workers import CannotStart
from fenshu_student.source.program import Program
from fenshu_student.source.restoring import restored
from fenshu_student.source.writing import writing_for
from fenshu_student.time_limit import IN_BROWSER

_MAX_QUOTED_CHARACTERS = 100


class Export:
    def __init__(
        self, assignment: str, language: str, handout: Handout, history: History, public: PublicChecks
    ) -> None:
        self._assignment, self._language = assignment, language
        self._handout, self._history, self._public = handout, history, public
        self._target = handout.folder / f"{assignment}-submission.zip"
        self._written = [name for name, checks in handout.checks.items() if isinstance(checks, WrittenChecks)]

    def run(self, namespace: dict[str, Any]) -> views.View:
        try:
            # If this export fails, the student must not find an older zip and upload that.
            self._target.unlink(missing_ok=True)
        except OSError:
            return self._no_zip("old_zip_stays")
        shell: Any = get_ipython()
        if not (IN_BROWSER or _has_screen(shell)):
            ran = shell.history_manager.input_hist_raw if shell else []
            notebook = notebook_being_run(self._handout.folder, ran)
            return self._export(notebook, namespace) if notebook else self._no_zip("not_the_saved_cells")
        watcher = SaveWatcher(self._handout.folder, self._assignment, self._history.ran)
        status = DisplayHandle()
        try:
            status.display(views.SaveRequest(watcher.token, watcher.seconds, self._language))
            notebook = watcher.wait()
            if notebook is None:
                return self._no_zip("no_save")
            status.update(views.note(say(self._language, "packing", file=notebook.path.name)))
            return self._export(notebook, namespace)
        except KeyboardInterrupt:
            self._target.unlink(missing_ok=True)
            return self._no_zip("export_stopped")
        finally:
            status.update({"text/plain": ""}, raw=True)

    def _no_zip(self, reason: str) -> views.View:
        why = say(self._language, reason, file=self._target.name, folder=self._handout.folder.name)
        return views.failure(say(self._language, "not_exported"), why)

    def _export(self, notebook: SavedNotebook, namespace: dict[str, Any]) -> views.View:
        handout, language = self._handout, self._language
        # The checks come first, because the files that they read must be packed too.
        in_kernel = {
            name: self._public.run(name, namespace) for name in handout.questions if name not in self._written
        }
        files = self._pack(notebook)
        program = notebook.program(handout.lesson, files.packed)
        packed = say(language, "packed", files=in_backticks([notebook.path.name, *files.packed], language))
        if IN_BROWSER:
            return self._unrehearsed(notebook, program, in_kernel, files, packed)
        try:
            rehearsed = rehearse(program, handout, language)
        except (CannotStart, OSError) as error:
            why = str(error).strip().rpartition("\n")[2]
            exported = say(language, "exported", file=self._target.name)
            not_rehearsed = say(language, "not_rehearsed", why=why)
            return views.note(exported, packed, *_left_out(files, language), not_rehearsed)
        findings = {name: outcome.finding for name, outcome in rehearsed.items()}
        answers = {name: outcome.reading for name, outcome in rehearsed.items()}
        warnings = _warnings(in_kernel, rehearsed, language) + _left_out(files, language)
        warnings += self._public.warnings()
        receipt = views.Receipt(
            self._target.name, packed, warnings, findings, answers | self._quotations(program)
        )
        return views.exported(receipt, list(handout.checks.values()), language)

    def _unrehearsed(
        self,
        notebook: SavedNotebook,
        program: Program,
        in_kernel: dict[str, Finding],
        files: OwnFiles,
        packed: str,
    ) -> views.View:
        """A browser cannot start a second Python, so the receipt gives this kernel's checks, and says so."""
        language = self._language
        findings = in_kernel | {name: self._public.run(name, {}) for name in self._written}
        unsure = [name for name, finding in findings.items() if finding.mistake == views.NOT_JUDGED]
        judged = {
            name: Rehearsed(finding, "", []) for name, finding in findings.items() if name not in unsure
        }
        warnings = _warnings({}, judged, language) + _left_out(files, language)
        if unsure:
            warnings.append(say(language, "not_judged_here", names=in_backticks(unsure, language)))
        if not _ran_in_order(notebook.code, self._history.ran, self._handout.lesson.demonstrations):
            warnings.append(say(language, "not_run_in_order"))
        receipt = views.Receipt(
            self._target.name,
            packed,
            warnings,
            findings,
            self._quotations(program),
            "not_rehearsed_in_browser",
        )
        return views.exported(receipt, list(self._handout.checks.values()), language)

    def _pack(self, notebook: SavedNotebook) -> OwnFiles:
        handout, main = self._handout, f"{self._assignment}.ipynb"
        own_code = "\n".join(code for code in notebook.code if code not in handout.lesson.demonstrations)
        excluded = {self._target, handout.folder / main, notebook.path}
        files = own_files(handout, own_code, self._history.files_read, excluded)
        scripts = [name for name in files.packed if name.endswith((".py", ".ipynb"))]
        stamp = notebook_stamp(self._assignment, self._language) | {"packed": scripts[:100]}
        _write_zip(self._target, {main: _without_outputs(notebook.document, stamp), **files.packed})
        return files

    def _quotations(self, program: Program) -> dict[str, str]:
        """Quotes the beginning of every written answer that has text."""
        quotations = {}
        for name in self._written:
            if text := " ".join(writing_for(name, restored(program)).text.split()):
                start = views.shortened(text, _MAX_QUOTED_CHARACTERS)
                quotations[name] = say(self._language, "quoted", text=start)
        return quotations


def export_on_colab(assignment: str, language: str, handout: Handout, history: History) -> views.View:
    """Colab keeps the notebook out of the kernel's reach, so this packs only the files beside it."""
    target = handout.folder / f"{assignment}-files.zip"
    # The first cell names the handout's zip in order to unpack it, and it holds no work.
    excluded = {target, handout.folder / f"{assignment}-{handout.language}.zip"}
    files = own_files(handout, "\n".join(history.ran), history.files_read, excluded)
    _write_zip(target, files.packed)
    packed = say(language, "packed", files=in_backticks(files.packed, language))
    return views.note(say(language, "colab_modules", file=target.name), packed, *_left_out(files, language))


def _has_screen(shell: Any) -> bool:
    """An editor lets a cell ask for input. Tools such as nbconvert, which nobody watches, do not."""
    request = shell.get_parent() if hasattr(shell, "get_parent") else {}
    return bool(request.get("content", {}).get("allow_stdin"))


def _ran_in_order(code: list[str], ran: list[str], demonstrations: frozenset[str]) -> bool:
    """Says whether the kernel has run just the saved cells, from top to bottom, as the grader will."""

    def graded(cells: list[str]) -> list[str]:
        return [cell for cell in map(str.strip, cells) if cell and cell not in demonstrations]

    return graded(code) == graded(ran)


def _warnings(
    in_kernel: Mapping[str, Finding], in_export: Mapping[str, Rehearsed], language: str
) -> list[str]:
    questions: dict[str, list[str]] = {"differs": [], "fails_anyway": [], "still_blank": []}
    for name, (finding, _, passes) in in_export.items():
        if name in in_kernel and in_kernel[name].outcome == "passed":
            # A short answer's finding quotes it, so two that pass may still differ.
            if in_kernel[name] not in passes:
                questions["differs"].append(name)
        elif finding.outcome == "unattempted":
            questions["still_blank"].append(name)
        elif finding.outcome != "passed":
            questions["fails_anyway"].append(name)
    return [
        say(language, key, names=in_backticks(names, language)) for key, names in questions.items() if names
    ]


def _left_out(files: OwnFiles, language: str) -> list[str]:
    """Gives the warning about files that were too large to pack, if there are any."""
    if not files.too_large:
        return []
    return [say(language, "too_large", files=in_backticks(files.too_large[:10], language))]


def _write_zip(target: Path, files: dict[str, bytes]) -> None:
    # JupyterLite's drive tells text from other bytes by a file's last suffix.
    draft = target.with_suffix(".part.zip" if IN_BROWSER else ".part")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    draft.replace(target)


def _without_outputs(document: dict[str, Any], stamp: dict[str, Any]) -> bytes:
    """Drops the outputs and the widgets' state, which grading never reads."""
    cells = [
        cell | {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else cell
        for cell in document["cells"]
    ]
    metadata = document.get("metadata", {}) | {"fenshu": stamp}
    metadata.pop("widgets", None)
    return json.dumps(document | {"cells": cells, "metadata": metadata}, indent=1).encode()
