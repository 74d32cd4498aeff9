"""Which process groups the fork server may signal."""

import os

from fenshu.sandbox.worker.fork_server import may_signal


def test_the_guard_refuses_low_groups_and_its_own_even_if_they_were_recorded():
    """This sends no request, since a signal to group 1 would reach every process."""
    own = os.getpgrp()
    recorded = {-1, 0, 1, own, own + 2}
    assert [group for group in recorded if may_signal(group, recorded)] == [own + 2]
