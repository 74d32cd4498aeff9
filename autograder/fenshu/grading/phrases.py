"""The wording that only the grader uses."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    full_marks="Full marks.",
    second_run_full=(
        "It earned them on the second run. As your notebook stands, this answer falls short, because of an earlier "
        "answer or a slip in the cells around it."
    ),
    second_run_better=(
        "That is what your notebook does as it stands. Your marks come from the second run, after our own answers "
        "to the earlier questions, where this answer does better but is still not right."
    ),
    second_run_same="It was also tried after our own answers to the earlier questions, and did no better.",
    helper_is_wrong="This function uses `{name}`, which is not right itself. Mend that first.",
    same_line="That line also costs marks in {names}. Mend it once, and look at those again.",
    fault="The grader itself failed. This is our fault, not yours, and it is not a grade. Please tell the course staff.",
    other_environment=(
        "A person will mark this. It raised an error on a machine that differs from the handout: {differences}."
    ),
    pending="A person has yet to mark: {names}.",
)
