"""The wording that only the grader uses."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    helped=(
        "This was graded with a right {names} in place of yours, which fails its own question: one bug costs once.",
        "你的 {names} 沒有通過它自己那一題，所以本題改用正確的版本來批改：同一個錯只扣一次分。",
    ),
    followed=(
        "It follows rightly from your {names}, which is not right itself: one bug costs once.",
        "你的 {names} 雖然不正確，但本題依它算得沒錯：同一個錯只扣一次分。",
    ),
    fault=(
        "The grader itself failed. This is our fault, not yours, and it is not a grade. Please tell the course staff.",
        "批改程式本身出了問題。這是我們的錯，不是你的，也不是你的成績。請通知授課教師或助教。",
    ),
    other_environment=(
        "A person will mark this. It raised an error on a machine that differs from the handout: {differences}.",
        "本題將由人工批改。程式發生錯誤，但批改用的環境和講義的不同：{differences}。",
    ),
    pending=("A person has yet to mark: {names}.", "這些題目還要等人工批改：{names}。"),
)
