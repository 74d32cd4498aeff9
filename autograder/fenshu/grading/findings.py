"""What a student reads about each question. Every value, line and message in it comes from the first run."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from fenshu.grading.doubt import Doubt
from fenshu.grading.phrases import say
from fenshu.grading.score import Score
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.observation import CodeLine, Raised
from fenshu_student.feedback.clues import Clue
from fenshu_student.feedback.locating import find_clue, spared_names, with_clue
from fenshu_student.feedback.trouble import blaming_helper
from fenshu_student.language import in_backticks
from fenshu_student.replay.first_run import FirstRun
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.worker_runner import WorkerRunner

# Lines are sought only while this little of the time is used, so that the search never costs a mark.
_SHARE_FOR_LINES = 0.25


class Findings:
    def __init__(
        self,
        first: FirstRun,
        questions: Sequence[Checks],
        language: str,
        deadline: Deadline,
        doubt: Doubt | None,
    ) -> None:
        self._first, self._language, self._doubt = first, language, doubt
        self._order = [question.id for question in questions]
        self._lines_deadline = deadline.early(_SHARE_FOR_LINES)
        self._clues: dict[tuple[str, int, int], Clue | None] = {}
        self._failing_in_public: set[str] = set()
        self._final: dict[str, Finding] = {}
        self._scores: dict[str, Score] = {}
        self._earlier_used: dict[str, list[str]] = {}
        """For each function that fails: the earlier answers that it uses."""
        self._lines: dict[str, CodeLine | None] = {}
        """The line that each question's last finding points at."""

    def visible(self, question: Checks) -> Finding:
        """Gives what the notebook's own check says. Call it in the lesson's order."""
        finding = self._finding(self._first.visible_attempt(question), final=False)
        if finding.outcome != "passed":
            self._failing_in_public.add(question.id)
        return finding

    def settle(self, attempt: Attempt, score: Score) -> None:
        """Words the finding on all the cases, for the best attempt of the first run."""
        name = attempt.checks.id
        self._final[name], self._scores[name] = self._finding(attempt, final=True), score

    def note_second_run(self, question: Checks, again: Score) -> None:
        name, language = question.id, self._language
        finding, score = self._final[name], self._scores[name]
        short = [
            earlier
            for earlier in self._before(name)
            if earlier in self._scores and not self._scores[earlier].is_full
        ]
        helpers = [helper for helper in self._earlier_used.get(name, ()) if helper in short]
        if helpers and again.right_cases - score.right_cases and finding.outcome != "pending":
            finding = replace(finding, headline=say(language, "helper_is_wrong", name=helpers[0]), mistake="")
        if again.share > score.share:
            self._lines[name] = None
            own_notes = (note for note in finding.notes if note not in score.notes)
            outcome = "wrong" if finding.outcome == "unattempted" else finding.outcome
            notes = (*own_notes, say(language, "second_run_better"), *again.notes)
            finding = replace(finding, outcome=outcome, notes=notes)
        elif helpers or (short and question.is_set_by_its_cell):
            finding = finding.noting(say(language, "second_run_same"))
        if again.is_full:
            finding = Finding(
                "passed", say(language, "full_marks"), notes=(say(language, "second_run_full"),)
            )
        self._final[name] = finding

    def final(self) -> dict[str, Finding]:
        """Gives the findings by id. Where one line costs several questions, the first of them says so."""
        findings, costs = dict(self._final), defaultdict(list)
        for name in findings:
            if line := self._lines[name]:
                costs[line].append(name)
        for name, *others in costs.values():
            if others:
                names = in_backticks(others, self._language)
                findings[name] = findings[name].noting(say(self._language, "same_line", names=names))
        return findings

    def _finding(self, attempt: Attempt, final: bool) -> Finding:
        checks, runner, language = attempt.checks, self._first.runner_of(attempt), self._language
        finding = self._first.finding(attempt, language, final)
        self._lines[checks.id] = None
        if self._doubt and self._doubt.covers(attempt, runner.causes, finding):
            return self._doubt.pending(finding, language)
        if not (checks.is_called and attempt.observations) or finding.outcome == "passed":
            return self._with_line(finding, attempt, final)
        if checks.id not in self._earlier_used:
            reached = runner.names_reached(checks)
            self._earlier_used[checks.id] = [name for name in self._before(checks.id) if name in reached]
        failing = [name for name in self._earlier_used[checks.id] if name in self._failing_in_public]
        if failing and finding.outcome != "timeout":
            return blaming_helper(finding, failing[0], language)
        return self._with_line(finding, attempt, final)

    def _with_line(self, finding: Finding, attempt: Attempt, final: bool) -> Finding:
        if finding.case is None:
            return finding
        checks, runner = attempt.checks, self._first.runner_of(attempt)
        # The hidden cases often show the same call again.
        key = checks.id, attempt.position, finding.case
        if key not in self._clues and not self._lines_deadline.has_passed:
            spared = spared_names(self._order, self._first.program.lesson)
            # The search gets a copy of its own, so that nothing which an edit does can reach the graded calls.
            with closing(WorkerRunner(runner.playback, runner.position)) as apart:
                is_fresh = runner.playback.workers.CAN_COPY
                self._clues[key] = find_clue(finding, attempt, apart, spared, final, is_fresh)
        clue, seen = self._clues.get(key), attempt.observations.get(finding.case)
        if clue and clue.line:
            self._lines[checks.id] = clue.line
        elif isinstance(seen, Raised) and finding.line and seen.frames:
            self._lines[checks.id] = seen.frames[-1]
        return with_clue(finding, clue, checks, self._language)

    def _before(self, name: str) -> list[str]:
        return self._order[: self._order.index(name)]
