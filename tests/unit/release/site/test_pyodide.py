"""Chooses packages for a browser, from a folder of synthetic wheels."""

import json

import pytest

from fenshu.environment.tools import Tools
from fenshu.release.package.archives import zipped
from fenshu.release.site.application import unzipped
from fenshu.release.site.pyodide import LOCK, NotForBrowsers, listing_entry, with_packages

OWN_SITE = "https://pyodide.invalid/full"
WASM = "cp314-cp314-pyemscripten_2026_0_wasm32"
WHEELS = {
    **dict.fromkeys(("micropip", "ipython", "jedi", "comm"), ("py3-none-any",)),
    "numpy": (WASM,),
    "charts": ("py3-none-any", "pandas", "colorama ; sys_platform == 'win32'"),
    "trainer": ("py3-none-any", "torch"),
    "fast": ("cp314-cp314-manylinux2014_x86_64",),
}


@pytest.fixture
def packages_for(tmp_path):
    for name, (tag, *needs) in WHEELS.items():
        about = [
            f"Metadata-Version: 2.1\nName: {name}\nVersion: 1",
            *(f"Requires-Dist: {line}" for line in needs),
        ]
        texts = {
            "METADATA": "\n".join(about),
            "WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}",
        }
        files = {f"{name}-1.dist-info/{file}": text.encode() for file, text in texts.items()} | {
            f"{name}.py": b""
        }
        files[f"{name}-1.dist-info/RECORD"] = "".join(f"{file},,\n" for file in files).encode()
        (tmp_path / f"{name}-1-{tag}.whl").write_bytes(zipped(files))
    (tmp_path / "simple").mkdir()
    tools = Tools(tmp_path)
    tools.variables = {
        "UV_FIND_LINKS": str(tmp_path),
        "UV_INDEX_URL": (tmp_path / "simple").as_uri(),
        "UV_OFFLINE": "1",
    }
    listed = {
        name: listing_entry(name, "1", [name], [])
        for name in ("micropip", "ipython", "jedi", "numpy", "pandas")
    }
    for name in ("numpy", "pandas"):
        listed[name]["file_name"] = f"{name}-1-{WASM}.whl"
    lock = {"info": {"python": "3.14.2", "abi_version": "2026_0"}, "packages": listed}
    core = {LOCK: json.dumps(lock).encode()}
    return lambda *wanted: with_packages(core, OWN_SITE, wanted, {}, tools, tmp_path / "target")


def test_numpy_and_pure_python_are_carried_and_the_rest_stays_on_pyodides_site(packages_for):
    files = packages_for("charts")
    listed = json.loads(files[LOCK])["packages"]
    assert listed["pandas"]["file_name"] == f"{OWN_SITE}/pandas-1-{WASM}.whl"
    assert (listed["charts"]["depends"], listed["charts"]["imports"]) == (["pandas"], ["charts"])
    for name in ("numpy", "charts", "comm"):
        assert f"{name}.py" in unzipped(files[listed[name]["file_name"]])


@pytest.mark.parametrize(
    ("name", "cause"), [("fast", "`fast`.*no build"), ("trainer", "`trainer` needs `torch`")]
)
def test_a_package_that_a_browser_cannot_have_is_named(packages_for, name, cause):
    with pytest.raises(NotForBrowsers, match=cause):
        packages_for(name)
