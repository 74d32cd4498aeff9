"""An upload that is packed as a tar."""

from mini import POINTS, RIGHT
from upload_files import tarred


def test_a_tar_gets_its_marks(grade):
    result = grade(tarred({"work.py": RIGHT.encode()}), "work.tgz")
    assert {question.id: question.score for question in result.questions} == POINTS
