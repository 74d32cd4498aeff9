"""nbgrader's config file."""

import pytest

from fenshu.course.load import opened
from fenshu.errors import UserError
from fenshu.importers.command import read_draft
from masters import code, notebook
from sample_masters import CONFIG, FLAWED, imported


def test_nbgraders_config_is_read_without_running_it(tmp_path):
    header = 'c.IncludeHeaderFooter.header = "top.ipynb"\nraise SystemExit'
    (tmp_path / "nbgrader_config.py").write_text(CONFIG + header, encoding="utf-8")
    (tmp_path / "top.ipynb").write_bytes(notebook(code("NAME = ''")))
    (tmp_path / "source").mkdir()
    for name, content in {"a.corrige": "1", "helper.py": "# DEBUT\nx = 1\n# FIN", "data.txt": "1"}.items():
        (tmp_path / "source" / name).write_text(content)
    course = imported(tmp_path, one=notebook(*FLAWED))
    with opened(course, "lab") as assignment:
        assert [*assignment.files] == ["data.txt"] and assignment.lesson[0].text == "NAME = ''"
    (tmp_path / "nbgrader_config.py").write_text("c.ClearSolutions.begin_solution_delimeter = WORD")
    with pytest.raises(UserError, match="Write out the value on line 1"):
        read_draft(course, [tmp_path / "source"])
