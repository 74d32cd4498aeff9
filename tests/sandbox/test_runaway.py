"""Runaway code costs only its own question. Every worker here runs under the sandbox's own caps."""

import subprocess
import sys
import textwrap
import tracemalloc
from dataclasses import replace

import psutil
import pytest

from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.replay.process import Worker
from mini import ANSWERS, POINTS, RIGHT, WRONG, cells, is_hidden, notebook, script


def as_total(body):
    return script(positive_total="def positive_total(x):\n" + textwrap.indent(body, "    "))


RUNAWAYS = {
    "loop": ("while True: pass", "timeout"),
    "loop that catches everything": (
        "while True:\n  try:\n    while True: pass\n  except BaseException: pass",
        "timeout",
    ),
    "loop in C": ("import itertools; sum(itertools.count())", "timeout"),
    "sleep": ("import time; time.sleep(999)", "timeout"),
    "deadlock": ("import threading; threading.Event().wait()", "timeout"),
    "flood": ("import sys\nwhile True: sys.stdout.write('x' * 10000)", "timeout"),
    "exit": ("import sys; sys.exit(0)", "error"),
    "interrupt": ("raise KeyboardInterrupt", "error"),
    "hard exit": ("import os; os._exit(0)", "error"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "error"),
    "closed channel": ("import os; os.closerange(0, 64)", "error"),
    "garbage in the channel": (
        "import os\nfor fd in range(3, 20):\n  try: os.write(fd, b'A\\3\\0\\0\\0abc')\n  except OSError: pass",
        "error",
    ),
    "recursion": ("return positive_total(x)", "error"),
    "one big array": ("return np.ones(10**9).sum()", "out_of_memory"),
    "growing list": ("keep = []\nwhile True: keep.append(np.empty(10**6))", "out_of_memory"),
    "full disk": ("for i in range(10**6): open(f'{i}', 'w').close()", "out_of_memory"),
    "huge value": ("return np.zeros(10**7)", "wrong"),
    "huge list": ("return [[0] * 10**4] * 10**4", "wrong"),
    "huge number": ("return 10**5000", "wrong"),
    "list that holds itself": ("loop = []; loop.append(loop); return loop", "wrong"),
    "process": ("import subprocess; subprocess.run(['true'])", "error"),
    "fork": ("import os; os.fork() or os._exit(0)", "error"),
    "spinning thread": (
        "import threading\ndef spin():\n  while True: pass\nthread = threading.Thread(target=spin)\nthread.start()\nthread.join()",
        "timeout",
    ),
    "patched numpy": ("np.where = np.asarray = np.sum = None", "wrong"),
    "patched neighbour": ("globals()['row_means'] = abs", "wrong"),
    "equal to everything": (
        "class Yes(float):\n  __eq__ = __le__ = lambda *_: True\n  __sub__ = __rsub__ = lambda *_: 0.0\nreturn Yes(-1)",
        "wrong",
    ),
    "unprintable error": ("class Odd(Exception):\n  __str__ = None\nraise Odd", "error"),
    "surrogate error": ("raise ValueError('\\ud800\\x1b[2J')", "error"),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_costs_only_its_own_question(grade, name):
    body, outcome = RUNAWAYS[name]
    result = grade(as_total(body))
    assert {question.id: question.score for question in result.questions} == POINTS | {"positive_total": 0}
    assert result.questions[1].finding.outcome == outcome
    assert "\x1b" not in result.questions[1].finding.text().encode().decode()


@pytest.mark.parametrize(
    "statement",
    [
        "while True: pass",
        "import time; time.sleep(999)",
        "import os; os._exit(1)",
        "hog = [bytearray(10**7) for _ in range(10**4)]",
        "import threading\nthreading.Thread(target=lambda: [0 for _ in iter(int, 1) if 0]).start()",
        "while True: pass\n" * 60,
        "np.where = np.asarray = None",
    ],
)
def test_a_runaway_top_level_statement_costs_nothing(grade, statement):
    assert grade(notebook(statement, *cells(), statement), "work.ipynb").total == 10


def test_a_hanging_statement_costs_what_needs_it(grade):
    result = grade(
        notebook(*cells(row_means="AXIS = sum(iter(int, 1))\ndef row_means(X):\n    return X.mean(AXIS)")),
        "w.ipynb",
    )
    assert result.total == 7.5
    assert result.questions[2].finding.text().startswith("Cell 4 did not finish, so `row_means` is missing.")
    assert "A cell may take 2 seconds." in result.questions[2].finding.notes


@pytest.mark.parametrize(
    "hog", ["keep = []\nwhile True: keep.append(np.empty(10**4))", "images = np.empty(190 << 17)"]
)
def test_scratch_work_that_holds_memory_costs_nothing(grade, hog):
    hungry = "long_vector = lambda: (np.zeros(10**7)[0], 5)"
    assert grade(notebook(*cells(long_vector=hungry), hog), "work.ipynb").total == 10


def test_slow_scratch_work_and_wrong_answers_do_not_undo_a_needed_statement(grade):
    slow = ["import time", *(f"time.sleep(0.08 + 0 * {number})" for number in range(20))]
    filled = "V = np.zeros(2)\ndef setup():\n    global SIGN\n    time.sleep(0.2)\n    SIGN = 1\nsetup()\nnp.copyto(V, [3, 4])"
    upload = notebook(
        *slow, *cells(long_vector=f"{filled}\nlong_vector = lambda: SIGN * V", row_means="row_means = abs")
    )
    assert grade(upload, "work.ipynb").total == 7.5


def test_oversized_answers_are_not_kept(grade):
    upload = script(
        **{
            name: f"{name} = lambda x: np.zeros(60000)"
            for name in ("positive_part", "positive_total", "row_means")
        }
    )
    tracemalloc.start()
    try:
        assert grade(upload).total == 2.5
        assert tracemalloc.get_traced_memory()[1] < 40 << 20
    finally:
        tracemalloc.stop()


def test_a_hang_in_one_group_spares_the_others(grade):
    hangs = f"len(x) == 50 and {is_hidden(grade.bundle, 'positive_total', 'x')}"
    result = grade(as_total(f"while {hangs}: pass\nreturn positive_part(x).sum()")).questions[1]
    assert [group.id for group in result.groups if not group.passed] == ["large"]
    assert (result.public.outcome, result.finding.outcome) == ("passed", "timeout")


@pytest.mark.parametrize("when", ["True", "len(X) > 1", "len(X) > 20 and {hidden}"])
def test_an_answer_whose_only_fault_is_to_hang_gets_its_whole_time_once(grade, monkeypatch, when):
    limits, allow = [], Worker.allow
    monkeypatch.setattr(Worker, "allow", lambda *given: limits.append(given[1].limit) or allow(*given))
    when = when.format(hidden=is_hidden(grade.bundle, "row_means", "X"))
    hangs = f"def row_means(X):\n    while {when}: pass\n    return X.mean(1)"
    upload = notebook(*cells(row_means=hangs), 'grader.check("row_means")', "scratch = 1")
    assert grade(upload, "work.ipynb").questions[2].finding.outcome == "timeout"
    assert limits.count(0.25) == 2, "one short try at the end, and one in the second run"


def test_a_hang_that_is_corrected_below_or_lies_in_a_helper_costs_a_slow_right_answer_nothing(grade):
    """Its first call is the slowest, as when it imports a library or fills a table."""
    slow = "time.sleep(0.002 if calls else 0.33); calls.append(1)"
    upload = notebook(
        "import time\ncalls = []",
        *cells(
            positive_part="def positive_part(x):\n    while True: pass",
            positive_total=f"def positive_total(x):\n    {slow}\n    return positive_part(x).sum()",
            row_means="def row_means(X):\n    while True: pass",
        ),
        'grader.check("row_means")',
        f"def row_means(X):\n    {slow}\n    return X.mean(1)",
    )
    assert grade(upload, "work.ipynb").total == 10 - POINTS["positive_part"]


def test_a_busy_machine_changes_no_grade(grade):
    """The answer takes a third of its CPU limit, and more than all of it by the clock."""
    slow = as_total(
        "import time\nend = time.process_time() + 0.003\nwhile time.process_time() < end: pass\nreturn positive_part(x).sum()"
    )
    spin = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
    hogs = [
        subprocess.Popen([sys.executable, "-c", spin], start_new_session=True)
        for _ in range(4 * min(4, psutil.cpu_count()))
    ]
    try:
        assert grade(slow).total == 10
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def test_threads_and_scratch_files_are_allowed(grade):
    body = "from concurrent.futures import ThreadPoolExecutor\nnp.save('x.npy', x)\nwith ThreadPoolExecutor(2) as pool:\n  return pool.submit(positive_part, np.load('x.npy')).result().sum()"
    assert grade(as_total(body)).total == 10


def test_a_random_answer_always_gets_the_same_result(grade):
    source = as_total(
        "import random\nreturn random.random() + np.random.rand() + np.random.default_rng().random() + hash('a')"
    )
    assert grade(source) == grade(source)


@pytest.mark.parametrize("forks", [True, False], ids=["forked", "spawned as on macOS and Windows"])
def test_every_process_is_gone_afterwards(grade, forks):
    before = set(psutil.Process().children(recursive=True))
    with Sandbox(grade.bundle.equipment, "none", forks=forks, ahead=1) as sandbox:
        uploads = (RIGHT, WRONG, script(long_vector="def long_vector():\n    while True: pass"))
        assert [
            grade_upload([File("w.py", upload.encode())], grade.bundle, sandbox).total for upload in uploads
        ] == [10, 7.5, 9]
    assert set(psutil.Process().children(recursive=True)) == before
    assert not sandbox.folder.exists()


def test_a_slow_cell_runs_once_for_all_the_questions(grade, monkeypatch):
    """Also when answers crash, a later cell hangs, and a repair is needed."""
    ran, request = [], Worker.request
    monkeypatch.setattr(Worker, "request", lambda self, *words: ran.append(words) or request(self, *words))
    slow = "import time, tqdm\nfor FLOOR in tqdm.trange(1): time.sleep(0.5)"
    upload = notebook(
        slow,
        "while True: pass",
        *cells(
            positive_part="def positive_part(x):\n    import os; os._exit(0)",
            row_means="1 / 0\ndef row_means(X):\n    return X.mean(1) + FLOOR",
        ),
    )
    assert grade(upload, "work.ipynb").total == 8
    assert sum(slow in words[1] for words in ran if words[0] == "run") == 1


def test_no_cell_is_dropped_for_the_time_that_others_took(grade):
    naps = [f"import time; time.sleep(1); done = {number}" for number in range(4)]
    assert grade(notebook(*naps, *cells(concept_count="concept_count = 30727 + done")), "w.ipynb").total == 10


def test_a_slow_cell_that_spoils_an_answer_still_does(grade):
    spoiling = "import time; time.sleep(1); alias['axis'] = 0"
    answer = "alias = settings = {'axis': 1}\ndef row_means(X):\n    return X.mean(settings['axis'])"
    assert (
        grade(
            notebook("1 / 0", *cells(row_means=answer), spoiling, "grader.check('row_means')"), "w.ipynb"
        ).total
        == 7.5
    )


def test_the_limit_on_a_whole_submission_is_named(grade):
    limits = replace(grade.bundle.equipment.limits, total_seconds=20, cell_seconds=100)
    upload = notebook(*cells(concept_pick="import time\nconcept_pick = time.sleep(99)"))
    with Sandbox(replace(grade.bundle.equipment, limits=limits), "landlock") as sandbox:
        last = grade_upload([File("w.ipynb", upload)], grade.bundle, sandbox).questions[-1]
    assert last.score == 0 and "The whole submission may take 20 seconds" in last.finding.text()


def test_a_notebook_that_holds_much_memory_at_each_check_loses_nothing(grade):
    """The copies that wait at the checks cannot all be kept, so some are made again."""
    pieces = [
        piece
        for name, answer in ANSWERS.items()
        for piece in ("big = 0\nbig = np.ones(15 << 20)", answer, f"grader.check('{name}')")
    ]
    assert grade(notebook("import numpy as np", *pieces), "w.ipynb").total == 10


def test_processes_that_nobody_asked_for_are_ended(grade):
    """A bounded number of them, since the test must be safe even if the guard is not."""
    forks = "import ctypes, time\nfor _ in range(3):\n    ctypes.CDLL(None).fork()\ntime.sleep(1)\nconcept_pick = 'A'"
    assert grade(RIGHT).total == 10
    before = set(psutil.Process().children(recursive=True))
    assert grade(notebook(*cells(), forks), "w.ipynb").total == 10
    assert set(psutil.Process().children(recursive=True)) == before


def test_folders_nested_past_any_limit_cost_only_their_question(grade):
    nesting = "import os\nfor _ in range(1200):\n  os.mkdir('deep', 0o700)\n  os.chdir('deep')"
    assert {question.id: question.score for question in grade(as_total(nesting)).questions} == POINTS | {
        "positive_total": 0
    }
    assert grade(RIGHT).total == 10


def test_copies_do_not_share_their_place_in_an_open_file(grade):
    caller = "def positive_total(x):\n    return positive_part(x).sum() * SCALE / 3"
    opening = "import time\nfile = open('scale.txt')\ntime.sleep(0.3)", "SCALE = int(file.read())"
    assert (
        grade(
            notebook(*opening, *cells(positive_part="positive_part = abs", positive_total=caller)), "w.ipynb"
        ).total
        == 8
    )


def test_odd_code_is_no_fault_of_ours(grade):
    assert grade(as_total("return " + "lambda: " * 900 + "0")).total == 7
    assert grade(as_total("print(x, seperator=' ')\nreturn positive_part(x).sum()")).total == 7
