"""Starting the container from the instructor's machine."""

from running import ROOT, fenshu

OLD_BUNDLE = ROOT / "tests/support/stored/format-1.zip"


def test_without_an_engine_the_container_is_refused(tmp_path):
    (tmp_path / "class").mkdir()
    done = fenshu(
        "grade",
        OLD_BUNDLE,
        tmp_path / "class",
        "--out",
        tmp_path / "out",
        "--container",
        check=False,
        PATH=str(tmp_path),
    )
    assert done.returncode == 1 and "needs Docker or Podman" in done.stderr
