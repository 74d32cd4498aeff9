"""The wording that only the grader uses."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    helped="This was graded with a right {names} in place of yours, which fails its own question: one bug costs once.",
    right_values="This was graded with the right value of {names}, since an earlier answer is wrong: one bug costs once.",
    followed="It follows rightly from your {names}, which is not right itself: one bug costs once.",
    fault="The grader itself failed. This is our fault, not yours, and it is not a grade. Please tell the course staff.",
    other_environment=(
        "A person will mark this. It raised an error on a machine that differs from the handout: {differences}."
    ),
    pending="A person has yet to mark: {names}.",
)
