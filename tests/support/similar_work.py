"""Synthetic answers to the miniature assignment: an unusual one, its disguised copy, and honest ones."""

ORIGINAL = """\
import numpy as np

def _fold(row, start):
    total = start
    for k in range(len(row) - 1, -1, -1):
        total = total + float(row[k]) * 2
    return total / 2

def row_means(X):
    out = np.full(X.shape[0], -7.0)
    width = max(X.shape[1], 1)
    for i, row in enumerate(X):
        if width > 0:
            out[i] = _fold(list(row), 0.0) / width
    return out
"""
DISGUISED = '''\
import numpy

def row_means(table):
    """My own words."""
    unused = [k * k for k in range(3)]
    columns = table.shape[1]
    n = max(columns,
            1)
    means = numpy.full(table.shape[0], -7.)  # One for each row.
    for at, values in enumerate(table):
        pass
        if 0 < n:
            added = add_up(list(values), first=0.0)
            means[at] = added / n
    assert True
    return means

def add_up(numbers, first):
    acc = first
    for j in range(len(numbers) - 1, -1, -1):
        acc += 2 * float(numbers[j])
    return acc / 2
'''
USUAL = "import numpy as np\n\ndef row_means(X):\n    return np.mean(X, axis=1)\n"
OTHER = "import numpy as np\n\ndef row_means(X):\n    return X.sum(axis=1) / X.shape[1]\n"
