"""A second plan, for answers that a plain run left failing through a slip in the notebook around them.

It keeps every cell that worked, in order, so that it cannot turn a wrong answer into a right one.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from fenshu_student.cases.observation import Raised, Stopped
from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.imports_over import ImportsOver, Origin
from fenshu_student.source.plan import Plan, Step
from fenshu_student.source.program import Program
from fenshu_student.source.statements import Statement

# Students reach for these out of habit. They only show things, and no handout installs them by default.
ONLY_FOR_SHOW = ("ipdb", "otter", "seaborn")
_ROUNDS_OF_RETRIES = 2

Trouble = Raised | Stopped


def repaired_plan(plain: Plan, troubles: Mapping[int, Trouble], failing: Collection[str]) -> Plan | None:
    """Gives None if there is nothing to repair. `troubles` are those of the plain run, by step."""
    program = plain.program
    broken = {plain.origins[step]: trouble for step, trouble in sorted(troubles.items(), reverse=True)}
    needs = Dependencies(program.statements, failing)
    reused, spare = _reused_names(needs, failing), _wiping_out(needs, failing)
    imported_over = _imports_over_answers(program, failing)
    plan, alone = Plan(program), {}

    def add_alone(statement: Statement) -> None:
        alone[statement] = len(plan.steps)
        if statement in imported_over:
            source = f"get_ipython().import_around({imported_over[statement]}, {statement.text.source!r})"
            plan.add_statement(statement, source)
        else:
            plan.add_statement(statement, _opened(statement) if statement in needs.needed else None)

    plan.steps += map(_repair, _preparations(program, broken, needs))
    for statement in _lost_from_lesson(program, needs):
        add_alone(statement)
    for cell in program.cells:
        statements = program.splitter.split(cell)
        if program.is_demonstration(cell) and not needs.needed.isdisjoint(statements):
            kept = [each for each in statements if each in needs.needed]
        elif isinstance(broken.get(cell), Stopped):
            kept = [each for each in statements if needs.may_matter(each) or each.checked]
        elif (
            cell in broken
            or imported_over.keys() & statements
            or any(_stands_in_the_way(each, needs, reused, spare) for each in statements)
        ):
            kept = statements
        else:
            plan.add_cell(cell)
            continue
        if getattr(broken.get(cell), "missing", ""):
            # An annotation that was never imported then costs nothing.
            plan.steps.append(_repair("from __future__ import annotations"))
        for statement in kept:
            if statement not in spare:
                add_alone(statement)
    _add_retries(plan, alone, needs)
    if reused:
        plan.steps.append(_repair(f"get_ipython().restore_names({sorted(reused)})"))
    return None if plan.steps == plain.steps else plan


def _repair(source: str) -> Step:
    return Step(Cell("repair", source))


def _preparations(program: Program, broken: Mapping[Cell, Trouble], needs: Dependencies) -> Iterator[str]:
    if program.mentions(*ONLY_FOR_SHOW):
        yield f"get_ipython().excuse_modules({ONLY_FOR_SHOW})"
    if program.modules or program.mentions("%%writefile", "%%file", "'writefile'"):
        may_hang = any(isinstance(trouble, Stopped) for trouble in broken.values())
        wanted = sorted(needs.names) if may_hang else None
        yield f"get_ipython().mend_modules({dict(program.modules)!r}, {wanted!r})"


def _lost_from_lesson(program: Program, needs: Dependencies) -> list[Statement]:
    """Lists what the answers use of the lesson's cells that the student deleted."""
    given = program.lesson.statements
    lost = Dependencies([each for each, _ in given], needs.names - needs.binders.keys()).needed
    if all(each.is_import for each in lost):
        return [each for each, _ in given if each in lost]
    # Data may come from a generator that the cells above have drawn from.
    last = max(i for i, (each, _) in enumerate(given) if each in lost)
    return [each for each, is_shown in given[: last + 1] if each in lost or not is_shown]


def _opened(statement: Statement) -> str | None:
    """A demonstration that computes something which an answer needs is run after all."""
    return statement.text.source.replace("grader.ready", "(lambda *_: True)") if statement.is_gate else None


def _stands_in_the_way(
    statement: Statement, needs: Dependencies, reused: set[str], spare: set[Statement]
) -> bool:
    is_reusing = not (statement.binds.isdisjoint(reused) or statement.is_definition or statement.is_import)
    return is_reusing or statement in spare or (statement.is_gate and statement in needs.needed)


def _imports_over_answers(
    program: Program, questions: Collection[str]
) -> dict[Statement, dict[str, list[Origin]]]:
    """Gives the imports that may hide an answer, each with the names that it may take and where from."""
    found: dict[Statement, dict[str, list[Origin]]] = {}
    for question in questions:
        for statement, origins in ImportsOver(program.statements, question).hiding_the_answer.items():
            found.setdefault(statement, {})[question] = origins
    return found


def _wiping_out(needs: Dependencies, questions: Collection[str]) -> set[Statement]:
    """What would wipe out an answer above it: a copy of its skeleton, a `del` or a `%reset`."""
    spare = set()
    for question in questions:
        binders = needs.binders.get(question, [])
        last = needs.order[binders[-1]] if binders else len(needs.order)
        spare |= {each for each, at in needs.order.items() if at > last and _forgets(each, question)}
        answered = next(
            (i for i, each in enumerate(binders) if each.node and not each.is_placeholder), len(binders)
        )
        spare |= {each for each in binders[answered:] if each.is_placeholder}
    return spare


def _forgets(statement: Statement, name: str) -> bool:
    if isinstance(statement.node, ast.Delete):
        return any(getattr(target, "id", "") == name for target in statement.node.targets)
    return statement.magic is not None and statement.magic.name in ("reset", "reset_selective", "xdel")


def _reused_names(needs: Dependencies, questions: Collection[str]) -> set[str]:
    """Lists the functions and modules that the answers use, whose name a later statement gave to a value."""
    reused, readers = set(), defaultdict(list)
    for statement in needs.needed:
        for name in statement.reads:
            readers[name].append(statement)
    for name in needs.names & needs.binders.keys():
        binders = [each for each in needs.binders[name] if not each.is_placeholder or name not in questions]
        is_builtin = hasattr(builtins, name)
        if not binders or binders[-1].is_definition or binders[-1].is_import or len(binders) + is_builtin < 2:
            continue
        later = set(binders[1:])
        users = [each for each in readers[name] if each not in later]
        is_called = any(getattr(call.func, "id", "") == name for each in users for call in each.calls)
        # As in `map(sum, rows)` above `sum = 3`, where the built-in is what the student's check saw.
        is_used_first = is_builtin and any(needs.order[each] < needs.order[binders[0]] for each in users)
        if name in questions or is_called or is_used_first or any(each.is_import for each in binders):
            reused.add(name)
    return reused


def _add_retries(plan: Plan, alone: dict[Statement, int], needs: Dependencies) -> None:
    """A cell may stand above the one that defines what it needs. It must not overwrite a later answer."""
    last = {
        name: needs.order[each]
        for name, binders in needs.binders.items()
        for each in binders
        if not each.is_placeholder
    }

    def is_last_word(statement: Statement) -> bool:
        return all(last.get(name, -1) <= needs.order.get(statement, -1) for name in statement.binds)

    waiting = [
        step
        for each, step in alone.items()
        if (each.binds & needs.names and is_last_word(each)) or _completes_an_object(each, needs)
    ]
    for _ in range(_ROUNDS_OF_RETRIES):
        first = len(plan.steps)
        plan.steps += [Step(plan.steps[step].text, retries=step) for step in waiting]
        waiting = list(range(first, len(plan.steps)))


def _completes_an_object(statement: Statement, needs: Dependencies) -> bool:
    """Says whether it is a call such as `model.fit(X)`, in the cell that last makes an object which is needed."""
    if statement.receiver not in needs.names or statement.receiver not in needs.binders:
        return False
    made = needs.binders[statement.receiver][-1]
    return made.text.place == statement.text.place and needs.order[made] < needs.order.get(statement, -1)
