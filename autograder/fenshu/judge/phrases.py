"""The wording that only the grader uses."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    passed=("All cases pass.", "所有測資都通過了。"),
    right=("Right.", "答對了。"),
    not_right=("That is not the right answer.", "這不是正確答案。"),
    changed_costs=(
        "Your function changes its argument, which costs {share} of what it would earn.",
        "你的函式改動了傳入的引數，所以本題得分會再扣掉 {share}。",
    ),
    helped=(
        "This was graded with a right {names} in place of yours, which fails its own question: one bug costs once.",
        "你的 {names} 沒有通過它自己那一題，所以本題改用正確的版本來批改：同一個錯只扣一次分。",
    ),
    fault=(
        "The grader itself failed. This is our fault, not yours, and it is not a grade. Please tell the course staff.",
        "批改程式本身出了問題。這是我們的錯，不是你的，也不是你的成績。請通知授課教師或助教。",
    ),
)
