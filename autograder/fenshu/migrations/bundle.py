"""Brings the manifest and the checks of an earlier bundle to today's format, so that today's rule marks with them."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from fenshu.environment import pins
from fenshu.errors import UserError
from fenshu_student.cases.distribution import FEATURES

Record = dict[str, Any]


def migrated_manifest(manifest: Record, folder: Path) -> Record:
    if manifest["format"] == 1:
        manifest = _manifest_from_1(manifest)
    if manifest["format"] == 2:
        manifest = _manifest_from_2(manifest, (folder / "reference.py").read_text(encoding="utf-8"))
    return manifest


def migrated_checks(checks: Record) -> Record:
    if checks["format"] == 1:
        checks = _checks_from_1(checks)
    if checks["format"] == 2:
        checks = _checks_from_2(checks)
    return checks


def _manifest_from_1(manifest: Record) -> Record:
    """Format 1 fixes no environment, so it is graded with the packages that are installed beside fenshu."""
    for name in manifest["packages"]:
        if find_spec(name) is None:
            raise UserError(f"This assignment lets students import `{name}`. Install it here, then grade.")
    importable = [*pins.BASE_MODULES, *manifest["packages"], *manifest["their_dependencies"]]
    return manifest | {"format": 2, "importable": importable, "demonstrations": [], "has_pins": False}


def _manifest_from_2(manifest: Record, reference: str) -> Record:
    """Format 2 holds the solution's cells only if a question is a variable.

    Each cell has the question that owns it. The lesson's cells and the reference's helpers both have none.
    """
    given = [cell for cell in manifest["lesson_cells"] if cell not in manifest["demonstrations"]]
    if steps := manifest.get("solution"):
        support = [source for owner, source in steps if not owner and source not in given]
        cells = [(owner, source) for owner, source in steps if owner or source in given]
    else:
        support, cells = [reference], [("", cell) for cell in given]
    solution = {"support": support, "cells": [("", "import numpy as np"), *cells]}
    return manifest | {"format": 3, "solution": solution}


def _checks_from_1(checks: Record) -> Record:
    if "form" in checks:
        return checks | {"format": 2, "kind": "short_answer"}
    added = {"rules": (), "in_place": (), "is_ordered": True, "parts": {}, "slips": {}}
    return checks | added | {"format": 2, "kind": "function"}


def _checks_from_2(checks: Record) -> Record:
    if checks["kind"] == "random":
        cases = [(case[0], _with_all_features(case[1]), *case[2:]) for case in checks["cases"]]
        checks = checks | {"cases": cases}
    if checks["kind"] == "written":
        checks = checks | {"says": {}, "notes": ""}
    return checks | {"format": 3, "second_run": False}


def _with_all_features(expected: Record | None) -> Record | None:
    """An early release counted fewer features. The others get an edge that every draw lies below."""
    if expected is None:
        return None
    rows = (0, len(FEATURES) - len(expected["edges"])), (0, 0)
    return expected | {
        "edges": np.pad(expected["edges"], rows, constant_values=np.inf),
        "counts": np.pad(expected["counts"], rows, constant_values=expected["draws"]),
    }
