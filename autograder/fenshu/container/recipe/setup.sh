#!/usr/bin/env bash
# Builds the image: fenshu, and the Python and packages of one release. It holds no secret.
set -euo pipefail
umask 022
cd "$(dirname "${BASH_SOURCE[0]}")"

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io \
    python3 python3-venv libseccomp2 ca-certificates tzdata tini
apt-get clean

python3 -m venv /opt/grader
python=/opt/grader/bin/python
"$python" -m pip install --quiet --no-cache-dir --no-compile --disable-pip-version-check --requirement requirements.txt
cp -R packages/. "$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
chmod -R a+rX /opt/grader

# Grading has no network, so the release's environment is built now.
"$python" -I - <<'END'
import pathlib, sys
from fenshu.environment.interpreter import python_for
from fenshu.environment.pins import FILE, read_pins

if pathlib.Path(FILE).exists():
    sys.exit(python_for(read_pins(pathlib.Path(FILE))).notice or None)
END

# Docker Desktop's mounts ignore file modes, so everything is mounted below a folder that only root can enter.
install -d -m 700 /autograder
