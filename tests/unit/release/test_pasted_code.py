"""A solution that stands in the handout stops the release, and code that anybody might write does not."""

import ast
from pathlib import Path
from types import SimpleNamespace

import pytest

from fenshu.course.assignment import Source
from fenshu.course.author_errors import AuthorError
from fenshu.release.verify.pasted_code import check_no_pasted_code
from mini import notebook

CENTER = "return X - np.mean(X, axis=0)"
LONG = "top = X.max(axis=axis)\n    powers = np.exp(X - top)\n    return powers / (powers.sum() + 1e-9)"


def refused_in(body, text):
    """Lists the kinds of file in which this text counts as a copy of this body."""
    code = f"def f(X, W, axis, predictions):\n    'Contract.'\n    {body}\n"
    source = Source(Path("reference.py"), code, ast.parse(code), None, {})
    assignment = SimpleNamespace(
        secret_sources=[source], mistakes=SimpleNamespace(sources=()), questions=["f"]
    )
    refused = []
    for name, data in {"a.ipynb": notebook(text), "tools.py": text.encode()}.items():
        try:
            check_no_pasted_code(assignment, {name: data})
        except AuthorError as error:
            assert f"`f` also stands in the handout's {name}" in str(error)
            refused.append(name)
    return refused


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (CENTER, CENTER),
        (CENTER, "寫成X-np.mean( X,axis = 0 )即可"),
        (CENTER, "centred = (\n    data\n    - np.mean(data, axis=0,)\n)"),
        ("return np.maximum(X, 0)", "Write `return np.maximum(v, 0)`."),
        ("return X @ W.T", "def g(a, b):\n    return a@b.T  # done"),
        ("return np.einsum('ij->i', X)", 'return np.einsum("ij->i", A)'),
        ("return X.sum(axis=axis)", "return a.sum(axis=k)"),
        ("X = np.asarray(X)\n    return X.sum()", "return X.sum()"),
        (LONG, "m = z.max(axis=k)\ne = np.exp(z - m)\np = e / (e.sum() + 1e-9)"),
    ],
)
def test_a_pasted_solution_is_refused(body, text):
    assert refused_in(body, text) == ["a.ipynb", "tools.py"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("return X", "return X"),
        ("return X + W", "return X + W"),
        ("return predictions - W", "return predictions - W"),
        ("return X @ W + axis", "The scores are `X @ W + b`."),
        ("return np.maximum(X, 0)", "See `np.maximum(x, 0)`."),
        ("return X.sum()", "return X.sum(axis=0) / 2"),
        (CENTER, r"$X - \mathrm{mean}(X)$, with `np.mean(X, axis=0)`"),
        (CENTER, "return X - np.mean(Y, axis=0)"),
        (LONG, "powers = np.exp(X - top)"),
    ],
)
def test_a_formula_or_a_trivial_body_is_not(body, text):
    assert refused_in(body, text) == []
