"""Choosing versions from a folder of empty wheels, with no index."""

import pytest

from fenshu.environment.choosing import Chooser
from fenshu.environment.pins import Pins
from fenshu.environment.tools import Tools
from mini import zipped

NEEDED = ["win_amd64", "macosx_11_0_arm64", "manylinux2014_x86_64"]


@pytest.mark.parametrize(("tags", "warns"), [(NEEDED, True), ([*NEEDED, "manylinux_2_28_aarch64"], False)])
def test_a_package_with_no_wheel_for_linux_on_arm_gets_a_warning(tmp_path, capsys, tags, warns):
    wheel = zipped({"solver-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: solver\nVersion: 1.0\n"})
    for tag in tags:
        (tmp_path / f"solver-1.0-py3-none-{tag}.whl").write_bytes(wheel)
    tools = Tools(tmp_path)
    tools.variables = {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(tmp_path)}
    known = Pins("3.13", ("solver==1.0",), ("solver",))
    assert Chooser("3.13", {}, tools).choose(["solver"], known) == known
    assert ("not proved for Linux on ARM" in capsys.readouterr().err) == warns
