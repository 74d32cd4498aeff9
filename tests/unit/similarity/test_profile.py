"""What is compared of an upload, and what leaves no trace in it."""

from types import SimpleNamespace

import pytest

from fenshu.grading.result import Result
from fenshu.intake.files import File
from fenshu.intake.upload import Asked
from fenshu.similarity.profile import Profiler
from fenshu.similarity.side_by_side import listings
from fenshu_student.source.cell import Landmark
from fenshu_student.source.homes import Home
from fenshu_student.source.program import Lesson
from mini import notebook
from similar_work import DISGUISED, ORIGINAL, OTHER


@pytest.fixture
def profile(tmp_path):
    def of(files, questions=("row_means",), **lesson):
        files = files if isinstance(files, dict) else {"work.py": files}
        profiler = Profiler(
            SimpleNamespace(asked=Asked("mini", questions, Lesson(**lesson)), folder=tmp_path)
        )
        upload = [
            File(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()
        ]
        return profiler.profile(upload, Result("graded", "en", 0))

    return of


def prints(profile, question="row_means"):
    return set(profile[question].fingerprints.tolist())


def code(profile):
    return {id: "\n".join(excerpt.text for excerpt in answer.excerpts) for id, answer in profile.items()}


def test_a_disguise_leaves_no_trace(profile):
    assert prints(profile(DISGUISED)) == prints(profile(ORIGINAL))
    assert len(prints(profile(OTHER)) & prints(profile(ORIGINAL))) < len(prints(profile(OTHER))) / 2


def test_a_helper_counts_in_a_cell_or_a_script_and_scratch_work_does_not(profile):
    imports, helper, answer = ORIGINAL.split("\n\n")
    cells = notebook(imports, "%matplotlib inline\nout = sorted([3, 1])", helper, answer, "print(out[0] + 1)")
    scripts = {
        "work.py": f"{imports}\nfrom tools import _fold\n{answer}",
        "tools.py": helper.replace("\n", "\r\n"),
    }
    assert prints(profile({"a.ipynb": cells})) == prints(profile(scripts)) == prints(profile(ORIGINAL))


def test_the_lesson_a_blank_and_a_typed_number_are_not_compared(profile):
    lesson = "def load():\n    return sorted([3, 1, 2])[::-1]"
    work = (
        f"{lesson}\ndef row_means(X):\n    raise NotImplementedError\ncount = 7\nn = len(load())\ntop = n * 2"
    )
    found = profile(work, ("row_means", "count", "top"), cells=(lesson,))
    assert code(found) == {"top": "n = len(load())\ntop = n * 2"}


def test_a_method_has_its_private_helpers_and_not_the_other_answers(profile):
    module = (
        "class Net:\n    def fit(self, X):\n        self.mean = self._centre(X) + 1\n\n"
        "    def _centre(self, X):\n        return X.mean(0)\n\n    def use(self, X):\n        return self.fit(X) * 2\n"
    )
    renamed = module.replace("_centre", "middle").replace("self.mean", "self.mu").replace("self", "this")
    questions = "Net.fit", "Net.use"
    homes = tuple(Home(question, "net.py") for question in questions)
    first, second = (profile({"net.py": text}, questions, homes=homes) for text in (module, renamed))
    assert "X.mean(0)" in code(first)["Net.fit"] and "X.mean(0)" not in code(first)["Net.use"]
    assert prints(first, "Net.fit") == prints(second, "Net.fit")
    assert prints(profile(module, ("Net",)), "Net") >= prints(first, "Net.fit")


def test_an_imported_question_has_the_code_above_its_test_less_the_skeleton(profile):
    skeleton = "def spread(x):\n    x = sorted(x)[1:-1]\n    ..."
    landmarks = (
        Landmark("answer", skeleton), Landmark("test", "", "q1"), Landmark("answer", "y = ..."), Landmark("test", "", "q2"),
    )  # fmt: skip

    def answered(first):
        cells = notebook(first, 'grader.check("q1")', "y = spread([1]) + 1", 'grader.check("q2")')
        return code(profile({"a.ipynb": cells}, ("q1", "q2"), landmarks=landmarks))

    done = skeleton.replace("...", "return x[-1] - x[0]")
    assert answered(done) == {"q1": done, "q2": "y = spread([1]) + 1"}
    assert list(answered(skeleton.replace("...", "pass  # Later."))) == ["q2"]


@pytest.mark.parametrize("line", ["print 'x'", "y = (1 +", "if X", "  y = 1", "y = 1" + " + 1" * 900])
def test_a_line_that_cannot_be_read_hides_nothing_else(profile, line):
    broken = ORIGINAL.replace("    return out", f"    {line}\n    return out")
    whole = prints(profile(ORIGINAL))
    assert len(prints(profile(broken)) & whole) > 0.9 * len(whole)


def test_only_shared_rare_lines_are_marked(profile):
    copy, original = profile(DISGUISED)["row_means"], profile(ORIGINAL)["row_means"]

    def marked(common):
        return [
            line.strip()
            for listing in listings(copy, original, common)
            for line, is_marked in listing.lines
            if is_marked
        ]

    assert {"acc += 2 * float(numbers[j])", "means[at] = added / n"} <= set(marked([]))
    assert not any(word in line for line in marked([]) for word in ("unused", "own words", "pass", "assert"))
    assert marked(original.fingerprints.tolist()) == []
