"""The notebook's `grader`. It needs only NumPy and what a kernel has, so it works on Colab as it is."""

import sys
from functools import partial
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from fenshu_student.language import in_backticks
from fenshu_student.notebook import browser, views
from fenshu_student.notebook.handout import this_handout
from fenshu_student.notebook.history import History
from fenshu_student.notebook.not_run import NotRun, names_in_gates
from fenshu_student.notebook.phrases import say
from fenshu_student.notebook.public import PublicChecks
from fenshu_student.notebook.stopping import stoppable
from fenshu_student.source.homes import holder_of
from fenshu_student.time_limit import IN_BROWSER


class Grader:
    def __init__(self, assignment: str, language: str = "en") -> None:
        self.assignment, self.language = assignment, language
        self._handout = this_handout()
        self._namespace = sys._getframe(1).f_globals
        self._shell: Any = get_ipython()
        self._history = History.of(self._shell)
        self._public = PublicChecks(self._handout, self._history, language)
        self._not_run = NotRun(self._handout, self._history, language)
        self._history.before_cell = partial(self._not_run.import_for, namespace=self._namespace)
        if IN_BROWSER:
            browser.prepare(self._handout)
            display(browser.welcome(self._handout, language))

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> views.View:
        """Runs the question's public cases."""
        known = self._handout.questions
        if question not in known:
            return views.note(say(self.language, "no_such_question", name=question, names=", ".join(known)))
        with stoppable(self.language):
            finding = self._public.run(
                question, self._namespace if global_env is None else global_env, is_check=True
            )
        return views.Verdict(self._handout.checks[question], finding)

    def ready(self, *questions: str) -> bool:
        """Says whether these questions pass their public checks. If not, it shows what to run or finish first."""
        with stoppable(self.language):
            return self._ready(questions)

    def _ready(self, questions: tuple[str, ...]) -> bool:
        language, cell = self.language, self._history.running
        advice = self._not_run.advice(
            {*map(holder_of, {*questions} - self._handout.lesson.in_modules), *names_in_gates(cell)},
            self._namespace,
            above=cell.strip().replace("'", '"'),
        )
        unfinished = []
        if not advice:
            for name in questions:
                if self._public.run(name, self._namespace).outcome != "passed":
                    unfinished.append(name)
                    advice += self._public.waiting.get(name, ())
        if advice:
            display(views.note(say(language, "waiting"), *dict.fromkeys(advice)))
        elif unfinished:
            display(views.note(say(language, "finish_first", names=in_backticks(unfinished, language))))
        return not (advice or unfinished)

    def summary(self) -> views.View:
        with stoppable(self.language):
            findings = {name: self._public.run(name, self._namespace) for name in self._handout.questions}
        not_run = [
            name
            for name, checks in self._handout.checks.items()
            if name in self._public.waiting
            or (
                holder_of(name) not in self._namespace
                and checks.has_a_name
                and name not in self._handout.lesson.in_modules
            )
        ]
        every = list(self._handout.checks.values())
        return views.progress(every, findings, not_run, self.language, self._public.warnings())

    check_all = summary

    def export(self) -> views.View | None:
        """Has the notebook saved, packs it with the student's own files into one zip, and rehearses that."""
        from fenshu_student.notebook.export import Export, export_on_colab

        if getattr(getattr(sys.modules.get("otter"), "Notebook", None), "_grading_mode", False):
            return None  # `otter check` is running the notebook.
        if "google.colab" in str(self._shell):
            if not self._handout.lesson.in_modules:
                return views.note(say(self.language, "colab"))
            return export_on_colab(self.assignment, self.language, self._handout, self._history)
        export = Export(self.assignment, self.language, self._handout, self._history, self._public)
        return export.run(self._namespace)
