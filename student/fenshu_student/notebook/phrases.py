"""The wording that only the notebook uses."""

from collections.abc import Iterable

from fenshu_student.language import Phrasebook

say = Phrasebook(
    printed=("Printed:", "印出："),
    not_saved=(
        "The saved notebook has no answer here yet. Write it above this cell, save, and run this cell again. "
        "On Colab this check cannot see your text, but the grader will.",
        "存檔的筆記本裡還沒有這題的答案。請寫在這個儲存格上方，存檔後再執行一次。"
        "在 Colab 上這項檢查讀不到文字，但批改時讀得到。",
    ),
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
    waiting=(
        "This needs a cell that has not run since the kernel started.",
        "這裡要用到的儲存格，在核心（kernel）啟動之後還沒有執行過。",
    ),
    run_answer=(
        "Run the cell that holds your answer to `{name}`, then this one again.",
        "請先執行 `{name}` 的作答儲存格，再重新執行這一格。",
    ),
    run_cell=(
        "`{name}` comes from the cell above that starts with `{start}`. Run that cell, then this one again.",
        "`{name}` 來自上方以 `{start}` 開頭的儲存格。請先執行它，再重新執行這一格。",
    ),
    then_the_answer=(
        "The cell of `{name}` failed for that reason, so run it again too before you check.",
        "`{name}` 的儲存格就是因此而失敗的，檢查之前也請重新執行它。",
    ),
    call_raised=("Your `{name}` raised `{error}`.", "你的 `{name}` 引發了例外：`{error}`。"),
    raised_at=(" See `{frame}`.", "請看 `{frame}`。"),
    call_stopped=(
        "Your `{name}` was still running after {seconds:g} s, so it was stopped.",
        "過了 {seconds:g} 秒，你的 `{name}` 還沒結束，所以被中止了。",
    ),
    too_slow=(
        "This took over {seconds:g} s, so it was stopped.",
        "這一格執行超過 {seconds:g} 秒，所以被中止了。",
    ),
    unusable=(
        "What your code returned could not be used here: `{error}`.",
        "你的程式回傳的結果在這裡無法使用：`{error}`。",
    ),
    call_printed=("Your `{name}` printed:", "你的 `{name}` 印出了："),
    call_flooded=(
        "Your `{name}` printed more than is shown here. It will run faster without its `print`.",
        "你的 `{name}` 印出的內容太多，這裡只顯示開頭。拿掉 `print` 會跑得比較快。",
    ),
    run_again=("Run this cell again to use its controls.", "重新執行這個儲存格，就能再操作滑桿和按鈕。"),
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
    rehearsed=(
        "It was run afresh from top to bottom, as the grader will run it. The public checks gave:",
        "已照批改時的方式，從頭到尾重新執行過匯出的內容。公開檢查的結果：",
    ),
    left_out=(
        "A cell that you have edited but not run is left out: run it, then export again.",
        "修改過但還沒執行的儲存格不會匯出：請先執行它，再匯出一次。",
    ),
    warning=("Warning:", "注意："),
    edited=(
        "You edited the code of {names} after you last ran it. The export holds what you ran.",
        "{names} 的程式在最後一次執行之後又修改過。匯出的是你執行過的版本。",
    ),
    fails_anyway=("These do not pass their public check: {names}.", "這些題目沒有通過公開檢查：{names}。"),
    differs=(
        "These come out differently here and in the export: {names}. Restart the kernel, run all cells, and look again.",
        "這些題目在這裡和在匯出的檔案裡，結果不一樣：{names}。請重新啟動核心（kernel）、執行所有儲存格，再檢查一次。",
    ),
    too_large=("These files are too large to pack: {files}.", "這些檔案太大，沒有匯出：{files}。"),
    cell_failed=(
        "The cell that defines `{name}` failed when you last ran it, so only older code is left to check. "
        "Mend that cell, and run it again.",
        "定義 `{name}` 的儲存格上一次執行失敗了，目前留著的是舊的程式。請修正那個儲存格，再執行一次。",
    ),
    no_notebook=(
        "No saved notebook was found in this folder, so the export holds the cells that you ran.",
        "這個資料夾裡找不到已儲存的筆記本，所以匯出的是你執行過的儲存格。",
    ),
    not_rehearsed=(
        "The export was written, but could not be tried out here: {why}",
        "檔案已匯出，但無法在這裡試跑：{why}",
    ),
    still_blank=("It has no answer to {names}.", "其中還沒有這些題目的答案：{names}。"),
    colab=(
        "On Colab, choose Runtime > Restart session and run all, and look at the checks. Then choose "
        "File > Download > Download .ipynb, and upload that file, zipped with any files of your own that it uses.",
        "在 Colab 上，請先選「執行階段 > 重新啟動工作階段並執行所有儲存格」，確認各題的檢查結果。"
        "再選「檔案 > 下載 > 下載 .ipynb」並上傳；如果用到你自己的其他檔案，請一起壓縮成 zip 檔。",
    ),
)


def listed(names: Iterable[str], language: str) -> str:
    return ("、" if language == "zh-TW" else ", ").join(f"`{name}`" for name in names)
