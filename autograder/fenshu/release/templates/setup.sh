#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. The system's Python is left as it is.
set -euo pipefail
trap 'echo "setup.sh failed at line $LINENO: this autograder will not work." >&2' ERR
umask 022

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
[ -f "$source_dir/bundle.json" ] || source_dir=/autograder/source
environment=${FENSHU_ENVIRONMENT:-/opt/fenshu}

if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io \
        python3 python3-venv libseccomp2 ca-certificates
    apt-get clean
    rm -f /var/lib/apt/lists/*_*
fi
python3 -c 'import sys; sys.exit(0 if sys.version_info >= (3, 10) else "Choose a base image with Python 3.10 or later.")'

python3 -m venv "$environment"
"$environment/bin/python" -m pip install --quiet --no-cache-dir --disable-pip-version-check \
    --requirement "$source_dir/requirements.txt"
"$environment/bin/python" -m compileall -q "$source_dir/grader"
PYTHONPATH="$source_dir/grader" "$environment/bin/python" -c \
    'import IPython, psutil, pyseccomp, fenshu.on_gradescope{% for module in modules %}, {{ module }}{% endfor %}'
echo "The autograder is ready."
