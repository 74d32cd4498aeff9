import pytest

from fenshu.canvas.address import Address
from fenshu.errors import UserError


@pytest.mark.parametrize(
    "pasted",
    [
        "https://canvas.example.edu/courses/12/assignments/345",
        " https://Canvas.Example.edu:443/courses/12/assignments/345/edit\n",
        "canvas.example.edu/courses/12/assignments/345?module_item_id=6#top",
        "https://canvas.example.edu/courses/12/gradebook/speed_grader?assignment_id=345&student_id=9",
    ],
)
def test_an_address_is_read_as_a_browser_shows_it(pasted):
    assert str(Address.parse(pasted)) == "https://canvas.example.edu/courses/12/assignments/345"


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("http://canvas.example.edu/courses/12/assignments/345", "https"),
        ("http://localhost.example.edu/courses/12/assignments/345", "https"),
        ("https://canvas.example.edu@other.example/courses/12/assignments/345", "not an assignment's"),
        ("https://canvas.example.edu/courses/12/quizzes/345", "not an assignment's"),
        ("1~a0token0in0the0wrong0place", "not an assignment's"),
    ],
)
def test_any_other_is_refused_and_not_quoted(pasted, cause):
    with pytest.raises(UserError, match=cause) as error:
        Address.parse(pasted)
    assert pasted not in str(error.value)
