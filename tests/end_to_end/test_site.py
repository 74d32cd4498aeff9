"""`release --site`, around a stand-in for JupyterLite and Pyodide. `make site-check` tries the real ones."""

import json
import shutil
from importlib import metadata

import pytest
from msgspec.structs import replace

from fenshu.course.folder import Course
from fenshu.course.settings import read_settings
from fenshu.errors import UserError
from fenshu.release.package.archives import read_tree
from fenshu.release.package.publish import is_current
from fenshu.release.site.application import unzipped
from fenshu.release.site.command import add_site, release_with_site
from running import copy_of_mini_course, fenshu

KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
APPLICATION = {
    "lab/index.html": b"<html><head></head></html>",
    "jupyter-lite.json": json.dumps({"jupyter-config-data": {"litePluginSettings": {KERNEL: {}}}}).encode(),
    "static/pyodide/pyodide-lock.json": b'{"packages": {"numpy": {}, "matplotlib": {}}}',
}


@pytest.fixture
def released(mini_dist, tmp_path):
    return shutil.copytree(mini_dist, tmp_path / "dist/mini")


@pytest.fixture
def settings(mini_dist):
    return read_settings(mini_dist.parents[1] / "assignments/mini/assignment.toml")


def test_all_that_a_site_holds_of_the_course_is_in_a_handout_that_was_searched_for_leaks(released, settings):
    (released / "student/en/notes.py").write_text("SECRET")
    add_site(released, "mini", settings, APPLICATION)
    site = read_tree(released / "site")
    (archive,) = (unzipped(data) for name, data in site.items() if name.endswith(".whl"))
    handouts = {
        language: unzipped((released / f"mini-{language}.zip").read_bytes()) for language in ("en", "zh-TW")
    }
    added = {name for name, data in archive.items() if handouts["en"].get(name) != data}
    assert added == {"tests/numpy-version.txt", "fenshu_handout-0.dist-info/METADATA"}
    for language, notebook in (("en", "mini.ipynb"), ("zh-TW", "mini-zh-TW.ipynb")):
        loose, handout = read_tree(released / "site/files" / language), handouts[language]
        assert loose.pop("README.txt")
        assert loose == {notebook: handout["mini.ipynb"], "scale.txt": handout["scale.txt"]}
        link = f'url=../../lab/index.html?path={language}/{notebook}"'
        assert link in site[f"open/{language}/index.html"].decode()
    assert not any(b"SECRET" in data for data in site.values())


def test_a_release_with_its_site_is_still_up_to_date_and_is_replaced_without_a_copy(released, settings):
    for title in ("First", "<b>Second"):
        add_site(released, "mini", replace(settings, title=title), APPLICATION)
    assert is_current(released, json.loads((released / "release.json").read_text())["source"])
    assert [path.name for path in released.parent.iterdir()] == ["mini"]
    assert "&lt;b&gt;Second" in (released / "site/index.html").read_text(encoding="utf-8")


def test_the_lessons_packages_load_with_the_checks(released, settings):
    add_site(released, "mini", replace(settings, notebook_packages=("Matplotlib>=3",)), APPLICATION)
    lock = json.loads((released / "site/static/pyodide/pyodide-lock.json").read_bytes())
    assert lock["packages"]["fenshu-handout"]["depends"] == ["matplotlib", "numpy"]


def test_a_handout_that_was_changed_after_its_release_is_not_published(released, settings):
    shutil.copy(released / "autograder.zip", released / "mini-en.zip")
    with pytest.raises(UserError, match="changed"):
        add_site(released, "mini", settings, APPLICATION)


def test_pytorch_is_refused_before_anything_is_fetched_or_written(tmp_path):
    course = copy_of_mini_course(tmp_path)
    path = course / "assignments/mini/assignment.toml"
    path.write_text('packages = ["torch"]\n' + path.read_text(encoding="utf-8"), encoding="utf-8")
    before = read_tree(course)
    done = fenshu("release", "--site", cwd=course, check=False)
    assert done.returncode == 1 and "assignment.toml:1" in done.stderr and "`torch`" in done.stderr
    assert read_tree(course) == before


def test_without_jupyterlite_the_error_names_the_extra(tmp_path, monkeypatch):
    def missing(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", missing)
    with pytest.raises(UserError, match=r"fenshu\[site\]"):
        release_with_site(Course(copy_of_mini_course(tmp_path)), "mini")
