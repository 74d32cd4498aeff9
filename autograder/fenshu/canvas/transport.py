"""Every request passes through here, each step of a redirect too. Nothing else puts the token on one."""

from time import sleep
from typing import Any
from urllib.parse import urljoin, urlsplit

from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter

from fenshu.canvas.address import is_loopback
from fenshu.errors import UserError

_TIMEOUT_SECONDS = 120
_PAUSES_SECONDS = (1, 2, 4, 8, 16, 32, 60)


class Transport(HTTPAdapter):
    def __init__(self, origin: str, token: str) -> None:
        super().__init__()
        self._origin, self._token = origin, token

    def send(self, request: PreparedRequest, *arguments: Any, **options: Any) -> Response:
        url = request.url or ""
        if is_loopback(url) and is_loopback(self._origin):
            options["proxies"] = {}  # A proxy would read the token.
        elif not url.startswith("https://"):
            raise UserError(
                f"Canvas pointed to {urlsplit(url).hostname} without https, so nothing was sent there."
            )
        request = request.copy()
        request.headers.pop("Authorization", None)
        # An upload is signed by its own fields, and Canvas wants no token with it.
        is_upload = str(request.headers.get("Content-Type")).startswith("multipart/")
        if url.startswith(f"{self._origin}/") and not is_upload:
            request.headers["Authorization"] = f"Bearer {self._token}"
        response = self._send_with_retries(request, options | {"timeout": _TIMEOUT_SECONDS})
        if url.startswith(f"{self._origin}/api/v1/"):
            self._refuse_other_address(url, response)
        return response

    def _send_with_retries(self, request: PreparedRequest, options: dict[str, Any]) -> Response:
        """Canvas has not acted on a request that it throttled. No other is repeated, since it may have."""
        for pause in (0, *_PAUSES_SECONDS):
            sleep(pause)
            response = super().send(request, **options)
            status = response.status_code
            if status != 429 and not (status == 403 and "Rate Limit Exceeded" in response.text):
                return response
            response.close()
        raise UserError("Canvas keeps limiting the rate of requests. Later, the same command carries on.")

    def _refuse_other_address(self, url: str, response: Response) -> None:
        onward = response.links.get("next", {}).get("url")
        if response.is_redirect:
            onward = urljoin(url, response.headers["Location"])
        if onward and not onward.startswith(f"{self._origin}/api/v1/"):
            raise UserError(
                f"Canvas pointed to {urlsplit(onward).netloc}, outside the API at {self._origin}, and the token goes "
                "nowhere else. Check the assignment's address."
            )
