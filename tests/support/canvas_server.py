"""A Canvas course on loopback, written from the rules in Canvas's API documentation and source.

    with serving_canvas() as canvas:
        canvas.enrol(101, "Chen, Mei")
        lab = canvas.assign("Lab", points_possible=10)
        lab.hand_in(101, {"lab.py": "..."})
        fenshu("canvas", "pull", lab.address, "--out", folder, CANVAS_TOKEN=TOKEN)
        ...
        lab.scores(), lab.feedback(101)

Files lie in a store at a second origin, as they do on the hosted service.
"""

import itertools
import math
import threading
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from urllib.parse import urlencode

from flask import Flask, abort, jsonify, redirect, request
from werkzeug.serving import WSGIRequestHandler, make_server

TOKEN = "1~synthetic0token0for0tests"
COURSE, TEACHER, GROUP_SET = 7, 1, 3
DUE = datetime(2024, 3, 1, 15, 59, tzinfo=timezone.utc)
ON_TIME = DUE - timedelta(hours=5)
MAX_PER_PAGE = 2


@dataclass
class Submission:
    attempts: list = field(default_factory=list)
    """Each is a time and the ids of its files."""
    due: datetime | None = DUE
    entered: float | None = None
    grader: int | None = None
    excused: bool = False
    status: str | None = None
    comments: list = field(default_factory=list)
    is_closed: bool = False
    """Says that its grading period is over."""

    @property
    def days_late(self):
        if not self.attempts or not self.due or self.excused or self.status in ("none", "extended"):
            return 0
        return max(0, math.ceil((self.attempts[-1][0] - self.due) / timedelta(days=1)))


class Assignment:
    def __init__(self, canvas, id, settings):
        self.canvas, self.settings = canvas, settings
        self.address = f"{canvas.origin}/courses/{COURSE}/assignments/{id}"
        self.submissions = defaultdict(Submission)
        self.letters = {}
        """The grading scheme: the share of the points that each of its grades stands for."""

    def group_of(self, user):
        groups = self.canvas.groups.values() if self.settings["group_category_id"] else ()
        return next((members for _, members in groups if user in members), [user])

    def hand_in(self, user, files, time=ON_TIME):
        """`files` maps names to contents, or lists the ids of files that Canvas has. Returns the ids."""
        if isinstance(files, dict):
            files = [self.canvas.keep(name, data, owner=user) for name, data in files.items()]
        for member in self.group_of(user):
            self.submissions[member].attempts.append((time, files))
            self.submissions[member].status = None
        return files

    def mark(self, user, score, grader=TEACHER):
        members = [user] if self.settings["grade_group_students_individually"] else self.group_of(user)
        for member in members:
            submission = self.submissions[member]
            if member == user or not submission.excused:
                submission.entered, submission.grader, submission.excused = score, grader, False

    def comment(self, user, text, author=TEACHER, files=()):
        comment = {"id": next(self.canvas.ids), "author_id": author, "comment": text, "files": list(files)}
        self.submissions[user].comments.append(comment)

    def deducted(self, user):
        submission = self.submissions[user]
        share = (self.canvas.late_percent_per_day or 0) * submission.days_late / 100
        return round(min(submission.entered or 0, share * (self.settings["points_possible"] or 0)), 2)

    def scores(self):
        """Gives the marks that students see, after Canvas's late policy."""
        return {
            user: submission.entered - self.deducted(user)
            for user, submission in self.submissions.items()
            if submission.entered is not None
        }

    def feedback(self, user):
        """Lists the text of each file in a student's comments."""
        comments = self.submissions[user].comments
        return [self.canvas.files[id][1].decode() for comment in comments for id in comment["files"]]

    def as_json(self, user, include):
        submission, score = self.submissions[user], self.scores().get(user)
        history = [
            {"attempt": number, "submitted_at": _iso(time)}
            | ({"attachments": [*map(self.canvas.file_json, files)]} if files else {})
            for number, (time, files) in enumerate(submission.attempts, 1)
        ] or [{"attempt": None, "submitted_at": None}]
        sortable = self.canvas.users[user]
        optional = {
            "user": {"id": user, "name": " ".join(sortable.split(", ")[::-1]), "sortable_name": sortable},
            "submission_history": history,
            "submission_comments": [
                {name: comment[name] for name in ("id", "author_id", "comment")}
                for comment in submission.comments
            ],
        }
        return history[-1] | {
            "user_id": user,
            "cached_due_date": _iso(submission.due),
            "late": submission.days_late > 0,
            "late_policy_status": submission.status,
            "excused": submission.excused or None,
            "score": score,
            "entered_score": None if score is None else score + self.deducted(user),
            "grader_id": submission.grader,
            **{name: optional[name] for name in include},
        }


class Canvas:
    def __init__(self):
        self.origin = self.store = ""
        self.users, self.test_students, self.assignments = {}, set(), {}
        self.groups = {}
        """The name and the members of each group, by its id."""
        self.files, self._names, self._tickets, self._uploaded = {}, set(), {}, set()
        self.ids = itertools.count(9001)
        self.token, self.late_percent_per_day = TOKEN, None
        self.upload_ends_with = 303
        """The store either redirects to Canvas, or answers 201 with a location."""
        self.links_to = None
        """Paging links name this origin, if it is set."""
        self.requests = []
        """Each is a method, an address, and its Authorization header."""
        self.before = self.after = lambda: None
        """These run around each request. What one returns takes the place of the response."""

    def enrol(self, user, sortable_name, is_test_student=False):
        self.users[user] = sortable_name
        if is_test_student:
            self.test_students.add(user)

    def assign(self, name, as_groups=False, **settings):
        id = next(self.ids)
        usual = {
            "id": id,
            "name": name,
            "points_possible": 10,
            "grading_type": "points",
            "submission_types": ["online_upload"],
            "group_category_id": GROUP_SET if as_groups else None,
            "grade_group_students_individually": False,
            "anonymous_grading": False,
            "moderated_grading": False,
            "post_manually": False,
        }
        self.assignments[id] = Assignment(self, id, usual | settings)
        return self.assignments[id]

    def keep(self, name, data, owner):
        """A name that the owner has used before gets a number."""
        stem, dot, suffix = name.rpartition(".")
        numbered = (f"{stem}-{count}{dot}{suffix}" for count in itertools.count(1))
        name = next(free for free in itertools.chain([name], numbered) if (owner, free) not in self._names)
        self._names.add((owner, name))
        id = next(self.ids)
        self.files[id] = name, data.encode() if isinstance(data, str) else data
        return id

    def file_json(self, id):
        name, data = self.files[id]
        url = f"{self.origin}/files/{id}/download?download_frd=1"
        return {"id": id, "display_name": name, "size": len(data), "url": url}

    def page(self, items):
        number = request.args.get("page", 1, int)
        size = min(request.args.get("per_page", 10, int), MAX_PER_PAGE)
        pages = {"current": number, "first": 1} | ({"next": number + 1} if number * size < len(items) else {})
        kept = [pair for pair in request.args.items(multi=True) if pair[0] != "page"]
        response = jsonify(items[(number - 1) * size : number * size])
        response.headers["Link"] = ",".join(
            f'<{self.links_to or self.origin}{request.path}?{urlencode([*kept, ("page", page)])}>; rel="{rel}"'
            for rel, page in pages.items()
        )
        return response

    def app(self):
        app = Flask(__name__)
        course = f"/api/v1/courses/{COURSE}"
        submissions = f"{course}/assignments/<int:id>/submissions"

        def assignment(id):
            return self.assignments.get(id) or abort(404)

        @app.before_request
        def admit():
            authorization = request.headers.get("Authorization")
            self.requests.append((request.method, request.url, authorization))
            if response := self.before():
                return response
            if request.host_url == f"{self.origin}/" and authorization != f"Bearer {self.token}":
                challenge = {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
                return {"errors": [{"message": "Expired access token."}]}, 401, challenge

        @app.after_request
        def finish(response):
            return app.make_response(self.after() or response)

        @app.get(f"{course}/assignments/<int:id>")
        def show_assignment(id):
            return assignment(id).settings

        @app.get(f"{course}/users")
        def list_users():
            pretend = "student_view" in request.args.getlist("enrollment_type[]")
            return self.page([{"id": user} for user in self.users if (user in self.test_students) == pretend])

        @app.get(f"{course}/late_policy")
        def show_late_policy():
            if self.late_percent_per_day is None:
                abort(404)
            return {"late_policy": {"late_submission_deduction_enabled": self.late_percent_per_day > 0}}

        @app.get(f"/api/v1/group_categories/{GROUP_SET}/groups")
        def list_groups():
            return self.page([{"id": id, "name": name} for id, (name, _) in self.groups.items()])

        @app.get("/api/v1/groups/<int:id>/users")
        def list_members(id):
            return self.page([{"id": user} for user in self.groups[id][1]])

        @app.get(submissions)
        def list_submissions(id):
            lab, users = assignment(id), set(self.users)
            if request.args.get("grouped") == "true":
                users = {
                    min(
                        lab.group_of(user),
                        key=lambda member: (lab.submissions[member].excused, self.users[member]),
                    )
                    for user in users
                }
            return self.page([lab.as_json(user, request.args.getlist("include[]")) for user in sorted(users)])

        @app.get(f"{submissions}/<int:user>")
        def show_submission(id, user):
            return assignment(id).as_json(user, request.args.getlist("include[]"))

        @app.put(f"{submissions}/<int:user>")
        def update_submission(id, user):
            lab, form = assignment(id), request.form
            refusal = {"status": "unauthorized"}, 403
            if grade := form.get("submission[posted_grade]"):
                if lab.submissions[user].is_closed:
                    return refusal
                is_letter = grade in lab.letters and form.get("prefer_points_over_scheme") != "true"
                lab.mark(
                    user, lab.letters[grade] * lab.settings["points_possible"] if is_letter else float(grade)
                )
            files = form.getlist("comment[file_ids][]", int)
            if not self._uploaded.issuperset(files):
                return refusal
            if (text := form.get("comment[text_comment]")) or files:
                for member in lab.group_of(user) if form.get("comment[group_comment]") == "true" else [user]:
                    lab.comment(member, text, files=files)
            return lab.as_json(user, ["submission_comments"])

        @app.post(f"{submissions}/<int:user>/comments/files")
        def start_upload(id, user):
            signed = {
                "key": str(next(self.ids)),
                "filename": request.form["name"],
                "size": request.form["size"],
            }
            self._tickets[signed["key"]] = signed
            return {"upload_url": f"{self.store}/upload", "upload_params": signed}

        @app.post("/upload")
        def upload():
            body = request.get_data()
            signed, data = self._tickets.get(request.form["key"]), request.files["file"].read()
            is_last = body.index(b'name="file"') > max(
                body.index(f'name="{name}"'.encode()) for name in request.form
            )
            if request.form.to_dict() != signed or len(data) != int(signed["size"]) or not is_last:
                abort(403)
            id = self.keep(signed["filename"], data, owner=TEACHER)
            return "", self.upload_ends_with, {"Location": f"{self.origin}/api/v1/files/{id}/create_success"}

        @app.get("/api/v1/files/<int:id>/create_success")
        def confirm_upload(id):
            self._uploaded.add(id)
            return self.file_json(id)

        @app.get("/files/<int:id>/download")
        def download(id):
            return redirect(f"{self.store}/stored/{id}?signature=synthetic")

        @app.get("/stored/<int:id>")
        def stored(id):
            return self.files[id][1]

        return app


def throttled(status):
    """Canvas answers 429, and used to answer 403."""
    return f"{status} Forbidden (Rate Limit Exceeded)\n", status, {"X-Rate-Limit-Remaining": "0.0"}


class _Quiet(WSGIRequestHandler):
    def log(self, *arguments):
        pass


@contextmanager
def serving_canvas():
    canvas = Canvas()
    app = canvas.app()
    servers = [make_server("127.0.0.1", 0, app, request_handler=_Quiet) for _ in range(2)]
    canvas.origin, canvas.store = (f"http://127.0.0.1:{server.port}" for server in servers)
    for server in servers:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield canvas
    finally:
        for server in servers:
            server.shutdown()


def _iso(time):
    return time and time.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
