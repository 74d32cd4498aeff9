"""`feedback.html`: one student's marks and findings, in their language."""

from functools import partial

from fenshu.intake.downloads.submission import Submission
from fenshu.marking.result import Result
from fenshu.report.marks import row_of
from fenshu.report.pages import render
from fenshu_student.language import Phrasebook

_say = Phrasebook(
    feedback=("Feedback", "作業回饋"),
    tally=("{passed} of {count} questions fully right", "共 {count} 題，{passed} 題完全正確"),
    overview=("Your marks", "各題得分"),
    to_review=("What to look at", "需要再看一看的題目"),
    all_right=("Every question is right. Well done!", "每一題都正確，做得很好！"),
    groups=("Kinds of input tested", "測試過的輸入類型"),
    group_passed=("passed", "通過"),
    group_failed=("failed", "未通過"),
    passed=("Right", "正確"),
    partly=("Partly right", "部分正確"),
    wrong=("Wrong", "不正確"),
    unattempted=("Not attempted", "未作答"),
    error=("Error", "發生錯誤"),
    timeout=("Out of time", "超過時限"),
    out_of_memory=("Out of memory", "記憶體不足"),
    rejected=("This upload could not be graded", "無法批改這次上傳"),
    grader_fault=("The grader failed", "批改程式發生錯誤"),
    pending=("A person has yet to mark this", "等待人工批改"),
    no_mark=(
        "It has no mark yet, which is not a zero. Please contact the course staff.",
        "目前還沒有成績，這並不是零分。請與授課教師或助教聯絡。",
    ),
)


def feedback_html(submission: Submission, result: Result, title: str) -> bytes:
    row = row_of(submission, result)
    return render("feedback.html.j2", row=row, result=result, title=title, say=partial(_say, result.language))
