import pytest
import requests

from canvas_server import TOKEN
from fenshu.canvas.transport import Transport
from fenshu.errors import UserError


def session_for(origin):
    session = requests.Session()
    session.mount("http://", Transport(origin, TOKEN))
    return session


def test_a_hosted_canvas_cannot_point_to_plain_http(canvas):
    # The origin is only compared. The one request is for the test's own store.
    with pytest.raises(UserError, match="without https"):
        session_for("https://canvas.example.edu").get(f"{canvas.store}/stored/1")
    assert canvas.requests == []


def test_an_upload_has_no_token_even_at_canvas_itself(canvas):
    session_for(canvas.origin).post(f"{canvas.origin}/upload", files={"file": b"page"})
    assert [token for _, _, token in canvas.requests] == [None]
