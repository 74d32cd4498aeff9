#!/usr/bin/env bash
# Runs a released bundle as Gradescope would, in a bare Debian root, and then from a system Python 3.10.
#
#   scripts/gradescope_check.sh [dist/ID]
#
#   PYTHON310           a Python 3.10; by default python3.10 from PATH, or the one that uv finds
#   DEBOOTSTRAP_SUITE   default bookworm
#   DEBOOTSTRAP_MIRROR  default debootstrap's own
set -euo pipefail

fail() { echo "gradescope-check: $*" >&2; exit 1; }

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
release=${1:-$project/dist/pixels}
suite=${DEBOOTSTRAP_SUITE:-bookworm}
base=$project/build/debian-$suite

[ "$(id -u)" = 0 ] || fail "run this as root, as Gradescope does."
[ -f "$release/autograder.zip" ] || fail "there is no $release/autograder.zip. Run \`fenshu release\` first."
for tool in debootstrap unshare setpriv; do
    command -v "$tool" >/dev/null || fail "$tool is missing. Install debootstrap and util-linux."
done

find_310() {
    python3.10 -c 'import sys; print(sys.executable)' || "$project/.venv/bin/uv" python find --no-project 3.10
}
python310=${PYTHON310:-$(find_310 2>/dev/null)} || fail "Python 3.10 was not found. Name one in PYTHON310."
# Without these, setup.sh would install packages on this machine.
"$python310" -c 'import ctypes, ensurepip, sys; ctypes.CDLL("libseccomp.so.2"); assert sys.version_info[:2] == (3, 10)' ||
    fail "$python310 must be Python 3.10, with venv and libseccomp."

if [ ! -d "$base" ]; then
    echo "Building a bare Debian $suite in $base. It is kept for later runs."
    rm -rf --one-file-system "$base.part"
    mkdir -p "$base.part"
    unshare --mount --propagation private \
        debootstrap --variant=minbase "$suite" "$base.part" ${DEBOOTSTRAP_MIRROR:+"$DEBOOTSTRAP_MIRROR"} >"$base.log" 2>&1 ||
        fail "debootstrap failed. See $base.log."
    rm -f "$base.part"/var/cache/apt/archives/*.deb "$base.part"/var/lib/apt/lists/*_*
    mv "$base.part" "$base"
fi

exec "$project/.venv/bin/python" "$project/scripts/gradescope_check" "$release" "$base" "$python310"
