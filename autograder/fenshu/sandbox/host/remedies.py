"""What to tell an instructor whose machine cannot sandbox submissions, by the kind of machine."""

import platform
from pathlib import Path

_REFUSAL = """\
This machine has no sandbox to keep submissions from your files, so nothing was graded.
  ({why})
Ways forward:
{ways}
  - upload the bundle to Gradescope, which has a sandbox of its own;
  - if you trust every submission as you trust your own code, run `fenshu grade --no-wall`."""

# For each kind of machine: the engine to install, and how else it can get a sandbox.
_SYSTEMS = {
    "macos": ("Docker Desktop or Podman Desktop", ""),
    "windows": ("Docker Desktop", "install fenshu in WSL 2, and keep the course outside /mnt/c"),
    "wsl": (
        "Docker Desktop",
        "run `wsl --update`, and keep the course, TMPDIR and FENSHU_CACHE outside /mnt/c",
    ),
    "container": (
        "Docker or Podman on the host, and run fenshu there",
        "update Docker Desktop, whose kernel lacked Landlock before 2026",
    ),
    "rhel": (
        "Podman, with `sudo dnf install podman`",
        "update to a late RHEL 9, since RHEL 8 and early 9 lack Landlock",
    ),
    "ubuntu": (
        "Docker, with `sudo apt install docker.io`",
        "grade on Ubuntu 22.04 or later, with libseccomp2",
    ),
    "linux": ("Docker or Podman", "grade on Linux 5.13 or later, with Landlock and libseccomp"),
}


def refusal(why: str, system: str = "") -> str:
    engine, other = _SYSTEMS[system or _this_system()]
    ways = [f"add `--container` to `fenshu grade`; for that, install {engine}"]
    if other:
        ways.append(other)
    return _REFUSAL.format(why=why, ways="\n".join(f"  - {way};" for way in ways))


def engine_to_install() -> str:
    return _SYSTEMS[_this_system()][0]


def system_of(name: str, kernel: str, distribution: str, is_container: bool) -> str:
    if name != "Linux":
        return "windows" if name == "Windows" else "macos"
    if is_container:
        return "container"
    if "microsoft" in kernel.lower():
        return "wsl"
    return next((family for family in ("rhel", "ubuntu") if family in distribution.split()), "linux")


def _this_system() -> str:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    is_container = any(Path(marker).exists() for marker in ("/.dockerenv", "/run/.containerenv"))
    distribution = f"{release.get('ID', '')} {release.get('ID_LIKE', '')}"
    return system_of(platform.system(), platform.release(), distribution, is_container)
