#!/usr/bin/env bash
# Runs a released bundle as Gradescope would, in a bare Debian root, and then from a system Python 3.10.
#
#   scripts/gradescope_check.sh [dist/ID]
#
#   PYTHON310           a Python 3.10; by default conda-forge's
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

fetched=$project/build/python-3.10
if [ -z "${PYTHON310:-}" ] && [ ! -d "$fetched" ]; then
    echo "Fetching Python 3.10 from conda-forge into $fetched. It is kept for later runs."
    downloads=$(mktemp -d)
    (cd "$downloads" && "$project/.venv/bin/python" -m fenshu.environment.conda_forge install 3.10 "$fetched") ||
        { rm -rf "$fetched"; fail "Python 3.10 could not be fetched. Name one in PYTHON310."; }
    rm -rf "$downloads"
fi
python310=${PYTHON310:-$fetched/bin/python3.10}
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
