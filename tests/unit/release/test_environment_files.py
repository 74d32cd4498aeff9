"""The lists of packages in a handout and in a bundle."""

from dataclasses import replace

from fenshu.environment.pins import BASE
from fenshu.release.package.environment_files import (
    bundle_files,
    colab_installs,
    handout_requirements,
    start_lines,
)
from running import ROOT


def test_the_handout_has_the_bundles_versions():
    graded = set(bundle_files(BASE)["requirements.txt"].decode().splitlines())
    handed = set(handout_requirements(BASE).decode().splitlines())
    assert handed - graded == {"ipykernel", "jupyterlab>=4"}
    assert {line.split("==")[0] for line in graded - handed} == {"landlock", "msgspec", "pyseccomp"}
    assert b"msgspec==" in handout_requirements(BASE, ["msgspec"])
    assert colab_installs(["numpy==2.3.1", "Pillow", "scipy==1.15.3", "dask[array]"]) == "scipy 'dask[array]'"


def test_no_list_lets_pip_take_pytorch_for_linux_from_pypi():
    pins = replace(BASE, requirements=("torch==2.14.1",))
    for listed in (handout_requirements(pins), bundle_files(pins)["requirements.txt"]):
        assert [line for line in listed.decode().splitlines() if "torch" in line] == [
            "torch==2.14.1+cpu ; sys_platform == 'linux'",
            "torch==2.14.1 ; sys_platform != 'linux'",
        ]


def test_the_students_pages_show_the_handouts_start_lines():
    for page in ("students.md", "students.zh-TW.md"):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        for lines in start_lines(BASE, "pixels.ipynb").values():
            assert "\n".join(lines) in text


def test_every_system_starts_with_pytorchs_cpu_build():
    lines = start_lines(replace(BASE, requirements=("torch==2.14.1",)), "lab.ipynb")
    assert ["--torch-backend cpu" in start for _, start in lines.values()] == [True] * 3
