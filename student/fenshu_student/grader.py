"""The notebook's `grader`: an Otter notebook with findings, a summary and a safer export."""

import sys
from typing import Any

import otter
from IPython.core.getipython import get_ipython
from IPython.display import display

from fenshu_student import views
from fenshu_student.export import export
from fenshu_student.notebook_phrases import say
from fenshu_student.public import checks_in, tests_folder


class Grader(otter.Notebook):
    def __init__(self, assignment: str, language: str = "en") -> None:
        tests = tests_folder()
        super().__init__(tests_dir=str(tests))
        self.assignment, self.language = assignment, language
        self.public_checks = checks_in(tests)
        self.public_checks.language = language
        self._namespace = sys._getframe(1).f_globals
        self._shell: Any = get_ipython()
        if self._shell:
            earlier = self._namespace.get("grader")
            if isinstance(earlier, Grader):
                self._shell.events.unregister("post_run_cell", earlier._after_cell)
            self._shell.events.register("post_run_cell", self._after_cell)

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> views.View:
        """Runs the question's public Otter test."""
        known = self.public_checks.questions
        if question not in known:
            return views.note([say(self.language, "no_such_question", name=question, names=", ".join(known))])
        super().check(question, self._namespace if global_env is None else global_env)
        return views.Verdict(self.public_checks.checks(question), self.public_checks.latest[question])

    def ready(self, *questions: str) -> bool:
        """Whether these questions pass their public checks. If not, it shows which to finish first."""
        unfinished = [
            name for name in questions if self.public_checks.run(name, self._namespace).outcome != "passed"
        ]
        if unfinished:
            display(views.note([say(self.language, "finish_first", names=self._listed(unfinished))]))
        return not unfinished

    def summary(self) -> views.View:
        checks = self.public_checks
        findings = {name: checks.run(name, self._namespace) for name in checks.questions}
        not_run = [name for name in findings if name not in self._namespace]
        return views.progress([checks.checks(name) for name in findings], findings, not_run, self.language)

    check_all = summary

    def export(self) -> views.View | None:
        """Packs the notebook, as last run, and the student's own modules into one zip."""
        if self._grading_mode:
            return None
        language = self.language
        if "google.colab" in str(self._shell):
            return views.note([say(language, "colab")])
        packed = export(self.assignment, self.public_checks, self._namespace, self._shell)
        name = packed.path.name
        lines = [
            say(language, "exported", file=name),
            say(language, "packed", files=self._listed(packed.files)),
        ]
        if packed.notebook is None:
            lines.append(say(language, "no_notebook"))
        else:
            saved = packed.notebook.name
            if packed.unsaved:
                lines.append(say(language, "unsaved", names=self._listed(packed.unsaved), notebook=saved))
            if packed.not_run:
                lines.append(say(language, "as_saved", notebook=saved))
        if packed.blank:
            lines.append(say(language, "still_blank", names=self._listed(packed.blank)))
        return views.note(lines, name, say(language, "download", file=name))

    def _listed(self, names: list[str]) -> str:
        return ("、" if self.language == "zh-TW" else ", ").join(f"`{name}`" for name in names)

    def _after_cell(self, result: Any) -> None:
        if result is not None and result.error_in_exec:
            source = self._shell.transform_cell(result.info.raw_cell)
            self.public_checks.note_failed_cell(source, result.error_in_exec)

    def _resolve_nb_path(self, nb_path: str | None, fail_silently: bool = False) -> str | None:
        """Otter would tie the grader to one file name, and fail once the notebook is renamed."""
        return nb_path

    def _log_event(self, *args: Any, **kwargs: Any) -> None:
        """Otter's log is a pickle that no grader of ours would open."""
