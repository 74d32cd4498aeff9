"""A job process starts quickly, because it imports little."""

import subprocess
import sys


def test_a_job_loads_only_what_grading_needs():
    probe = "import sys, fenshu.batch.job; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout
    assert not {"rich", "yaml", "otter", "fenshu.course"}.intersection(loaded.split())
