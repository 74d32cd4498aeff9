"""Choosing the interpreter that a release is graded on."""

import sys
from importlib import metadata

from fenshu.environment.interpreter import RUNNING, Python, python_for
from fenshu.environment.pins import Pins


def test_the_running_interpreter_is_used_if_it_fits(tmp_path, monkeypatch):
    cache = tmp_path / "cache"
    monkeypatch.setenv("FENSHU_CACHE", str(cache))
    pins = Pins(RUNNING, (f"numpy=={metadata.version('numpy')}", "absent==1 ; sys_platform == 'sunos5'"), ())
    assert python_for(pins) == Python(sys.executable)
    assert python_for(pins).notice == "" and not cache.exists()
