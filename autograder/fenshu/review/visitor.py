"""Who is at the browser. The cookies give no access, since every port of the machine receives them."""

import secrets
from urllib.parse import quote, unquote

from flask import Response, g, request

from fenshu.gradebook.markers import login_name, marker_name

_NAME, _BROWSER = "fenshu_marker", "fenshu_browser"
_YEAR_SECONDS = 365 * 24 * 3600


def given_name() -> str:
    return marker_name(unquote(request.cookies.get(_NAME, "")))


def marker() -> str:
    return given_name() or login_name()


def browser() -> str:
    """Tells markers apart even if they have given no name, or the same one."""
    id: str = request.cookies.get(_BROWSER, "")[:32] or g.setdefault("new_browser", secrets.token_hex(16))
    return id


def remember_name(response: Response, name: str) -> None:
    _set_cookie(response, _NAME, quote(marker_name(name)))


def remember_browser(response: Response) -> Response:
    if "new_browser" in g:
        _set_cookie(response, _BROWSER, g.new_browser)
    return response


def _set_cookie(response: Response, name: str, value: str) -> None:
    response.set_cookie(name, value, max_age=_YEAR_SECONDS, httponly=True, samesite="Lax")
