"""A shortcut for right functions: one copy of the shell tries them all, since making a copy each takes longer.

Only a right attempt counts. Any other answer then gets copies of its own, as if this had not happened.
"""

from fenshu_student.cases.attempts import PUBLIC_TIME_SHARE
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.worker_runner import WorkerRunner

# An answer gets this share of its usual time, so that little is wasted on one that hangs.
_TIME_SHARE = 0.2


class Together:
    def __init__(self, playback: Playback) -> None:
        self._playback, self._is_usable = playback, True
        self._runners: dict[int, WorkerRunner] = {}
        self._positions: dict[str, int] = {}
        self._public: dict[str, Attempt | None] = {}

    def include(self, checks: Checks, position: int) -> None:
        self._positions[checks.id] = position
        self._runners.setdefault(position, WorkerRunner(self._playback, position))

    def right_in_public(self, checks: Checks) -> Attempt | None:
        if checks.id in self._positions and checks.id not in self._public:
            untried = Attempt(checks, position=self._positions[checks.id])
            has_answer = self._is_usable and self._runners[untried.position].has_answer(checks)
            cases = checks.groups[0].cases
            self._public[checks.id] = (
                self._if_right(untried, cases, PUBLIC_TIME_SHARE) if has_answer else None
            )
        return self._public.get(checks.id)

    def right_in_all(self, checks: Checks) -> Attempt | None:
        """It sends the hidden cases, so every visible result must be final."""
        public, hidden = self._public.get(checks.id), range(checks.groups[0].stop, len(checks.cases))
        return self._if_right(public, hidden, 1) if public and hidden else public

    def _if_right(self, attempt: Attempt, cases: range, share_of_limit: float) -> Attempt | None:
        if not self._is_usable:
            return None
        runner, seconds = (
            self._runners[attempt.position],
            _TIME_SHARE * share_of_limit * attempt.checks.seconds,
        )
        seen = runner.run(attempt.checks, cases, seconds, seconds).observations
        attempt = attempt.extended(dict(zip(cases, seen)))
        # A new copy would lack what the public cases left behind, and would probably be lost as well.
        self._is_usable = runner.has_first_copy
        return attempt if attempt.is_right and self._is_usable else None
