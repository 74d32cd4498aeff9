#!/usr/bin/env bash
# Grades a class with `fenshu grade --container` in the bare root of gradescope_check.sh, and without it.
# The two must give the same grades.
#
#   scripts/container_check.sh BUNDLE CLASS [WORKSHEET]
#
#   BARE_ROOT   default build/debian-bookworm, which `make gradescope-check` makes
set -euo pipefail

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export BARE_ROOT=${BARE_ROOT:-$project/build/debian-bookworm}
[ -d "$BARE_ROOT" ] || { echo "There is no $BARE_ROOT. Run \`make gradescope-check\` first." >&2; exit 1; }

IMAGES=$(mktemp -d)
export IMAGES
trap 'rm -rf --one-file-system "$IMAGES"' EXIT
printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$project/.venv/bin/python" "$project/scripts/gradescope_check/engine.py" >"$IMAGES/docker"
chmod +x "$IMAGES/docker"
grade() { PATH=$IMAGES:$PATH "$project/.venv/bin/fenshu" grade "$@"; }

grade "$1" "$2" ${3:+--worksheet "$3"} --out "$IMAGES/inside" --container
grade "$1" "$2" ${3:+--worksheet "$3"} --out "$IMAGES/outside" >/dev/null
for file in grades.csv ${3:+moodle.csv}; do
    diff "$IMAGES/inside/$file" "$IMAGES/outside/$file"
done

# With the mounts' folder opened, the self-test must refuse to grade.
chmod 755 "$IMAGES"/fenshu-grader-*/autograder
if grade "$1" "$2" --out "$IMAGES/open" --container >"$IMAGES/refusal" 2>&1; then
    echo "It graded, though the mounts were open to a worker." >&2
    exit 1
fi
grep "a worker can read /autograder/" "$IMAGES/refusal"
echo "container-check passed."
