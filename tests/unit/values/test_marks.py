"""Figures that show the same marks are alike, however they were drawn, and no others are."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from fenshu_student.kernel.figures import figure_of
from fenshu_student.values import codec
from sample_values import is_right

X, Y, Z = np.array([1.0, 2, 4]), np.array([3.0, 1, 2]), np.array([2.0, 5, 4])
SAMPLE = np.array([0.1, 0.2, 0.3, 0.9, 2.8, 3.3, 3.9])
COUNTS, EDGES = np.histogram(SAMPLE, 4)
GIVEN = {
    "plt": plt, "np": np, "pd": pd, "x": X, "y": Y, "z": Z, "names": ["c", "a", "b"], "sample": SAMPLE,
    "counts": COUNTS, "edges": EDGES, "centres": (EDGES[1:] + EDGES[:-1]) / 2, "at": np.arange(3),
}  # fmt: skip

# Each list holds ways to draw one figure.
FIGURES = {
    "line": [
        "plt.plot(x, y)",
        "plt.subplots()[1].plot(x[::-1], y[::-1], 'ro--'); plt.show()",
        "for i in range(2): plt.plot(x[i : i + 2], y[i : i + 2])",
        "pd.Series(y, x).plot(); plt.axhline(0); plt.close()",
    ],
    "line in another order": ["plt.plot(x[[1, 0, 2]], y[[1, 0, 2]])"],
    "line and points": ["plt.plot(x, y); plt.scatter(x, y)"],
    "line of one point": ["plt.plot([5])"],
    "points": [
        "plt.scatter(x, y)",
        "plt.plot(x, y, 'o')",
        "for a, b in zip(x, y): plt.scatter(a, b)",
        "for a, b in zip(x, y): plt.plot(a, b, marker='o')",
        "plt.scatter(x, y, c=z); plt.colorbar(); plt.scatter([], [])",
    ],
    "points that do not show": ["for a, b in zip(x, y): plt.plot(a, b * 2)"],
    "fewer points": ["plt.scatter(x[:2], y[:2])"],
    "points on a log scale": ["plt.semilogy(x, y, 'o')"],
    "bars": [
        "plt.bar(x, y)",
        "for a, b in zip(x, y): plt.bar(a, b, width=0.3)",
        "pd.Series(y, x).plot.bar()",
        "plt.bar(['1', '2', '4'], y)",
        "plt.bar([1, 2, 3, 4], [3, 1, 0, 2]); plt.xticks(x)",
    ],
    "bars elsewhere": ["plt.bar(at, y)", "pd.Series(y).plot(kind='bar')"],
    "horizontal bars": ["plt.barh(x, y)", "pd.Series(y, x).plot.barh()"],
    "named bars": [
        "plt.bar(names, z)",
        "for name, b in zip(names, z): plt.bar(name, b)",
        "plt.bar(at + 1, z); plt.xticks(at + 1, names)",
        "plt.bar(at + 5, z, tick_label=names)",
        "pd.Series(z, names).sort_index().plot.bar()",
    ],
    "misnamed bars": ["plt.bar(sorted(names), z)"],
    "grouped bars": [
        "plt.bar(at - 0.2, y, 0.4, label='p'); plt.bar(at + 0.2, z, 0.4, label='q'); plt.xticks(at, names); plt.legend()",
        "pd.DataFrame({'p': y, 'q': z}, names).plot.bar()",
    ],
    "stacked bars": [
        "plt.bar(names, y, label='p'); plt.bar(names, z, bottom=y, label='q'); plt.legend()",
        "pd.DataFrame({'p': y, 'q': z}, names).plot.bar(stacked=True)",
    ],
    "histogram": [
        "plt.hist(sample, 4)",
        "plt.hist(sample, 4, rwidth=0.8); plt.xticks(edges, [f'{edge:.1f}' for edge in edges])",
        "plt.hist(sample, 4, histtype='step')",
        "plt.hist(sample, 4, histtype='stepfilled')",
        "plt.stairs(counts, edges)",
        "plt.stairs(counts, edges, fill=True)",
        "plt.bar(edges[:-1], counts, np.diff(edges), align='edge')",
        "plt.bar(centres, counts)",
        "pd.Series(sample).hist(bins=4)",
    ],
    "horizontal histogram": [
        "plt.hist(sample, 4, orientation='horizontal')",
        "plt.stairs(counts, edges, orientation='horizontal')",
    ],
    "shifted histogram": ["plt.bar(edges[:-1], counts, np.diff(edges))"],
    "density": ["plt.hist(sample, 4, density=True)"],
    "five bins": ["plt.hist(sample, 5)"],
    "classes": [
        "plt.scatter(x, z, label='cats'); plt.scatter(y, z, label='dogs'); plt.legend()",
        "plt.plot(y, z, 'o'); plt.plot(x, z, 'o'); plt.legend(['dogs', 'cats'])",
        "b = plt.scatter(y, z); a = plt.scatter(x, z); plt.legend([a, b], ['cats', 'dogs'])",
        "s = plt.scatter([*x, *y], [*z, *z], c=[0, 0, 0, 1, 1, 1]); plt.legend(s.legend_elements()[0], ['cats', 'dogs'])",
    ],
    "swapped classes": ["plt.scatter(x, z, label='dogs'); plt.scatter(y, z, label='cats'); plt.legend()"],
    "image": ["plt.imshow([x, y])", "plt.matshow(np.array([x, y]), cmap='gray'); plt.colorbar()"],
    "turned image": ["plt.imshow(np.transpose([x, y]))"],
    "photograph": ["plt.imshow([[[255, 0, 51]]])", "plt.imshow([[[1, 0, 0.2]]])"],
}


def drawn(code):
    plt.switch_backend("agg")
    try:
        return codec.carried(figure_of(lambda: exec(code, dict(GIVEN))))
    finally:
        plt.close("all")


@pytest.fixture(scope="module")
def plots():
    return {code: drawn(code) for ways in FIGURES.values() for code in ways}


@pytest.mark.parametrize("figure", FIGURES)
def test_each_way_to_draw_a_figure_is_right_for_it_and_for_no_other(plots, figure):
    for want, (other, ways) in itertools.product(FIGURES[figure], FIGURES.items()):
        assert not plots[want].panels[0].unread
        for got in ways:
            assert is_right(plots[got], plots[want]) == (other == figure), (got, want)


@pytest.mark.parametrize(
    ("got", "want", "is_alike"),
    [
        ("plt.plot([5], 'o-')", "plt.plot([5])", True),
        ("plt.plot([5])", "plt.plot([5], 'o-')", True),
        ("for a, b in zip(x, y): plt.plot(a, b)", "plt.scatter(x, y)", False),
        ("pd.DataFrame({'a': x, 'b': y}).plot.scatter('a', 'b')", "plt.scatter(x, y)", True),
        ("pd.DataFrame({'s': sample}).hist(bins=4)", "plt.hist(sample, 4)", True),
        ("plt.plot([0, 1e-12], [0, 1])", "plt.plot([1e-12, 0], [0, 1])", True),
        (
            "for i in at: plt.bar(i, y[i], label=None if i else 'rain')\nplt.legend()",
            "plt.bar(at, y, label='rain'); plt.legend()",
            True,
        ),
        (
            "plt.bar(at, y, label=names); plt.legend()",
            "for i in at: plt.bar(i, y[i], label=names[i])\nplt.legend()",
            True,
        ),
        ("plt.scatter([*x, *y], [*z, *z], label='pets'); plt.legend()", FIGURES["classes"][0], False),
    ],
)
def test_figures_that_are_nearly_the_same(got, want, is_alike):
    assert is_right(drawn(got), drawn(want)) == is_alike
