"""The line that is shown in long answers with branches, slices and a cache. All are synthetic."""

import pytest

from authoring import grading, released

REFERENCE = '''
import numpy as np

def crop(image, border):
    """The image without its border, which may be 0."""
    return image[border : len(image) - border, border : image.shape[1] - border], image.sum()

def rescale(x, seen, eps, is_learning):
    """The scaled values, and the running mean square."""
    if is_learning:
        seen = (seen + np.mean(x**2)) / 2
    return x / (np.sqrt(seen) + eps), seen

def double(x):
    """Twice each value, and a cache."""
    return 2 * x, x
'''
CHECKS = """
from fenshu.course import *

def framed(rng, size):
    return rng.integers(1, 9, (rng.integers(3, 5), rng.integers(3, 6))), int(rng.integers(2))

def batch(rng, size):
    return rng.normal(size=1 + size % 4), rng.uniform(1, 2), rng.uniform(1e-4, 1e-3), bool(rng.integers(2))

crop = Question(inputs=framed)
rescale = Question(inputs=batch)
double = Forward(inputs={"x": Array("N")})
"""
LESSON = ["?crop", "?rescale", "?double"]
CROP = """def crop(image, border):
    rows, columns = image.shape
    return image[border : rows - border, border : columns - border], image.sum()
"""
RESCALE = """def rescale(x, seen, eps, is_learning):
    if is_learning:
        seen = (seen + (x * x).mean()) / 2
    out = x / (np.sqrt(seen) + eps)
    return out, seen
"""


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    with grading(released(tmp_path_factory.mktemp("lab"), REFERENCE, CHECKS, LESSON)) as grade:
        yield lambda source: grade(**{(name := source[4:].split("(")[0]): source})[name].public


def test_a_slice_that_ends_at_minus_zero_is_named(told):
    finding = told(CROP.replace("rows - border", "-border").replace("columns - border", "-border"))
    assert finding.mistake == "minus_zero" and finding.line.startswith("return image[")


def test_a_long_function_is_searched_too(told):
    steps = "".join(f"    spare{at + 1} = spare{at} * 2 + spare{at} - spare{at} // 3\n" for at in range(30))
    source = CROP.replace("    rows,", "    total = image.mean()\n    spare0 = 1\n" + steps + "    rows,")
    assert told(source.replace("image.sum()", "total")).line == "total = image.mean()"


def test_a_like_name_is_tried_before_the_others(told):
    spares = ", ".join("v" * length for length in range(7, 37))
    finding = told(
        f"""def crop(image, border):
    {spares} = range(30)
    if not [{spares}]:
        return
    rows, cols = image.shape
    stop = rows - border
    return image[border : rows - border, border:stop], image.sum()
"""
    )
    assert (finding.mistake, finding.line) == ("other_variable", "stop = rows - border")


def test_two_divisions_that_should_be_whole_are_mended_together(told):
    sizes = "rows = image.size / len(image.T)\n    columns = image.size / len(image)"
    finding = told(CROP.replace("rows, columns = image.shape", sizes))
    assert (finding.mistake, finding.line) == ("whole_division", "rows = image.size / len(image.T)")


@pytest.mark.parametrize("root", ["np.sqrt(seen + eps)", "np.sqrt(eps + seen)"])
def test_a_misplaced_epsilon_is_not_called_rounding(told, root):
    finding = told(RESCALE.replace("(np.sqrt(seen) + eps)", root))
    assert (finding.mistake, finding.line) == ("brackets", f"out = x / {root}")


def test_the_first_line_of_a_long_branch_is_not_blamed(told):
    finding = told(
        """def rescale(x, seen, eps, is_learning):
    kept, both = seen, 2 * seen
    if is_learning:
        squares = x * x
        total = squares.sum()
        mean = total / len(x)
        both = seen + mean
        kept = np.cbrt(np.tanh(np.pi + squares[0]))
    return x / (np.sqrt(both / 2) + eps), kept
"""
    )
    assert finding.line.startswith("kept = np.cbrt"), finding.text()


def test_a_cache_is_not_called_right(told):
    finding = told("def double(x):\n    return 3 * x, None")
    assert finding.line == "return 3 * x, None" and "result[1]" not in finding.text()
