"""The wording that the framework adds to a lesson."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    setup=(
        "Run this cell first, each time you open the notebook. If it fails, or on Colab, see the handout's `README.txt`.",
        "每次開啟筆記本，都請先執行下面的儲存格。如果執行失敗，或是在 Colab 上作答，請見講義裡的 `README.txt`。",
    ),
    packages=(
        "Besides NumPy and the standard library, your answers may import {names}.",
        "除了 NumPy 和標準函式庫，作答時還可以匯入 {names}。",
    ),
    one_point=("**1 point.**", "**1 分**"),
    points=("**{points:g} points.**", "**{points:g} 分**"),
    function=(
        "Replace `raise NotImplementedError` with your code.",
        "· 請把 `raise NotImplementedError` 換成你的程式。",
    ),
    number=("Replace `None` with a number.", "· 請把 `None` 換成一個數。"),
    choice=("Replace `None` with one letter, in quotes.", "· 請把 `None` 換成一個字母，並加上引號。"),
    several=(
        "Replace `None` with all the right letters, in quotes.",
        "· 請把 `None` 換成所有正確的字母，並加上引號。",
    ),
    forbidden=("You may not use {names}.", "本題不可以使用 {names}。"),
    tested=("The check below runs this test.", "· 下面的檢查會執行這段測試。"),
    tested_unseen=("The check below runs the public tests.", "· 下面的檢查會執行公開測試。"),
    tested_by_hand=("A person marks your answer above.", "· 上面的作答由人工批改。"),
    coded=(
        "Answer in the code below, which a person will mark.",
        "· 請在下面的程式碼中作答，本題由人工批改。",
    ),
    imported=(
        "The grader runs this notebook from the top, with {limits.memory_mb} MB of memory and {limits.cell_seconds:g} s "
        "for a cell. Each test runs where its check stands.",
        "批改程式會從頭執行這份筆記本，記憶體上限 {limits.memory_mb} MB，每個儲存格 {limits.cell_seconds:g} 秒。"
        "每項測試都在它的檢查所在的位置執行。",
    ),
    general=(
        "The grader runs this notebook from the top, with {limits.memory_mb} MB of memory, {limits.cell_seconds:g} s for "
        "a cell and {limits.seconds:g} s for a question's cases. Unless a question says otherwise, a number may be off "
        "by {tolerance.absolute:g} plus {tolerance.relative:g} of its size.",
        "批改程式會從頭執行這份筆記本，記憶體上限 {limits.memory_mb} MB，每個儲存格 {limits.cell_seconds:g} 秒，"
        "每題的測資 {limits.seconds:g} 秒。"
        "除非題目另有說明，數值的容許誤差是 {tolerance.absolute:g} 加上該數的 {tolerance.relative:g} 倍。",
    ),
    value=("Replace `None` with code that computes it.", "· 請把 `None` 換成算出它的程式。"),
    choice_numbered=("Replace `None` with the number of one option.", "· 請把 `None` 換成一個選項的編號。"),
    several_numbered=(
        "Replace `None` with a list of all the right options' numbers.",
        "· 請把 `None` 換成所有正確選項編號的串列。",
    ),
    written=(
        "Write your answer in the next cell, and save. A person marks it.",
        "· 請在下一個儲存格作答並存檔。本題由人工批改。",
    ),
    drawn=(
        "Draw your figure in the next cell, and save. A person marks it.",
        "· 請在下一個儲存格畫圖並存檔。本題由人工批改。",
    ),
    within=("It may be off by {within:g}.", "容許誤差是 {within:g}。"),
    tolerance=(
        "A number may be off by {tolerance.absolute:g} plus {tolerance.relative:g} of its size.",
        "容許誤差是 {tolerance.absolute:g} 加上該數的 {tolerance.relative:g} 倍。",
    ),
    absolute_tolerance=(
        "A number may be off by {tolerance.absolute:g}.",
        "容許誤差是 {tolerance.absolute:g}。",
    ),
    seconds=("Its cases get {seconds:g} s.", "本題的測資限時 {seconds:g} 秒。"),
    in_place=(
        "It must change {names} itself; what it returns is ignored.",
        "必須直接修改 {names}，傳回值不列入評分。",
    ),
    unchanged=("Changing {names} costs {cost} of the marks.", "改動 {names} 會扣 {cost} 的分數。"),
    must_call=(
        "It must call {names}, or it loses {cost} of the marks.",
        "必須呼叫 {names}，否則扣 {cost} 的分數。",
    ),
    no_loops=(
        "A Python loop over the data costs {cost} of the marks, also as a comprehension, `map` or `np.vectorize`.",
        "用 Python 迴圈逐筆處理資料會扣 {cost} 的分數，生成式、`map` 和 `np.vectorize` 也算。",
    ),
    raises=("It must raise {names} where its description says so.", "在說明指定的情況下，必須引發 {names}。"),
    parts=("Each part of the result earns its share: {shares}.", "結果的各部分分開計分：{shares}。"),
    random=(
        "It is judged by the distribution of many calls, so any right way of drawing passes.",
        "本題依多次呼叫的分布評分，任何正確的抽法都能通過。",
    ),
    seeded=("The same seed must give the same result.", "相同的種子必須得到相同的結果。"),
    any_order=("The order of the result's items does not count.", "結果中各項的順序不列入評分。"),
    labels=("The table's index labels and column names count.", "表格的索引標籤和欄位名稱列入評分。"),
    no_labels=(
        "The table's column names count, and its index does not.",
        "表格的欄位名稱列入評分，索引則不列入。",
    ),
    table_in_any_order=("Rows and columns may come in any order.", "列與欄的順序不拘。"),
    rows_in_order=("The order of the rows counts.", "列的順序列入評分。"),
    all_in_order=("The order of the rows and of the columns counts.", "列與欄的順序都列入評分。"),
    figure=("The figure is judged by its data, however it is drawn.", "圖依其中的資料評分，畫法不拘。"),
    any_words=("It needs, in any words: {needs}.", "圖上必須有{needs}，文字不拘。"),
    exact_words=("It needs, in the words given: {needs}.", "圖上必須有{needs}，文字須與題目相同。"),
    comma=(", ", "、"),
    title=("a title", "標題"),
    xlabel=("an x label", "橫軸標籤"),
    ylabel=("a y label", "縱軸標籤"),
    legend=("a legend", "圖例"),
    closing=(
        "## Hand in\n\nThe first cell below shows your progress. The second packs your work into a zip: upload that file.",
        "## 繳交\n\n下面第一個儲存格會顯示你的進度，第二個會把作答打包成 zip 檔，請上傳那個檔案。",
    ),
)
