"""The wording that only the notebook uses."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    printed="Printed:",
    not_saved=(
        "The saved notebook has no answer here yet. Write it above this cell, save, and run this cell again. "
        "On Colab this check cannot see your text, but the grader will."
    ),
    not_run="`{name}` is not defined yet. Run the cell that holds your answer, and mend any error that it shows.",
    not_a_function="`{name}` is no longer a function: a later cell gave the name a value. Run its cell again.",
    not_importable="Your function uses `{name}`, which the grader does not have. Do without it.",
    finish_first="This runs on your own code. Finish {names} first, then run this cell again.",
    waiting="This needs a cell that has not run since the kernel started. Run all of these in order, then this one:",
    run_answer="Run the cell that holds your answer to `{name}`.",
    run_cell="`{name}` comes from the cell above that starts with `{start}`.",
    then_the_answer="The cell of `{name}` failed for that reason, so run it again too before you check.",
    few_digits=(
        "Warning: your results only just pass, with fewer right digits than float64 gives. Hidden cases may "
        "fail for that, and cost marks. Look for float32, rounding or an added epsilon."
    ),
    only_just="These only just pass, and may lose marks on hidden cases: {names}. Their checks say why.",
    you_stopped="You stopped this cell.",
    stopped_at="Your code was at {frame}",
    call_raised="Your `{name}` raised `{error}`.",
    raised_at=" See `{frame}`.",
    call_stopped="Your `{name}` was still running after {seconds:g} s, so it was stopped.",
    too_slow="This took over {seconds:g} s, so it was stopped.",
    unusable="What your code returned could not be used here: `{error}`.",
    call_printed="Your `{name}` printed:",
    call_flooded="Your `{name}` printed more than is shown here. It will run faster without its `print`.",
    run_again="Run this cell again to use its controls.",
    no_such_question="There is no question `{name}`. The questions are: {names}.",
    progress="Progress: {passed} of {count}",
    not_the_grade=(
        "Passing the public checks is not yet the grade: hidden cases follow, "
        "and short answers are checked here only for their form."
    ),
    points="{points:g} pt",
    state_passed="passes",
    state_answered="answered",
    state_unattempted="not attempted",
    state_not_run="not run yet",
    state_unreadable="cannot be read",
    state_failed="not yet right",
    save_now="Save the notebook now: press Ctrl+S, or Cmd+S on a Mac.",
    waiting_for_save="The export packs the saved file, and waits up to {seconds:g} seconds for it.",
    packing="`{file}` is saved. Packing it and trying it out…",
    not_exported="Nothing was exported.",
    no_save=(
        "No save of this notebook was seen in the folder `{folder}`, so there is no zip. Run this cell again, and "
        "save when it asks. If you did save, close any other copies and run all cells, or upload the notebook itself."
    ),
    export_stopped="The export was stopped, so there is no zip. Run this cell again.",
    not_the_saved_cells=(
        "There is no zip, because the folder `{folder}` must hold just one version of the notebook with exactly the "
        "cells that were run. Save it there, move any copies away, and run it again."
    ),
    old_zip_stays="`{file}` is from an earlier export, and could not be removed. Close or delete it, and export again.",
    exported="Exported `{file}`. Upload this file.",
    download="Download {file}",
    packed="It holds {files}. If you change anything, export again.",
    rehearsed="It was run afresh from top to bottom, as the grader will run it. The public checks gave:",
    quoted="“{text}”",
    warning="Warning:",
    fails_anyway="These do not pass their public check: {names}.",
    differs="These come out differently here and in the export: {names}. Restart the kernel, run all cells, and look again.",
    too_large="These files are too large to pack: {files}.",
    cell_failed=(
        "The cell that defines `{name}` failed when you last ran it, so only older code is left to check. "
        "Mend that cell, and run it again."
    ),
    not_rehearsed="The export was written, but could not be tried out here: {why}",
    still_blank="It has no answer to {names}.",
    kept_in_browser=(
        "Your work is saved in this browser only, and is lost in a private window or if you clear its data. "
        "To keep a copy, run the last cell and download the zip."
    ),
    no_drive="Python cannot reach the files beside this notebook, so data files, modules and the export will fail.",
    why_no_drive=(
        "Open the site at an address that starts with `https://`, outside a private window, and reload the page. "
        "You can also hand in the notebook itself, with File > Download."
    ),
    stop_in_browser="A check stops an endless loop by itself. To stop any other cell, choose Kernel > Restart Kernel.",
    integers_in_browser=(
        "NumPy's integers have 32 bits in a browser and 64 in the grader, so here they wrap round at about 2 billion. "
        "Write `dtype=np.int64` for larger numbers."
    ),
    corrected_site=(
        "If the assignment is corrected, reload the page: you get the new checks and keep your notebook. "
        "To see the new notebook too, rename yours."
    ),
    browser_differs=(
        "This browser has NumPy {here} with integers of 32 bits, and the grader has NumPy {there} with 64. "
        "The grader may accept what fails here."
    ),
    raised_in_browser="It raised `{error}`.",
    cases_not_judged=(
        "This browser cannot judge {count} of the {of} public cases, and no other fails. "
        "To be sure of your answer, change it so that it works here too."
    ),
    cell_not_judged="This browser cannot judge `{name}`. To be sure of your answer, change it so that it works here too.",
    state_not_judged="cannot be judged here",
    not_judged_here="This browser could not fully judge {names}.",
    not_run_in_order=(
        "The cells were not run just once from top to bottom, as the grader will run them. To be sure, choose "
        "Kernel > Restart Kernel and Run All Cells, and download the zip that this gives."
    ),
    not_rehearsed_in_browser=(
        "A browser cannot rehearse the export: it was not run afresh, with only its own files, or with the "
        "grader's versions and limits on time and memory. The public checks in this kernel gave:"
    ),
    colab_modules=(
        "Download `{file}` from the Files pane, and the notebook with File > Download > Download .ipynb. "
        "Upload both. If you edit a file, run this cell again first."
    ),
    colab=(
        "On Colab, choose Runtime > Restart session and run all, and look at the checks. Then choose "
        "File > Download > Download .ipynb, and upload that file, zipped with any files of your own that it uses."
    ),
)
