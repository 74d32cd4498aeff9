"""Two sandboxes never give their workers the same user id."""

import os
import subprocess
import sys

import psutil
import pytest

from fenshu.errors import UserError
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu.sandbox.host.user_ids import reserved_user_id
from fenshu_student.source.program import Program

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")

# No sandbox uses this id, and no other run of these tests does.
SPARE = 10**8 + os.getpid()
HOLDER = f"""
from fenshu.sandbox.host.user_ids import reserved_user_id
with reserved_user_id([{SPARE}]) as user:
    print(user, flush=True)
    input()
"""


def is_free(user):
    try:
        with reserved_user_id([user]):
            return True
    except UserError:
        return False


def test_an_id_is_held_until_its_process_dies():
    command = [sys.executable, "-c", HOLDER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert int(holder.stdout.readline()) == SPARE
        assert not is_free(SPARE)
        with reserved_user_id([SPARE, 2 * SPARE]) as other:
            assert other == 2 * SPARE
        holder.kill()
    assert is_free(SPARE)


def test_the_id_of_an_account_is_skipped():
    assert not is_free(1)  # This is `daemon` or `bin`.


@as_root
def test_an_id_that_a_process_still_has_is_skipped():
    with subprocess.Popen(["/bin/cat"], stdin=subprocess.PIPE, user=60998):
        assert not is_free(60998)


@as_root
def test_a_sandbox_holds_its_id_for_life_and_no_worker_inherits_the_lock(grade):
    def locks(process):
        names = (connection.laddr for connection in process.net_connections("unix"))
        return {name for name in names if "fenshu-user-" in name}

    users = []
    with Sandbox(grade.bundle.equipment, "landlock") as first, Sandbox(first.equipment, "landlock") as second:
        for sandbox in (first, second):
            with sandbox.workers_for(Program(())) as workers:
                workers.furnish(Program(()))
                worker = psutil.Process(workers.start().pid)
                users.append(worker.uids().real)
                assert f"@fenshu-user-{users[-1]}" in locks(psutil.Process())
                assert not locks(worker) and not locks(worker.parent())
        assert users[0] != users[1]
        assert not any(map(is_free, users))
    assert not locks(psutil.Process()) & {f"@fenshu-user-{user}" for user in users}
