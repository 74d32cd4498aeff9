"""The workflow that `fenshu init` writes."""

import json
from importlib import metadata

import pytest
import yaml

from fenshu.course.scaffold import init_course
from running import run

WORKFLOW = ".github/workflows/verify.yml"
GIT = {"vcs_info": {"vcs": "git", "commit_id": "1f2e"}}


def install_step(folder):
    init_course(folder, is_empty=True)
    steps = yaml.safe_load((folder / WORKFLOW).read_text())["jobs"]["verify"]["steps"]
    return next(step for step in steps if "env" in step)


@pytest.mark.parametrize(
    ("origin", "url"),
    [
        (GIT | {"url": "https://example.org/a/fenshu.git"}, "git+https://example.org/a/fenshu.git@1f2e"),
        (GIT | {"url": "https://me:token@example.org/fenshu"}, "git+https://example.org/fenshu@1f2e"),
        (GIT | {"url": "https://example.org/it's"}, ""),
        (GIT | {"url": "ssh://git@example.org/fenshu"}, ""),
        ({"url": "file:///home/me/fenshu", "dir_info": {}}, ""),
        ({}, ""),
    ],
)
def test_the_workflow_installs_the_fenshu_that_wrote_it(tmp_path, monkeypatch, origin, url):
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
    assert install_step(tmp_path)["env"]["FENSHU_URL"] == f"${{{{ secrets.FENSHU_URL || '{url}' }}}}"


@pytest.mark.parametrize("url", ["", "fenshu"])
def test_without_a_url_the_workflow_installs_nothing(tmp_path, url):
    script = "python() { echo installed; }\n" + install_step(tmp_path)["run"]
    done = run("bash", "-ec", script, check=False, FENSHU_URL=url)
    assert done.returncode == 1 and "set FENSHU_URL" in done.stdout and "installed" not in done.stdout


def test_a_workflow_of_that_name_is_kept(tmp_path):
    (tmp_path / WORKFLOW).parent.mkdir(parents=True)
    (tmp_path / WORKFLOW).write_text("mine")
    init_course(tmp_path, is_empty=True)
    assert (tmp_path / WORKFLOW).read_text() == "mine"
