"""A worker's clock."""

import socket
import subprocess

import pytest

from fenshu_student.cases.observation import Stopped
from fenshu_student.replay import process
from fenshu_student.replay.process import Deadline, Lost, Worker


@pytest.mark.parametrize("is_told", [True, False], ids=["Linux", "macOS and Windows"])
def test_sleep_is_counted(monkeypatch, is_told):
    monkeypatch.setattr(process, "SYSTEM_TELLS_SLEEP", is_told)
    ours, theirs = socket.socketpair()
    with ours, theirs, subprocess.Popen(["cat"], stdin=subprocess.PIPE) as blocked:
        worker = Worker(blocked.pid, ours, lambda worker: None)
        worker.allow(Stopped("cell_timeout", 0.1), Deadline.after(60))
        with pytest.raises(Lost) as lost:
            worker.receive()
    assert lost.value.stop.reason == "cell_timeout" and lost.value.was_asleep and worker.spent > 0.1
