"""`similar.csv` and its pages, for a synthetic class that is really graded."""

import html
import re
import shutil
import zipfile

import pytest
from click.testing import CliRunner

from class_downloads import write_folder
from fenshu.batch.amend import remove
from fenshu.batch.run import grade_class
from fenshu.cli import main
from fenshu.similarity import comparison
from gradebooks import review_of, rows, save_mark, table, totals
from mini import RIGHT, notebook
from running import ROOT
from similar_work import DISGUISED, ORIGINAL, OTHER, USUAL

MARKUP = "<script>alert(1)</script>"
GROUP_WORK = "def row_means(X):\n    return (X[:, ::-1].cumsum(1)[:, -1] * 4 + 0) / (4 * len(X.T[::-1]))\n"
CLASS = {
    "ana_1_101_work.py": ORIGINAL,
    "bo_2_102_work.py": DISGUISED.replace("One for each row.", MARKUP),
    "cy_3_103_work.py": USUAL,
    "di_4_104_work.py": USUAL,
    "ed_5_105_work.py": OTHER + "def positive_part(x:\n",
    "team_6_106_work.py": GROUP_WORK,
    "team_7_106_work.py": GROUP_WORK,
    "fay_8_108_work.ipynb": notebook("def row_means(X):\n    raise NotImplementedError"),
    "gus_9_109_work.ipynb": notebook("def row_means(X):\n    raise NotImplementedError"),
    "hal_10_110_work.pdf": b"%PDF-1.4",
}


def grade(bundle, out, files, *earlier):
    texts = {name: data if isinstance(data, str) else data.decode() for name, data in files.items()}
    paths = [write_folder(out.with_name(f"{out.name}-uploads"), texts)]
    assert grade_class(bundle, paths, out, 1, "none", earlier=earlier) == 0


def pairs(out):
    return [(row["submission"], row["other"], row["questions"]) for row in rows(out / "similar.csv")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def page_of_first_pair(out, query=""):
    client = review_of(out).test_client()
    listing = client.get(f"/token/similar{query}").text
    return listing, client.get(re.search(r'href="(/token/similar/[^"]+)"', listing)[1])


@pytest.fixture(scope="module")
def graded(mini_bundle, tmp_path_factory):
    out = tmp_path_factory.mktemp("similar") / "autumn"
    grade(mini_bundle, out, CLASS)
    return out


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "out")


def test_only_the_copy_is_listed_and_it_changes_no_mark(graded):
    assert table(graded / "similar.csv")[0] == ["submission", "other", "score", "questions"]
    assert pairs(graded) == [("ana_1", "bo_2", "row_means")]
    assert totals(graded)["ana_1"] == totals(graded)["bo_2"] == totals(graded)["cy_3"] != "0"
    assert "lists 1 pair," in (graded / "report.html").read_text(encoding="utf-8")


def test_nothing_that_goes_to_a_student_tells_of_it(graded):
    files = {str(path.relative_to(graded)): data for path, data in contents(graded / "submissions").items()}
    with zipfile.ZipFile(graded / "feedback.zip") as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    assert len(files) > 2 * len(CLASS)
    for name, data in files.items():
        assert b"bo_2" not in data or "bo_2" in name
        assert b"ana_1" not in data or "ana_1" in name
        assert b"add_up" not in data or "bo_2" in name
    assert not any(
        re.search(rb"(?i)similar|alike", data)
        for data in (*files.values(), (graded / "canvas.csv").read_bytes())
    )


def test_the_review_shows_both_as_text_with_the_matches_marked(out):
    assert "/token/similar" in review_of(out).test_client().get("/token/").text
    listing, page = page_of_first_pair(out)
    marked = [html.unescape(line).strip() for line in re.findall(r"<mark[^>]*>(.*?)</mark>", page.text)]
    assert {"total = total + float(row[k]) * 2", "acc += 2 * float(numbers[j])"} <= set(marked)
    assert MARKUP not in page.text and html.escape(MARKUP) in page.text and ">ana<" in page.text
    listing, page = page_of_first_pair(out, "?hide=1")
    assert not re.search(r"\b(ana|bo)(\b|_)", listing + page.text)
    assert review_of(out).test_client().get("/other/similar").status_code == 403
    shutil.rmtree(out / ".fenshu" / "cache")
    assert "yet to be compared" in page_of_first_pair(out)[1].text


def test_marking_keeps_the_pairs_without_comparing_again_and_a_removal_drops_its_own(out, monkeypatch):
    monkeypatch.delattr(comparison, "ranked")
    app = review_of(out)
    assert save_mark(app, "ana_1", "row_means", "1") == 200
    assert app.test_client().post("/token/update").status_code == 303
    assert pairs(out) == [("ana_1", "bo_2", "row_means")]
    remove(out, ["bo_2"], undo=False)
    assert pairs(out) == []


def test_a_second_upload_is_no_pair_with_the_first(mini_bundle, out):
    grade(mini_bundle, out, {"ana_1_201_work.py": DISGUISED})
    assert pairs(out) == [("ana_1", "bo_2", "row_means")]


def test_an_earlier_term_is_remembered_and_its_loss_is_told(mini_bundle, graded, tmp_path):
    def run(course, *arguments):
        command = ["grade", mini_bundle, *arguments, "--out", course / "out", "--jobs", 1, "--no-wall"]
        done = CliRunner().invoke(main, [*map(str, command)], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    term = shutil.copytree(graded, tmp_path / "course" / "autumn")
    run(term.parent, write_folder(tmp_path / "uploads", {"jo.py": ORIGINAL}), "--earlier", term)
    moved = term.parent.rename(tmp_path / "moved")
    run(moved)
    assert {other for _, other, _ in pairs(moved / "out")} == {"autumn/ana_1", "autumn/bo_2"}
    shutil.rmtree(moved / "autumn")
    assert "can no longer be read" in run(moved) and pairs(moved / "out") == []


def test_earlier_gradebooks_of_every_format_are_only_read(mini_bundle, graded, tmp_path, capsys):
    terms = [graded]
    for archive in sorted((ROOT / "tests/support/stored").glob("format-*.zip")):
        zipfile.ZipFile(archive).extractall(tmp_path / "stored")
        terms.append((tmp_path / "stored" / "grades").rename(tmp_path / archive.stem))
    before = [contents(term) for term in terms]
    grade(mini_bundle, tmp_path / "out", {"ana_1_301_work.py": ORIGINAL, "jo_11_302_work.py": RIGHT}, *terms)
    assert [pair for pair in pairs(tmp_path / "out") if pair[0] == "ana_1"] == [
        ("ana_1", "autumn/bo_2", "row_means")
    ]
    assert re.findall(r"leaves out (\S+)", capsys.readouterr().err) == ["format-1:"]
    assert [contents(term) for term in terms] == before
    assert "add_up" in page_of_first_pair(tmp_path / "out")[1].text
