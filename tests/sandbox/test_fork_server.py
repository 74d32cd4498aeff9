"""The fork server signals only its own workers, and they end even if it is killed.

Every group that these tests name in a request was started here, so a broken guard could harm nothing else.
"""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from fenshu.sandbox.config import SandboxConfig
from fenshu.sandbox.host.fork_client import ForkClient
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.replay.setup import Setup
from fenshu_student.replay.workers import CannotStart
from fenshu_student.source.program import Program


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def client_in(folder, python=sys.executable):
    (folder / "work").mkdir()
    config = SandboxConfig("none", None, str(folder), [], memory_mb=200, total_seconds=60)
    return ForkClient(python, Setup(str(folder), ("numpy",), ()), config, {})


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    client = client_in(tmp_path_factory.mktemp("fork-server"))
    yield client
    client.close()


def test_it_pauses_and_ends_a_group_that_it_started(client):
    group, connection = client.fork()
    with connection:
        worker = psutil.Process(group)
        client.pause(group)
        eventually(lambda: worker.status() == psutil.STATUS_STOPPED)
        client.end(group)
    assert not worker.is_running()


@pytest.mark.parametrize("action", ["pause", "end"])
def test_it_refuses_a_group_that_it_did_not_start(client, action):
    echo = [sys.executable, "-c", "print(input())"]
    bystander = subprocess.Popen(echo, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
    try:
        with pytest.raises(ValueError, match="refuses"):
            getattr(client, action)(bystander.pid)
        assert bystander.communicate(b"alive", timeout=60)[0] == b"alive\n"
    finally:
        bystander.kill()
        bystander.wait()


def test_it_refuses_its_own_group_under_either_number(client):
    group, connection = client.fork()
    with connection:
        server = psutil.Process(group).ppid()
        assert os.getpgid(server) == server
        for own in (server, 0):
            with pytest.raises(ValueError, match="refuses"):
                client.end(own)
        client.end(group)


def test_a_reply_that_is_cut_short_names_no_worker(tmp_path):
    server = tmp_path / "server"
    server.write_text(
        f"#!{sys.executable}\nimport os, sys\nos.read(int(sys.argv[-1]), 99)\nos.write(int(sys.argv[-1]), b'1')"
    )
    server.chmod(0o755)
    with pytest.raises(CannotStart, match="the fork server has ended"):
        client_in(tmp_path, str(server)).fork()


def test_a_pause_never_undoes_the_next_resume(grade):
    with Sandbox(grade.bundle.equipment, "none") as sandbox, sandbox.workers_for(Program(())) as workers:
        workers.furnish(Program(()))
        worker = workers.start()
        for _ in range(300):
            with workers.running(worker):
                pass
        assert workers.copy(worker)  # A worker that was left stopped would not reply.


def test_stopped_copies_end_when_the_fork_server_is_killed(grade):
    with Sandbox(grade.bundle.equipment, "landlock") as sandbox:
        workers = sandbox.workers_for(Program(()))
        workers.furnish(Program(()))
        worker = workers.start()
        copies = [psutil.Process(workers.copy(worker).pid) for _ in range(2)]
        eventually(lambda: all(copy.status() == psutil.STATUS_STOPPED for copy in copies))
        server = psutil.Process(worker.pid).parent()
        assert server.ppid() == os.getpid()
        server.kill()
        eventually(lambda: has_ended(server))
        with pytest.raises(CannotStart, match="the fork server has ended"):
            workers.start()
        # Their sockets are still open, so they had no reason to exit by themselves.
        eventually(lambda: all(map(has_ended, copies)))
