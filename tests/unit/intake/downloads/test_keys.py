"""The keys that name submissions' folders."""

import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from class_downloads import contents, found, write_folder
from fenshu.intake.downloads.keys import with_unique_keys
from fenshu.intake.downloads.submission import Submission


def test_namesakes_stay_apart_in_any_order_and_place(tmp_path):
    files = ["a/mei.ipynb", "a/mei.py", "a/lin.py", "b/lin.py", "b/Wu.py", "b/wu.py", "b/solo.py"]
    here = write_folder(tmp_path / "here", {name: name for name in files})
    there = write_folder(tmp_path / "there", {name: name for name in files})
    first = contents(found(here / "a", here / "b")[0])
    assert first == contents(found(there / "b", there / "a")[0])
    assert len({key.lower() for key in first}) == len(files)
    assert {"mei_ipynb", "mei_py", "a_lin", "b_lin", "solo"} < first.keys()


AWKWARD = [
    "CON",
    "nul.txt",
    "=1+1",
    "_1+1",
    " -x",
    "a.",
    "a. ",
    "..",
    "é",
    "e\u0301",
    "É",
    "名" * 90,
    "\udcff",
]


@given(st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), max_size=12))
def test_keys_are_unique_safe_and_independent_of_order(names):
    submissions = [Submission(name, Path(f"/{i % 2}/{i}/class/x.py"), ()) for i, name in enumerate(names)]
    keyed = with_unique_keys(submissions)
    assert keyed == with_unique_keys(submissions[::-1])
    assert len({submission.key.casefold() for submission in keyed}) == len(names)
    for key in (submission.key for submission in keyed):
        assert 0 < len(key.encode()) < 255 and key.isprintable()
        assert not re.search(r'[<>:"/\\|?*]|^[-=+@. ]|[. ]$|^(con|nul)(\.|$)', key, re.IGNORECASE)
