"""Lends a bare root this machine's way to its package sources."""

import ast
import os
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

_PIP_SETTINGS = ("index-url", "proxy", "trusted-host", "cert")
_PASSED_ON = ("http_proxy", "https_proxy", "no_proxy", "ssl_cert_file", "uv_index_url", "uv_default_index")
_CERTIFICATES = "/etc/host-certificates.pem"


def lend_network(root: Path) -> dict[str, str]:
    """Returns the environment variables for `setup.sh`."""
    for name in ("resolv.conf", "hosts"):
        shutil.copyfile(Path("/etc", name), root / "etc" / name)
    apt = [line for line in _lines("apt-config", "dump") if "::proxy " in line.lower()]
    variables = setup_variables()
    if certificates := variables.get("PIP_CERT") or ssl.get_default_verify_paths().cafile:
        shutil.copyfile(certificates, f"{root}{_CERTIFICATES}")
        # pip reads the first, and uv and rattler the second.
        variables["PIP_CERT"] = variables["SSL_CERT_FILE"] = _CERTIFICATES
        apt.append(f'Acquire::https::CaInfo "{_CERTIFICATES}";')
    (root / "etc/apt/apt.conf.d/90host").write_text("\n".join([*apt, ""]))
    return variables


def setup_variables() -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if name.lower() in _PASSED_ON}
    settings = dict(line.split("=", 1) for line in _lines(sys.executable, "-m", "pip", "config", "list"))
    for name in _PIP_SETTINGS:
        for section in ("global", "install", ":env:"):
            if value := settings.get(f"{section}.{name}"):
                variables[f"PIP_{name.upper().replace('-', '_')}"] = ast.literal_eval(value)
    return variables


def _lines(*command: str) -> list[str]:
    return subprocess.check_output(command, text=True).splitlines() if shutil.which(command[0]) else []
