"""The requests that fenshu makes of Canvas, and a plain error for each way in which they fail."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar
from urllib.parse import urlsplit

import msgspec
import requests
from canvasapi import exceptions
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.util import combine_kwargs

from fenshu.canvas.address import Address
from fenshu.canvas.command import TOKEN_VARIABLE
from fenshu.canvas.records import Assignment, File, Named, Recipient, Submission
from fenshu.canvas.transport import Transport
from fenshu.errors import UserError
from fenshu.intake.allowance import MAX_MB
from fenshu_student.values.strings import printable

Record = TypeVar("Record")

_CARRIES_ON = "The same command carries on, and sends nothing twice."

# It would log the body of each response, and the signed addresses of files.
logging.getLogger("canvasapi.requester").disabled = True


class Refused(UserError):
    """Canvas would not do this one thing. Other requests may still succeed."""


class _Missing(Refused):
    pass


class _UploadTicket(msgspec.Struct):
    upload_url: str
    upload_params: dict[str, Any] = {}


class Canvas:
    """One assignment in Canvas."""

    def __init__(self, address: Address, token: str) -> None:
        self.address, self._token = address, token
        # canvasapi would send the token to any address that it is given, so only the transport has it.
        self._requester = Requester(address.origin, "")
        self._session: requests.Session = self._requester._session
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, Transport(address.origin, token))
        self._course = f"courses/{address.course}"
        self._submissions = f"{self._course}/assignments/{address.assignment}/submissions"
        try:
            self.assignment = self._call(
                Assignment, "GET", f"{self._course}/assignments/{address.assignment}"
            )
        except _Missing:
            raise UserError(f"Canvas has no assignment at {address}.") from None
        if self.assignment.anonymous_grading:
            raise UserError(
                "This assignment is graded anonymously, and the API would name its students. Grade Canvas's zip instead."
            )

    def recipients(self, *include: str) -> list[Recipient]:
        """Lists the class, without the Test Student."""
        test_students = {
            user.id for user in self._list(Named, f"{self._course}/users", enrollment_type=["student_view"])
        }
        submissions = {
            submission.user_id: submission
            for submission in self._list(Submission, self._submissions, include=include)
            if submission.user_id not in test_students
        }
        recipients = []
        if self.assignment.grades_groups_as_one:
            # A submission names the group that it came from, but a mark goes to the members of today.
            for group in self._list(Named, f"group_categories/{self.assignment.group_category_id}/groups"):
                users = self._list(Named, f"groups/{group.id}/users")
                if members := [submissions.pop(user.id) for user in users if user.id in submissions]:
                    recipients.append(Recipient(members, group))
        return recipients + [Recipient([submission]) for submission in submissions.values()]

    def representatives(self) -> set[int]:
        """Gives the member of each group whose id is in Canvas's zip."""
        if not self.assignment.grades_groups_as_one:
            return set()
        return {submission.user_id for submission in self._list(Submission, self._submissions, grouped=True)}

    def submission(self, user: int) -> Submission:
        return self._call(Submission, "GET", f"{self._submissions}/{user}", include=["submission_comments"])

    def deducts_for_lateness(self) -> bool:
        with suppress(_Missing):
            answer = self._call(dict[str, dict[str, Any]], "GET", f"{self._course}/late_policy")
            return any(policy.get("late_submission_deduction_enabled") for policy in answer.values())
        return False

    def download(self, file: File, target: IO[bytes]) -> None:
        """Stops once the file is too large to grade. The grader then says so to the student."""
        if not file.url:
            raise Refused("Canvas gives no address for it.")
        with self._explained(), self._session.get(file.url, stream=True) as response:
            if response.status_code == 401 and "WWW-Authenticate" in response.headers:
                raise exceptions.InvalidAccessToken("")
            if not response.ok:
                raise Refused(f"Its download failed with the status {response.status_code}.")
            for block in response.iter_content(1 << 20):
                target.write(block)
                if target.tell() > MAX_MB << 20:
                    return
        if file.size not in (None, target.tell()):
            raise Refused(f"Its download had {target.tell()} bytes, not {file.size}.")

    def upload_page(self, user: int, name: str, page: bytes) -> int:
        """Returns the file's id. Nobody sees the file until a comment holds it."""
        endpoint = f"{self._submissions}/{user}/comments/files"
        ticket = self._call(
            _UploadTicket, "POST", endpoint, name=name, size=len(page), content_type="text/html"
        )
        fields = [(field, value) for field, value in ticket.upload_params.items() if field != "file"]
        with self._explained():
            # canvasapi's own uploader needs a file on the disk, and cannot take a 201 without a body.
            response = self._requester.request(
                "POST", _url=ticket.upload_url, use_auth=False, _kwargs=fields, file=(name, page, "text/html")
            )
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(response.content, type=Named).id
            response = self._requester.request("GET", _url=response.headers.get("Location", response.url))
            return msgspec.json.decode(response.content, type=Named).id

    def update(self, user: int, **fields: Any) -> Submission:
        return self._call(Submission, "PUT", f"{self._submissions}/{user}", **fields)

    def _call(self, kind: type[Record], method: str, endpoint: str, **fields: Any) -> Record:
        with self._explained():
            response = self._requester.request(method, endpoint, _kwargs=combine_kwargs(**fields))
            return msgspec.json.decode(response.content, type=kind)

    def _list(self, kind: type[Record], endpoint: str, **fields: Any) -> list[Record]:
        def read(requester: Requester, item: object) -> Record:
            return msgspec.convert(item, kind)

        with self._explained():
            return list(
                PaginatedList(read, self._requester, "GET", endpoint, _kwargs=combine_kwargs(**fields))
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """No message holds a whole address, since that of a file is a key to it."""
        try:
            yield
        except exceptions.InvalidAccessToken:
            raise UserError(
                f"Canvas does not accept the token, which may have expired. Set {TOKEN_VARIABLE} to a new one. {_CARRIES_ON}"
            ) from None
        except (exceptions.Unauthorized, exceptions.Forbidden):
            raise Refused(
                "Canvas does not allow it. The token's owner must be able to grade here, in an open grading period."
            ) from None
        except exceptions.ResourceDoesNotExist:
            raise _Missing("Canvas no longer has it.") from None
        except (exceptions.BadRequest, exceptions.UnprocessableEntity) as error:
            raise Refused(f"Canvas refused it: {self._quoted(error)}") from None
        except exceptions.CanvasException as error:
            raise UserError(f"Canvas failed. {self._quoted(error)}. {_CARRIES_ON}") from None
        except (msgspec.DecodeError, requests.JSONDecodeError) as error:
            raise UserError(
                f"{self.address.origin} did not answer as Canvas does: {self._quoted(error)}."
            ) from None
        except requests.RequestException as error:
            host = urlsplit(getattr(error.request, "url", None) or self.address.origin).netloc
            raise UserError(
                f"The connection to {host} failed ({type(error).__name__}). {_CARRIES_ON}"
            ) from None

    def _quoted(self, error: Exception) -> str:
        return printable(str(error).replace(self._token, "[token]")[:200])
