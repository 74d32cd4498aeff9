"""Reading the bars of real matplotlib figures."""

import pytest
from matplotlib.figure import Figure

from fenshu_student.values import codec
from sample_values import is_right


def drawn(method, *arguments, **options):
    axes = Figure().subplots()
    getattr(axes, method)(*arguments, **options)
    if "label" in options:
        axes.legend()
    return axes.figure


def series_of(figure):
    (panel,) = codec.carried(figure).panels
    return panel.series


@pytest.mark.parametrize("method", ["bar", "barh"])
def test_bars_are_read_as_positions_and_lengths(method):
    (bars,) = series_of(drawn(method, [3, 1, 2], [30, -10, 20], label="rain"))
    assert (bars.kind, bars.label, bars.names) == ("bars", "rain", ())
    assert bars.data.round(9).tolist() == [[1, -10], [2, 20], [3, 30]]


@pytest.mark.parametrize("method", ["bar", "barh"])
def test_bars_for_categories_are_read_by_name(method):
    (bars,) = series_of(drawn(method, ["dog", "cat"], [5, 7]))
    assert dict(zip(bars.names, bars.data[:, 1])) == {"cat": 7, "dog": 5}


@pytest.mark.parametrize("orientation", ["vertical", "horizontal"])
def test_a_histogram_is_read_as_its_bins_and_counts(orientation):
    (bars,) = series_of(drawn("hist", [0, 1, 1, 3], bins=[0, 2, 4], orientation=orientation, label="ages"))
    assert bars.label == "ages"
    assert bars.data.tolist() == [[1, 3], [3, 1]]


def test_a_bar_chart_is_right_in_any_order_but_not_with_other_heights():
    want = codec.carried(drawn("bar", ["cat", "dog"], [7, 5]))
    assert is_right(drawn("bar", ["dog", "cat"], [5, 7]), want)
    assert not is_right(drawn("bar", ["dog", "cat"], [7, 5]), want)
