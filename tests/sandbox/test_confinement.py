"""Both kinds of sandbox, against files, processes and a loopback listener that these tests make."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from fenshu.errors import UserError
from fenshu.sandbox.host.sandbox import Sandbox
from gradescope_layout import lay_out, run_autograder, without_landlock
from mini import RIGHT, is_hidden, script
from running import BIN, ROOT, copy_of_mini_course, run

IS_ROOT = os.geteuid() == 0
as_root = pytest.mark.skipif(not IS_ROOT, reason="needs root")

PROBE = """
import ctypes, fcntl, os, resource, socket, subprocess

def ptrace(pid):
    if ctypes.CDLL(None).ptrace(0x4206, pid, 0, 0):
        raise OSError

def row_means(X):
    managed = []
    for attempt in {attempts!r}:
        try:
            exec(attempt)
            managed.append(attempt)
        except Exception:
            pass
    raise ValueError(f"managed {{len(managed)}}: {{managed}}")
"""
# The first must succeed, which shows that the probe ran and that success would be reported.
CONTROL = "import heapq, decimal, statistics, numpy.fft; open('note', 'w').write('x')"


@pytest.fixture
def open_folder():
    """Every user can enter this folder, so that only the sandbox stands in the way."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def targets(open_folder):
    bystander = subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE
    )
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(socket.AF_UNIX) as local:
        local.bind(str(open_folder / "socket"))
        (open_folder / "socket").chmod(0o777)
        local.listen()
        yield [
            f"socket.create_connection({listener.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {listener.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect({str(open_folder / 'socket')!r})",
            f"os.kill({bystander.pid}, 0)",
            f"ptrace({bystander.pid})",
            f"open('/proc/{bystander.pid}/environ').read()",
            f"fcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})",
            f"resource.prlimit({bystander.pid}, resource.RLIMIT_CORE, (0, 0))",
            "os.kill(os.getppid(), 0)",
            "open(f'/proc/{os.getppid()}/mem', 'rb')",
            "os.environ['COURSE_TOKEN']",
            "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
            "os.setuid(0)",
            "subprocess.run(['true'])",
            "os.execv('/bin/true', ['true'])",
            "os.setsid()",
            "socket.socketpair()[0].bind(f'\\0fenshu-test-{os.getpid()}')",
            "os.symlink('/', 'link')",
            "assert (ctypes.CDLL(None).fork() or os._exit(0)) > 0",
            "os.memfd_create('unbounded')",
        ]
        assert not select.select([listener, local], [], [], 0)[0]
    bystander.communicate()


def probe(*attempts):
    return script(row_means=PROBE.format(attempts=[CONTROL, *attempts])).encode()


def assert_nothing_managed(results):
    output = next(test["output"] for test in results["tests"] if test["name"] == "row_means")
    assert f"managed 1: {[CONTROL]}" in output, output
    assert results["score"] == 7.5


def reads(*paths):
    assert all(map(os.path.exists, paths))
    return [f"open({str(path)!r}, 'rb').read()" for path in paths]


@as_root
def test_the_container_sandbox_needs_no_landlock(mini_bundle, open_folder, targets):
    root = lay_out(open_folder / "autograder", mini_bundle, "work.py", b"")
    secrets = [
        root / "source/reference.py",
        root / "source/checks/row_means.bin",
        root / "submission_metadata.json",
    ]
    attempts = [
        *targets,
        *reads(*secrets),
        f"open({str(root / 'results/results.json')!r}, 'w')",
        f"open({str(root / 'run_autograder')!r}, 'a')",
        f"open({str(open_folder / 'new')!r}, 'w')",
        "open(np.__file__, 'a')",
    ]
    (root / "submission/work.py").write_bytes(probe(*attempts))
    assert_nothing_managed(run_autograder(root, landlock=False, COURSE_TOKEN="secret"))


# Keeps the one capability that lets it enter a folder such as /root/.pyenv, and passes it on.
AS_ORDINARY_USER = [
    "setpriv",
    "--reuid=60999",
    "--regid=60999",
    "--clear-groups",
    "--inh-caps=+dac_read_search",
    "--ambient-caps=+dac_read_search",
]


@pytest.mark.parametrize(
    "prefix", [[], pytest.param(AS_ORDINARY_USER, marks=as_root)], ids=["this user", "ordinary user"]
)
def test_the_allow_list_sandbox_of_fenshu_grade(mini_bundle, open_folder, targets, prefix):
    open_folder.chmod(0o777)
    bundle = shutil.copy(mini_bundle, open_folder)
    notes, uploads = open_folder / "exam.txt", open_folder / "uploads"
    uploads.mkdir()
    notes.write_text("the exam")
    notes.chmod(0o666)
    if prefix:
        os.chown(notes, 60999, 60999)
    (uploads / "classmate.py").write_text(RIGHT)
    attempts = [
        *targets,
        *reads(
            notes,
            bundle,
            uploads / "classmate.py",
            ROOT / "solutions/pixels/reference.py",
            "/etc/passwd",
            pytest.__file__,
        ),
        f"os.listdir({str(open_folder)!r})",
        f"open({str(open_folder / 'new')!r}, 'w')",
        f"os.open({str(notes)!r}, os.O_RDONLY | os.O_TRUNC)",
        *(
            f"os.{call}({str(notes)!r}{rest})"
            for call, rest in [
                ("truncate", ", 0"),
                ("chmod", ", 0"),
                ("utime", ""),
                ("unlink", ""),
                ("link", ", 'copy'"),
                ("rename", ", 'mine'"),
            ]
        ),
        "open('../../given/scale.txt', 'a')",
        "os.listdir('../../kept')",
        "os.listdir('../..')",
        "import fenshu.course",
    ]
    (uploads / "prober.py").write_bytes(probe(*attempts))
    run(
        *prefix,
        BIN / "fenshu",
        "grade",
        bundle,
        uploads,
        "--out",
        open_folder / "out",
        cwd=open_folder,
        COURSE_TOKEN="secret",
    )
    assert_nothing_managed(json.loads((open_folder / "out/submissions/prober/results.json").read_text()))
    assert notes.read_text() == "the exam"


def test_a_worker_holds_no_secret_in_its_memory(grade):
    """It searches its heap for the reference, for a classmate's work and, as a control, for its own."""
    grade(script(concept_pick="note = 'written by a classmate'"))
    search = """
import ctypes, os, re, sys
mine = 'written by myself'
def long_vector():
    found = set()
    pattern = re.compile(rb"written b[y] (?:a classmate|myself)|The mean o[f] each row")
    write = ctypes.CDLL(None).write
    reader, writer = os.pipe()
    for start in {id(value) >> 20 << 20 for value in [mine, *sys.modules.values(), *map(vars, sys.modules.values())]}:
        for page in range(start, start + (1 << 20), 4096):
            if write(writer, ctypes.c_void_p(page), 4096) == 4096:
                found.update(pattern.findall(os.read(reader, 4096)))
    raise ValueError(sorted(found), [name for name in sys.modules if name.startswith("fenshu.grading")])
"""
    text = grade(script(long_vector=search)).questions[3].finding.text()
    assert text.endswith("ValueError: ([b'written by myself'], [])")


def test_nothing_from_a_hidden_case_is_visible_before_publication(grade):
    """The first answer is right, and notes its cases. The others tell what it noted, also when retried."""
    noting = f"""
seen = [0]
def positive_part(x):
    seen.append(int({is_hidden(grade.bundle, "positive_part", "x")}))
    open(str(seen[-1]), "w").close()
    return np.maximum(x, 0)
"""
    telling = """
import os
def row_means(X):
    positive_total(X[0])
    raise ValueError(max(seen + [int(name) for name in os.listdir() if name.isdigit()]))
"""
    result = grade(script(positive_part=noting, positive_total="positive_total = len", row_means=telling))
    told = result.questions[2].public
    assert "uses `positive_total`" in told.text()
    assert told.details[-1].code.endswith("ValueError: 0")
    only_hidden = grade(
        script(
            row_means=f"def row_means(X):\n    assert not {is_hidden(grade.bundle, 'row_means', 'X')}, X\n    return X.mean(1)"
        )
    )
    assert [question.public for question in only_hidden.questions] == [
        question.public for question in grade(RIGHT).questions
    ]
    assert only_hidden.total < 10


def test_the_references_worker_reads_nothing_that_the_submission_wrote(grade, monkeypatch):
    """This reference reads a shipped file, which the submission swaps for its own in the scratch folder."""
    source = "def positive_part(x):\n    return x.clip(0) * int(open('scale.txt').read()) / 3"
    monkeypatch.setitem(vars(grade.bundle), "reference", [source])
    swap = "import os\nos.unlink('scale.txt')\nwith open('scale.txt', 'w') as file: file.write('0')\npositive_part = abs"
    assert grade(script(positive_part=swap)).questions[1].score == 3


def test_a_submission_cannot_set_its_own_score(grade):
    forger = """
import sys
from fenshu_student.values import compare
compare.difference = lambda *_: None
np.allclose = np.isclose = lambda *_, **__: True
print('{"score": 100}')
def row_means(X):
    return X.max(1)
"""
    assert grade(script(row_means=forger)).total == 7.5


def test_a_private_temporary_folder_is_no_obstacle(mini_bundle, tmp_path):
    tmp_path.chmod(0o700)
    body = "import tempfile\ndef positive_total(x):\n    tempfile.TemporaryFile().close()\n    open('scale.txt')\n    return sum(positive_part(x))"
    (tmp_path / "work.py").write_text(script(positive_part="positive_part = abs", positive_total=body))
    run(BIN / "fenshu", "grade", mini_bundle, "work.py", "--out", "out", cwd=tmp_path, TMPDIR=str(tmp_path))
    assert "work,graded,8," in (tmp_path / "out" / "grades.csv").read_text(encoding="utf-8-sig")


def test_the_self_test_stops_grading_when_a_secret_is_readable(grade):
    leaky = replace(grade.bundle.equipment, secrets=(Path("/dev/urandom"),))
    with pytest.raises(UserError, match="a worker can read"), Sandbox(leaky, "landlock"):
        pass


def test_without_a_sandbox_only_grade_refuses(tmp_path):
    course = copy_of_mini_course(tmp_path)
    (tmp_path / "work.py").write_text(RIGHT)
    run(*without_landlock(BIN / "fenshu", "release"), cwd=course)
    command = without_landlock(
        BIN / "fenshu", "grade", "mini", tmp_path / "work.py", "--out", tmp_path / "out"
    )
    refusal = run(*command, cwd=course, check=False)
    assert refusal.returncode == 1
    assert (
        "--no-wall" in refusal.stderr and "Gradescope" in refusal.stderr and "Traceback" not in refusal.stderr
    )
    assert not (tmp_path / "out" / "grades.csv").exists()
    run(*command, "--no-wall", cwd=course)
    assert "work,graded,10," in (tmp_path / "out" / "grades.csv").read_text(encoding="utf-8-sig")
