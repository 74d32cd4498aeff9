"""Marks a class while its CSVs are held open, as Excel holds them: staff.py GRADES."""

import json
import re
import subprocess
import sys
import winreg
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from fenshu_student.replay.interpreter import end

FENSHU = Path(sys.executable).with_name("fenshu.exe")
OUTPUT = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
out = Path(sys.argv[1])
browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())  # The review knows a marker by a cookie.


def save(address: str, score: str) -> dict[str, str]:
    """Marks the first answer that waits."""
    page = browser.open(f"{address}question/why").read().decode()
    form = re.search(r'action="([^"]+/mark/why)"\s+data-version="(\w+)" data-answer="([^"]+)"', page)
    mark = {"score": score, "comment": "很好", "version": form[2], "answer": form[3]}
    request = Request(
        urljoin(address, form[1]), json.dumps(mark).encode(), {"Content-Type": "application/json"}
    )
    try:
        return json.load(browser.open(request))
    except HTTPError as refusal:
        return json.load(refusal)


def review(address: str) -> None:
    page = browser.open(f"{address}question/why").read().decode()
    assert "因為平均也跟著移動" in page
    script = browser.open(urljoin(address, re.search(r'src="([^"]+\.js)"', page)[1]))
    assert script.headers.get_content_type() == "text/javascript", script.headers
    assert save(address, "1")["score"] == "1"
    with (out / "marks.csv").open("rb"):
        problem = save(address, "0.5")["problem"]
    print(problem)
    assert problem.startswith("Not saved") and "marks.csv is open" in problem
    assert save(address, "0.5")["score"] == "0.5"


def regrade() -> tuple[int, str]:
    done = subprocess.run([FENSHU, "grade", "demo", "--out", out, "--no-wall"], **OUTPUT)
    return done.returncode, done.stdout.decode()


sys.stdout.reconfigure(encoding="utf-8")
# Some editors' installers leave the registry so.
with winreg.CreateKey(winreg.HKEY_CLASSES_ROOT, ".js") as key:
    winreg.SetValueEx(key, "Content Type", 0, winreg.REG_SZ, "text/plain")
server = subprocess.Popen([FENSHU, "review", out, "--no-browser"], **OUTPUT)
try:
    review(next(line for line in server.stdout if line.startswith(b"Review: ")).split()[1].decode())
finally:
    end(server)

with (out / "grades.csv").open("rb"):
    code, printed = regrade()
print(printed.strip().splitlines()[-1])
assert code == 1 and "grades.csv is open" in printed, printed
code, printed = regrade()
assert code == 0, printed
grades = (out / "grades.csv").read_text(encoding="utf-8-sig")
assert "pending" not in grades, grades
assert not list(out.glob("*edited*")) and not list(out.glob(".*.part"))
