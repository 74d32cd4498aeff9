"""Synthetic submissions to the miniature assignment in `mini_course/`."""

import io
import json
import zipfile

ANSWERS = {
    "positive_part": "def positive_part(x):\n    return np.where(x > 0, x, 0)\n",
    "positive_total": "def positive_total(x):\n    return positive_part(x).sum()\n",
    "row_means": "def row_means(X):\n    return X.sum(axis=1) / X.shape[1]\n",
    "long_vector": "def long_vector():\n    return [5, 0]\n",
    "concept_count": "concept_count = 30730\n",
    "concept_pick": "concept_pick = 'b'\n",
}
POINTS = {
    "positive_part": 2,
    "positive_total": 3,
    "row_means": 2.5,
    "long_vector": 1,
    "concept_count": 1,
    "concept_pick": 0.5,
}


def cells(**replaced):
    return ["import numpy as np\n", *(ANSWERS | replaced).values()]


def script(**replaced):
    return "\n".join(cells(**replaced))


RIGHT = script()
WRONG = script(row_means="def row_means(X):\n    return X.mean(axis=0)\n")
"""Loses the 2.5 points of row_means, with the known mistake `averages_columns`."""


def notebook(*sources, **metadata):
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [code | {"id": f"c{i}", "source": source.splitlines(True)} for i, source in enumerate(sources)]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def is_hidden(bundle, question, array):
    """An expression that is false on every public case of the question."""
    (checks,) = (checks for checks in bundle.checks if checks.id == question)
    return f"abs({array}).max() not in {tuple({float(abs(case.arguments[0]).max()) for case in checks.public_part().cases})}"
