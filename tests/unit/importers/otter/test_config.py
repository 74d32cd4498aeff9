"""The files that an Otter master's config names."""

import pytest

from fenshu.errors import UserError
from fenshu.importers.draft import Draft, Origin
from fenshu.importers.otter.config import read_config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp950"])
def test_requirements_are_read_as_windows_writes_them(tmp_path, encoding):
    (tmp_path / "requirements.txt").write_bytes("# 套件\r\nscipy\r\npandas>=2\r\n".encode(encoding))
    draft = Draft(set())
    read_config(Origin(tmp_path / "lab.ipynb"), {}, draft)
    assert draft.requirements == ["scipy", "pandas>=2"]


@pytest.mark.parametrize("text", ["files: [a.csv", "- a.csv"])
def test_a_config_file_that_holds_no_settings_is_named(tmp_path, text):
    (tmp_path / "course.yml").write_text(text)
    with pytest.raises(UserError, match="course.yml: its settings are not YAML"):
        read_config(Origin(tmp_path / "lab.ipynb"), {"config_file": "course.yml"}, Draft(set()))
