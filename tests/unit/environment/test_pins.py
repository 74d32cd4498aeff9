"""The file in which a release keeps its versions."""

import pytest

from fenshu.environment.pins import BASE, FILE, read_pins
from fenshu.errors import UserError


def test_pins_are_stored_and_read(tmp_path):
    path = tmp_path / FILE
    path.write_bytes(BASE.dumps())
    assert read_pins(path) == BASE
    path.write_text('{"format": 2}')
    with pytest.raises(UserError, match="Upgrade fenshu"):
        read_pins(path)
    path.write_text("[")
    with pytest.raises(UserError, match="damaged"):
        read_pins(path)
