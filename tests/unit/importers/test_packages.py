"""The packages that an import takes from a master's requirements."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from fenshu.environment import resolve
from fenshu.importers.draft import Draft
from fenshu.importers.packages import choose_packages


@pytest.mark.parametrize(
    "export",
    [
        "_libgcc_mutex=0.1=main\nemcee=3.1.4=pyhd8ed1ab_0\nnumpy=1.21.5=py39h6c91a56_3\nzlib=1.2.13=h5eee18b_0",
        "name: lab\nchannels:\n- defaults\ndependencies:\n- zlib=1.2.13\n- pip:\n- emcee==3.1.4",
        "@EXPLICIT\nhttps://example.org/noarch/emcee-3.1.4-pyhd8ed1ab_0.conda",
        "anyio @ file:///croot/anyio_1644481695334/work\nconda==23.1.0\nemcee==3.1.4",
    ],
)
def test_a_conda_export_gives_one_note_and_only_what_is_imported(monkeypatch, export):
    monkeypatch.setattr(resolve, "pins_for", lambda python, lines: SimpleNamespace(modules=("emcee",)))
    draft = Draft(set())
    draft.requirements += export.split("\n")
    draft.files["helper.py"] = b"import emcee, numpy"
    choose_packages(draft, Path("lab.ipynb"))
    assert draft.packages == {"emcee": "emcee"}
    assert len(draft.notes) == 1
