"""Compares a class, and stores the pairs that a person might look at."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from fenshu.gradebook.store import load_result
from fenshu.gradebook.uploads import kept_files
from fenshu.similarity.entrants import Entrant
from fenshu.similarity.profile import Profile, Profiler
from fenshu.similarity.ranking import Index, Work, ranked, work_of
from fenshu.similarity.store import Comparison, KeptProfiles, Pair, save_comparison

MAX_NAMED = 5


def compare_class(
    current: Sequence[Entrant],
    earlier: Mapping[str, Sequence[Entrant]],
    profiler: Profiler,
    kept: KeptProfiles,
) -> list[str]:
    """Returns notices of what could not be compared."""
    every = [*current, *(entrant for term in earlier.values() for entrant in term)]
    works: dict[str, dict[int, Work]] = defaultdict(dict)
    unread, useful_terms = [], set()
    for number, entrant in enumerate(every):
        try:
            profile = _profile(entrant, profiler, kept) if entrant.has_code else {}
        except Exception as error:  # The marks must go out whatever happens here.
            unread.append(f"{entrant.side.name} ({type(error).__name__}: {error})")
            continue
        for question, answer in profile.items():
            works[question][number] = work_of(answer)
            useful_terms.add(entrant.term)
    indexes = {id: Index(works.pop(id), len(every)) for id in profiler.questions if id in works}
    people, sides = [entrant.people for entrant in every], [entrant.side for entrant in every]
    matches = ranked(
        indexes, range(len(current)), lambda first, second: people[first].isdisjoint(people[second])
    )
    pairs = [
        Pair(sides[first], sides[second], score, questions) for first, second, score, questions in matches
    ]
    common = {question: index.common for question, index in indexes.items()}
    save_comparison(kept.out_paths, Comparison(kept.grader, pairs, common))
    notices = [
        f"similar.csv leaves out {term}: it holds no code for these questions. It may be another assignment's, or "
        "from a fenshu that kept no uploads. If so, grade its downloads again into a new folder, and give that."
        for term in earlier
        if term not in useful_terms
    ]
    if unread:
        notices.append(
            f"similar.csv leaves out {len(unread)} that could not be read: {', '.join(unread[:MAX_NAMED])}"
        )
    return notices


def _profile(entrant: Entrant, profiler: Profiler, kept: KeptProfiles) -> Profile:
    name, upload = entrant.side.profile, entrant.upload
    profile = kept.get(name)
    if profile is None:
        assert upload.scores
        result = load_result(entrant.out_paths, upload.scores)
        profile = profiler.profile(kept_files(entrant.out_paths, upload.files), result)
        kept.put(name, profile)
    return profile
