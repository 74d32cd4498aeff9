#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. The system's Python is left as it is.
set -euo pipefail
trap 'echo "setup.sh failed at line $LINENO: this autograder will not work." >&2' ERR
umask 022

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
[ -f "$source_dir/bundle.json" ] || source_dir=/autograder/source
environment=$(realpath -m "${FENSHU_ENVIRONMENT:-/opt/fenshu}")
cd "$source_dir/grader"

step() { echo "[$SECONDS s] $*"; }

step "Step 1 of 4: the system's Python and libseccomp."
if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io \
        python3 python3-venv libseccomp2 ca-certificates
    apt-get clean
    rm -f /var/lib/apt/lists/*_*
fi
python3 -c 'import sys; sys.exit(0 if sys.version_info >= (3, 10) else "Choose a base image with Python 3.10 or later.")'

step "Step 2 of 4: the tools that build the environment. They are removed afterwards."
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
python3 -m venv "$tools"
install_tool() {
    "$tools/bin/python" -m pip install --quiet --no-cache-dir --no-compile --disable-pip-version-check \
        --only-binary :all: "$1"
}
install_tool "uv=={{ uv }}"
install_tool "py-rattler=={{ rattler }}" || echo "WARNING: without py-rattler, no other Python can be fetched." >&2

step "Step 3 of 4: the release's Python and packages."
# An image is built once, so here it pays to be patient with the network.
UV_HTTP_RETRIES=${UV_HTTP_RETRIES:-4} "$tools/bin/python" -B -m fenshu.environment.for_gradescope \
    "$source_dir/environment.json" "$environment"

step "Step 4 of 4: the grader."
"$environment/bin/python" -E -s -m compileall -q .
"$environment/bin/python" -E -s - "$source_dir/environment.json" <<'END'
import pathlib, sys
import pyseccomp, fenshu.on_gradescope
from fenshu.environment.interpreter import python_for
from fenshu.environment.pins import read_pins

if notice := python_for(read_pins(pathlib.Path(sys.argv[1])), build=False).notice:
    print("!" * 79, f"WARNING: {notice}", "!" * 79, sep="\n", file=sys.stderr)
END
step "The autograder is ready, on $("$environment/bin/python" --version)."
