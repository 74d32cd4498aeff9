"""`similar.csv`: pairs for a person to look at, the most alike first."""

from collections.abc import Sequence

from fenshu.gradebook.tables import spreadsheet
from fenshu.similarity.store import Pair


def similar_csv(pairs: Sequence[Pair]) -> bytes:
    lines = (
        (pair.submission.name, pair.other.name, f"{pair.score:.3f}", " ".join(pair.questions))
        for pair in pairs
    )
    return spreadsheet([("submission", "other", "score", "questions"), *lines])
