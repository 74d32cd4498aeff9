"""The wording that only the notebook uses."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    printed=("Printed:", "印出："),
    not_run=(
        "`{name}` is not defined yet. Run the cell that holds your answer, and mend any error that it shows.",
        "`{name}` 還沒有定義。請先執行作答的儲存格；如果出現錯誤，請先修正。",
    ),
    not_a_function=(
        "`{name}` is no longer a function: a later cell gave the name a value. Run its cell again.",
        "`{name}` 已經不是函式了：後面的儲存格把這個名稱拿去存值。請重新執行定義它的儲存格。",
    ),
    not_importable=(
        "Your function uses `{name}`, which the grader does not have. Do without it.",
        "你的函式用到了 `{name}`，但批改環境沒有這個套件。請改用別的寫法。",
    ),
    helper_fails=(
        "This function uses `{name}`, which fails its own check. Mend that first.",
        "這個函式用到了 `{name}`，而它還沒通過自己的檢查。請先修好它。",
    ),
    finish_first=(
        "This runs on your own code. Finish {names} first, then run this cell again.",
        "這裡會用到你寫的程式。請先完成 {names}，再重新執行這個儲存格。",
    ),
    no_such_question=(
        "There is no question `{name}`. The questions are: {names}.",
        "沒有 `{name}` 這一題。題目有：{names}。",
    ),
    progress=("Progress: {passed} of {count}", "進度：{passed} / {count}"),
    not_the_grade=(
        "Passing the public checks is not yet the grade: hidden cases follow, "
        "and short answers are checked here only for their form.",
        "通過公開檢查還不是成績：之後還有隱藏測資，簡答題在這裡也只檢查格式。",
    ),
    points=("{points:g} pt", "{points:g} 分"),
    state_passed=("passes", "通過"),
    state_answered=("answered", "已作答"),
    state_unattempted=("not attempted", "尚未作答"),
    state_not_run=("not run yet", "尚未執行"),
    state_unreadable=("cannot be read", "格式不符"),
    state_failed=("not yet right", "尚未通過"),
    exported=("Exported `{file}`. Upload this file.", "已匯出 `{file}`，請上傳這個檔案。"),
    download=("Download {file}", "下載 {file}"),
    packed=("It holds {files}.", "內容：{files}。"),
    unsaved=(
        "What you last ran of {names} is not what is saved in `{notebook}`. The export holds what you last ran. "
        "If you have edited since, run those cells, save, and export again.",
        "{names} 最後執行的版本，和 `{notebook}` 裡儲存的不一樣。匯出的是你最後執行的版本。"
        "如果之後還有修改，請執行那些儲存格、存檔，再匯出一次。",
    ),
    as_saved=(
        "Some answer cells failed, or have not run in this kernel. They are packed as saved in `{notebook}`. "
        "If you have edited them since saving, save and export again.",
        "有些作答的儲存格執行失敗，或還沒在目前的核心（kernel）執行過。"
        "這些儲存格匯出的是 `{notebook}` 裡儲存的版本。"
        "如果存檔後還有修改，請再存檔、匯出一次。",
    ),
    no_notebook=(
        "No saved notebook was found in this folder, so the export holds the cells that you ran.",
        "這個資料夾裡找不到已儲存的筆記本，所以匯出的是你執行過的儲存格。",
    ),
    still_blank=("It has no answer to {names}.", "其中還沒有這些題目的答案：{names}。"),
    colab=(
        "On Colab, choose File > Download > Download .ipynb, and upload that file as your submission.",
        "在 Colab 上，請選「檔案 > 下載 > 下載 .ipynb」，再把下載的檔案當作作業上傳。",
    ),
)
