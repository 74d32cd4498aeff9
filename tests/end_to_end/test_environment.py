"""Real builds and resolutions, and real failures with no network."""

import json
import os
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import metadata

import pytest

from fenshu.course.author_errors import AuthorError
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.environment.installed import installed_versions
from fenshu.environment.interpreter import RUNNING, python_for
from fenshu.environment.lock import Lock
from fenshu.environment.pins import BASE, BASE_MODULES, FILE, Pins
from fenshu.environment.prefix import STAMP, WHY, name_for
from fenshu.environment.resolve import Unresolvable, pins_for
from fenshu.release.package.archives import write_tree
from fenshu.release.package.environment_files import bundle_files
from fenshu.release.package.packages import packages_of
from running import ROOT, copy_of_mini_course, run

OTHER_PYTHON = "3.12" if RUNNING == "3.13" else "3.13"
SMALL = Pins(RUNNING, ("six==1.16.0", "colorama==0.4.6 ; sys_platform == 'win32'"), ("colorama", "six"))
FOREIGN = Pins(OTHER_PYTHON, SMALL.requirements, SMALL.modules)
ASK = """
import sys, pathlib
from fenshu.environment.interpreter import python_for
from fenshu.environment.pins import read_pins
python = python_for(read_pins(pathlib.Path(sys.argv[1])), build=sys.argv[2] == "build")
print(python.notice or python.executable)
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FENSHU_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def unplug(monkeypatch):
    """Sends everything through a proxy on a loopback port that we hold, and where nothing answers."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))

        def go_offline(silently=False):
            if silently:
                port.listen()
            for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
                value = "" if name == "no_proxy" else f"http://127.0.0.1:{port.getsockname()[1]}"
                monkeypatch.setenv(name, value)
                monkeypatch.setenv(name.upper(), value)
            monkeypatch.setenv("UV_HTTP_RETRIES", "0")

        yield go_offline


def ask(python, pins, folder, build="find", flags=()):
    """Asks `python_for` in another process."""
    if not (folder / FILE).exists():
        (folder / FILE).write_bytes(pins.dumps())
    return run(python, *flags, "-c", ASK, folder / FILE, build, PYTHONPATH=str(ROOT / "autograder"))


def test_the_base_is_colabs_and_needs_no_network(unplug, cache):
    unplug()
    pins = pins_for("3.13", ["matplotlib", "Pillow", "numpy>=2", "ipywidgets"])
    assert pins == BASE and not cache.exists()
    colab = {"numpy": "2.1.3", "matplotlib": "3.10.0", "pillow": "11.3.0", "tqdm": "4.67.3"}
    for platform in ("linux", "darwin", "win32"):
        assert colab.items() <= pins.versions(platform).items()
        assert ("pyseccomp" in pins.versions(platform)) == (platform == "linux")
    assert {"PIL", "IPython", "mpl_toolkits", "msgspec"} <= set(BASE_MODULES)
    assert {"pandas", "jinja2", "otter", "fenshu"}.isdisjoint(BASE_MODULES)


def test_finding_needs_only_the_standard_library(tmp_path):
    notice = ask(sys.executable, FOREIGN, tmp_path, flags=["-S"]).stdout
    assert f"Python {RUNNING}, not {OTHER_PYTHON}; no six" in notice and "pending" in notice


def test_another_python_is_built_readable_by_all_and_found_again(tmp_path, cache, monkeypatch, unplug):
    (tmp_path / "uv.toml").write_text("not TOML")
    (tmp_path / "uploads").mkdir()
    for name in ("uv.py", "pip.py", "rattler.py", "venv.py", "pyproject.toml"):
        (tmp_path / "uploads" / name).write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.chdir(tmp_path / "uploads")
    mask = os.umask(0o077)
    try:
        python = python_for(FOREIGN)
    finally:
        os.umask(mask)
    assert python.notice == "" and not (tmp_path / "ran").exists()
    versions = run(
        python.executable, "-I", "-c", "import six, sys; print(six.__version__, sys.version)"
    ).stdout
    assert versions.startswith(f"1.16.0 {OTHER_PYTHON}.")
    prefix = cache / name_for(FOREIGN)
    assert {path.stat().st_mode & 0o777 for path in (cache, prefix, *prefix.rglob("*"))} == {0o644, 0o755}

    unplug()
    monkeypatch.chdir(tmp_path)
    assert python_for(FOREIGN, build=False) == python
    monkeypatch.setenv("FENSHU_CACHE", str(tmp_path / "another"))
    assert ask(python.executable, FOREIGN, tmp_path).stdout.strip() == python.executable
    monkeypatch.setenv("FENSHU_CACHE", str(cache))
    cache.chmod(0o777)
    assert "other users can write" in python_for(FOREIGN).why


def test_processes_share_one_build_over_the_remains_of_a_killed_one(tmp_path, cache):
    prefix = cache / name_for(SMALL)
    write_tree(prefix, {"bin/python": b"", "downloads/half.whl": b"", WHY: b"its build was interrupted"})
    (tmp_path / FILE).write_bytes(SMALL.dumps())
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: ask(sys.executable, SMALL, tmp_path, "build"), range(3)))
    assert {answer.stdout.strip() for answer in answers} == {str(prefix / "bin/python")}
    assert sum("Building" in answer.stderr for answer in answers) == 1
    assert not (prefix / "downloads").exists()
    assert run(prefix / "bin/python", "-c", "import six; print(six.__version__)").stdout == "1.16.0\n"


@pytest.mark.parametrize(
    ("pins", "silently", "why"),
    [
        (SMALL, False, "installing the packages"),
        (FOREIGN, False, "fetching Python"),
        (FOREIGN, True, "not answer"),
    ],
)
def test_offline_the_running_interpreter_stands_in_and_says_so(unplug, cache, pins, silently, why):
    unplug(silently)
    python = python_for(pins)
    assert python.executable == sys.executable
    assert f"six {metadata.version('six')}, not 1.16.0" in python.differences
    assert why in python.why and why in python.notice and "Traceback" not in python.notice
    assert not (cache / name_for(pins)).exists()


def test_a_stated_version_wins_then_colabs_and_a_first_choice_is_remembered(unplug):
    wanted = ["tqdm==4.66.5", "pandas", "PyYAML"]
    pins = pins_for("3.13", wanted)
    assert {"tqdm": "4.66.5", "pandas": "2.2.3", "numpy": "2.1.3"}.items() <= pins.versions().items()
    assert {"pandas", "yaml", "pytz", *BASE_MODULES} <= set(pins.modules)
    unplug()
    assert pins_for("3.13", wanted[::-1]) == pins


def test_a_package_that_needs_pytorch_gets_a_cpu_build_and_changes_no_locked_version(capsys):
    earlier = Lock(("toolz",), replace(BASE, requirements=(*BASE.requirements, "toolz==0.12.0")))
    pins = pins_for("3.13", ["toolz", "torchvision"], earlier)
    linux = pins.versions("linux")
    assert earlier.pins.versions("linux").items() <= linux.items()
    assert linux["torch"] == pins.versions("darwin")["torch"] == pins.versions("win32")["torch"]
    assert "sympy" in linux and not [name for name in linux if name.startswith(("nvidia", "cuda", "triton"))]
    assert {"torch", "torchvision", "sympy"} <= set(pins.modules)
    assert "Downloading" not in capsys.readouterr().err


def test_offline_what_is_installed_is_pinned(unplug, cache, capsys):
    unplug()
    pins = pins_for("3.13", ["scikit-learn"])
    assert pins.versions()["scipy"] == installed_versions()["scipy"] and pins.versions()["numpy"] == "2.1.3"
    assert "sklearn" in pins.modules and "unchecked" in capsys.readouterr().err
    assert not list(cache.glob("*.json"))
    with pytest.raises(Unresolvable, match="Release once with a network"):
        pins_for("3.13", ["seaborn"])


def mini_with(tmp_path, lines, cell=""):
    course = copy_of_mini_course(tmp_path)
    settings = course / "assignments/mini/assignment.toml"
    settings.write_text(f"{lines}\n{settings.read_text(encoding='utf-8')}", encoding="utf-8")
    for lesson in settings.parent.glob("lesson.*.md"):
        lesson.write_text(f"{lesson.read_text(encoding='utf-8')}\n```python\n{cell}\n```\n", encoding="utf-8")
    with opened(Course(course), "mini") as assignment:
        return packages_of(assignment)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("python = 3.10", "in quotes"),
        ('python = "3.9"', "3.10 or later"),
        ('notebook_packages = ["two words"]', "is not a package"),
        ('notebook_packages = ["tqdm==0.0.99"]', "no version of tqdm"),
        ('notebook_packages = ["scipy==1.18.1", "numpy==1.26.4"]', "state versions that agree"),
    ],
)
def test_the_author_is_sent_to_the_key(tmp_path, line, said):
    with pytest.raises(AuthorError, match=f"assignment.toml:2: .*{said}"):
        mini_with(tmp_path, f'packages = ["pillow"]\n{line}')


def test_what_the_lesson_imports_of_the_packages_is_preloaded(tmp_path):
    cell = "%matplotlib inline\nimport tqdm\nfrom PIL import Image"
    packages = mini_with(tmp_path, 'packages = ["pillow"]\nnotebook_packages = ["tqdm"]', cell)
    assert packages.pins == BASE and packages.preload == ("PIL", "PIL.Image")


def lay_out(root, pins, grader):
    """Writes a bundle with the real scripts and the real environment package, and `grader` for a grader."""
    package = ROOT / "autograder/fenshu"
    files = {"bundle.json": b"{}", "grader/fenshu/__init__.py": b"", "grader/fenshu/on_gradescope.py": grader}
    write_tree(root / "source", bundle_files(pins) | files)
    shutil.copytree(package / "environment", root / "source/grader/fenshu/environment")
    shutil.copy(package / "errors.py", root / "source/grader/fenshu")
    return root / "source"


def test_setup_falls_back_loudly_when_the_python_cannot_be_had(tmp_path):
    pins = Pins("3.99", ("pyseccomp==0.1.2", "six==1.16.0", "tomli==0.0.99"), ())
    source, prefix = lay_out(tmp_path, pins, b""), tmp_path / "environment"
    (tmp_path / "temporary").mkdir()
    done = run(
        "bash", source / "setup.sh", FENSHU_ENVIRONMENT=str(prefix), TMPDIR=str(tmp_path / "temporary")
    )
    assert "Step 4 of 4" in done.stdout and f"It has Python {RUNNING}, not 3.99; tomli" in done.stderr
    assert not (prefix / STAMP).exists() and not list((tmp_path / "temporary").iterdir())
    notice = ask(prefix / "bin/python", pins, tmp_path).stdout
    assert "fetching Python 3.99 failed" in notice and "six" not in notice


def test_setup_leaves_a_folder_of_other_files_alone(tmp_path):
    (tmp_path / FILE).write_bytes(SMALL.dumps())
    done = run(
        sys.executable, "-m", "fenshu.environment.for_gradescope", tmp_path / FILE, tmp_path, check=False
    )
    assert done.returncode == 1 and "not fenshu's" in done.stderr and (tmp_path / FILE).exists()


def test_a_failed_grader_leaves_no_results_and_saw_no_secrets(tmp_path):
    source = lay_out(
        tmp_path, SMALL, b"import json, os; print(json.dumps(dict(os.environ))); raise SystemExit(3)"
    )
    write_tree(tmp_path, {"results/results.json": b'{"score": 100}'})
    done = run("bash", source / "run_autograder", check=False, FENSHU_ENVIRONMENT=sys.prefix, TOKEN="secret")
    seen = json.loads(done.stdout)
    assert done.returncode == 3 and not (tmp_path / "results/results.json").exists()
    assert "TOKEN" not in seen and seen["OMP_NUM_THREADS"] == "1" and "FENSHU_CACHE" in seen
