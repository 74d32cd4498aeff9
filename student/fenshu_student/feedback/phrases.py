"""The wording of findings."""

from fenshu_student.language import Phrasebook

say = Phrasebook(
    # Labels
    call=("Call:", "呼叫："),
    expected=("Expected:", "預期："),
    yours=("Yours:", "你的結果："),
    changed=("Changed:", "被改動："),
    error=("Error:", "錯誤："),
    cell=("cell {cell}", "儲存格 {cell}"),
    frame=("{place}, line {line}: {code}", "{place} 第 {line} 行：{code}"),
    look_at=("Look at:", "請看："),
    # Why a line is shown
    line_mends=(
        "A small change to that line makes this call and the others tried come out right.",
        "那一行只要稍作修改，這次呼叫和其他試過的測資就都會正確。",
    ),
    line_mends_some=(
        "A small change to that line mends this call, but something else is wrong too.",
        "那一行稍作修改就能修好這次呼叫，但別處還有問題。",
    ),
    line_endless=(
        "On this call, that loop was still going after thousands of rounds.",
        "在這次呼叫中，那個迴圈跑了幾千次還沒有停。",
    ),
    line_falls_off=(
        "On this call, the function ends after that line without reaching a `return`.",
        "在這次呼叫中，函式執行完那一行就結束了，沒有遇到 `return`。",
    ),
    line_returns_none=("On this call, that line returns `None`.", "在這次呼叫中，那一行回傳了 `None`。"),
    line_only_failing=(
        "This call reaches that line, and no call that comes out right does.",
        "這次呼叫會執行到那一行，而結果正確的呼叫都不會。",
    ),
    line_returns=(
        "This call returns from that line. The fault is there, or on the way to it.",
        "這次呼叫是從那一行回傳的。問題在那一行，或在走到那裡的路上。",
    ),
    line_unused=(
        "The function never reads a parameter that this line gives it.",
        "這一行給了函式一個參數，函式卻從來沒有讀取它。",
    ),
    line_changed_argument=("That line changes the argument.", "那一行改動了引數。"),
    line_uses_loop=("That line starts a loop.", "迴圈從那一行開始。"),
    # Marks
    mostly_right=(
        "It is right on at least half of the cases, so it keeps {share}, which is more than its groups add up to.",
        "至少一半的測資正確，所以保留 {share} 的分數，比各組的合計還多。",
    ),
    mostly_wrong=(
        "It is wrong on most ordinary cases, or always gives one result, so it earns at most {share}.",
        "它在大多數一般測資都出錯，或總是給出同一個結果，所以最多得到 {share}。",
    ),
    other_count=(
        "{part} should have {want} items, but has {got}.",
        "{part}應該有 {want} 項，卻有 {got} 項。",
    ),
    other_nesting=("{part} is nested in another way than expected.", "{part}的巢狀結構和預期的不同。"),
    # Outcomes
    unattempted=("Not attempted.", "尚未作答。"),
    passed_public=(
        "All public checks pass. That is not yet the grade: hidden cases cover the whole contract.",
        "公開檢查全部通過。這還不是成績：隱藏測資會涵蓋題目的完整規格。",
    ),
    passed=("All cases pass.", "所有測資都通過了。"),
    right=("Right.", "答對了。"),
    not_right=("That is not the right answer.", "這不是正確答案。"),
    changed_argument_costs=(
        "Your function changes its argument, which costs {share} of what it would earn.",
        "你的函式改動了傳入的引數，所以本題得分會再扣掉 {share}。",
    ),
    uses_loop_costs=(
        "A Python loop over the data costs {share} of what it would earn.",
        "用 Python 迴圈逐一處理資料，本題得分會再扣掉 {share}。",
    ),
    helper_not_called_costs=(
        "Not calling {names} costs {share} of what it would earn.",
        "沒有呼叫 {names}，本題得分會再扣掉 {share}。",
    ),
    should_raise=("This call should raise `{kind}`.", "這次呼叫應該要引發 `{kind}`。"),
    right_parts=("These parts are right on every case: {names}.", "這些部分在所有測資都正確：{names}。"),
    wrong=("This call gives a wrong result.", "這次呼叫的結果不正確。"),
    raised=("This call raises `{kind}`.", "這次呼叫引發了 `{kind}`。"),
    forbidden=("This question does not allow `{name}`.", "本題不可以使用 `{name}`。"),
    missing_package=(
        "An answer may import only the standard library, the packages that the handout installs, and your own files.",
        "作答時只能匯入標準函式庫、講義安裝的套件，以及你自己的檔案。",
    ),
    timeout=(
        "Your code was stopped: these cases may take {limit} seconds in all. Look for a loop that never ends.",
        "程式已被中止：這些測資的時限合計是 {limit} 秒。請找找看有沒有停不下來的迴圈。",
    ),
    cell_timeout=("A cell may take {limit} seconds.", "每個儲存格的時限是 {limit} 秒。"),
    total_timeout=(
        "The whole submission may take {limit} seconds, and that time was used up.",
        "整份作業的時限是 {limit} 秒，時間已經用完了。",
    ),
    out_of_memory=(
        "Your code needed more than the {limit} MB of memory that it may use. Look for something that keeps growing.",
        "程式用掉的記憶體超過 {limit} MB 的上限。請找找看有沒有不斷變大的東西。",
    ),
    out_of_disk=(
        "Your code wrote more than the {limit} MB, or the {files} files, that it may write.",
        "程式寫入的檔案超過 {limit} MB 或 {files} 個的上限。",
    ),
    crash=(
        "Python ended here, by an exit or a crash.",
        "執行到這裡時，Python 被結束或當掉了。",
    ),
    cause=(
        "{place} failed on `{code}`, so `{name}` is missing.",
        "{place} 在 `{code}` 出錯，所以沒有 `{name}`。",
    ),
    cause_stopped=(
        "{place} did not finish, so `{name}` is missing.",
        "{place} 沒有執行完，所以沒有 `{name}`。",
    ),
    # Where two values differ
    result=("The result", "結果"),
    part=("The result at {place}", "結果的 {place} "),
    other_type=("{part} should be {want}, but is {got}.", "{part}應該是{want}，卻是{got}。"),
    other_shape=(
        "{part} should have shape {want}, but has {got}.",
        "{part}的形狀應該是 {want}，卻是 {got}。",
    ),
    other_value=("{part} should be {want}, but is {got}.", "{part}應該是 {want}，卻是 {got}。"),
    must_be_finite=("{part} is NaN or infinite.", "{part}是 NaN 或無限大。"),
    as_is=("`{value}`", "`{value}`"),
    a_number=("one number", "一個數"),
    a_frame=("a DataFrame", "DataFrame"),
    a_series=("a Series", "Series"),
    a_figure=("a figure", "一張圖"),
    an_array_of=("an array with {axes} axes", "{axes} 維的陣列"),
    a_list=("a list, a tuple or an array", "串列、tuple 或陣列"),
    any_dict=("a dict", "字典"),
    a_set=("a set", "集合"),
    a_string=("a string", "字串"),
    an_array=("an array of shape {shape}", "形狀為 {shape} 的陣列"),
    a_sequence=("a sequence of length {length}", "長度為 {length} 的序列"),
    a_dict=("a dict with the keys {keys}", "鍵為 {keys} 的字典"),
    other_length=(
        "{part} should have {want} rows or items, but has {got}.",
        "{part}應該有 {want} 列（項），卻有 {got} 列（項）。",
    ),
    lacks_item=(
        "{part} lacks {want}, and has {got} instead. Any order will do.",
        "{part}少了 {want}，卻多了 {got}。順序不拘。",
    ),
    lacks_row=(
        "{part} lacks the row {want}, and has {got} instead.",
        "{part}少了 {want} 這一列，卻多了 {got}。",
    ),
    other_columns=(
        "{part} has other columns. Missing: {want}. Not asked for: {got}.",
        "{part}的欄位不對。缺少：{want}；多出：{got}。",
    ),
    other_labels=(
        "{part} has another index. Missing: {want}. Not asked for: {got}.",
        "{part}的索引不對。缺少：{want}；多出：{got}。",
    ),
    columns_out_of_order=(
        "The columns should come in the order {want}, not {got}.",
        "欄位的順序應該是 {want}，卻是 {got}。",
    ),
    labels_out_of_order=(
        "The rows should come in the order {want}, not {got}.",
        "各列的順序應該是 {want}，卻是 {got}。",
    ),
    # Figures
    nothing_drawn=("Nothing was drawn.", "沒有畫出任何東西。"),
    other_panels=(
        "The figure should have {want} axes with data, but has {got}.",
        "圖中應該有 {want} 個子圖，卻有 {got} 個。",
    ),
    other_series=("The figure should show {want}, but shows {got}.", "圖中應該畫出 {want}，卻畫了 {got}。"),
    other_data=(
        "Nothing in your figure has the data of {want}. Check both x and y.",
        "你的圖裡找不到 {want} 的資料。請檢查 x 和 y。",
    ),
    other_scales=(
        "The scales of x and y should be {want}, but are {got}.",
        "x 軸和 y 軸的刻度應該是 {want}，卻是 {got}。",
    ),
    other_words=(
        "Your figure says {got} where it should say {want}.",
        "圖中寫著 {got} 的地方，應該是 {want}。",
    ),
    lacks_title=("The figure has no title.", "圖沒有標題。"),
    lacks_xlabel=("The x axis has no label.", "x 軸沒有標籤。"),
    lacks_ylabel=("The y axis has no label.", "y 軸沒有標籤。"),
    lacks_legend=(
        "The figure needs a legend that names everything drawn.",
        "圖需要圖例，而且每一組資料都要有名稱。",
    ),
    # Random results
    draws=("Some draws:", "其中幾次："),
    other_distribution=(
        "In {draws} draws, {feature} was {side} {edge} in {got} of yours. It should be in about {want}.",
        "抽了 {draws} 次，你的結果中，{feature}{side} {edge} 的比例是 {got}，應該大約是 {want}。",
    ),
    at_most=("at most", "不超過"),
    below=("below", "小於"),
    above=("above", "大於"),
    other_kind_of_draw=(
        "Your draws have another shape, type or mix of words than right ones.",
        "你抽出的結果，在形狀、型別或各種文字出現的比例上，和正確的不一樣。",
    ),
    ignores_the_seed=(
        "The same seed or generator must give the same result. Draw from the one that is passed in.",
        "同樣的種子或產生器，必須得到同樣的結果。請用傳入的那一個來抽樣。",
    ),
    feature_size=("the number of values", "數值的個數"),
    feature_value=("the value", "數值"),
    feature_entry=("entry {at}", "第 {at} 項"),
    feature_any=("an entry taken in turn", "輪流取出的一項"),
    feature_last=("the last entry", "最後一項"),
    feature_least=("the smallest entry", "最小的一項"),
    feature_most=("the largest entry", "最大的一項"),
    feature_sum=("the sum", "總和"),
    feature_spread=("the standard deviation", "標準差"),
    feature_distinct=("the number of different values", "不同數值的個數"),
    feature_gap=("the second entry less the first", "第二項減第一項"),
    feature_product=("the product of the first two entries", "前兩項的乘積"),
    feature_roughness=("the mean distance between neighbours", "相鄰兩項的平均差距"),
    # Variables and written answers
    has_form=(
        "Your answer is {form}, as asked. Whether it is right shows with your grade.",
        "你的答案是{form}，形式正確。對錯會隨成績公布。",
    ),
    is_there=(
        "Your answer is there. Whether it is right shows with your grade.",
        "已讀到你的答案。對錯會隨成績公布。",
    ),
    other_form=("The answer should be {want}, but is {got}.", "答案應該是{want}，卻是{got}。"),
    written_read=(
        "Your answer is there ({count} characters). A person will mark it.",
        "已讀到你的答案（{count} 個字元），將由人工批改。",
    ),
    written_pending=("A person will mark this answer.", "本題將由人工批改。"),
    # Short answers
    form_read=(
        "Your answer reads as {answer}. Whether it is right shows with your grade.",
        "已讀到你的答案：{answer}。對錯會隨成績公布。",
    ),
    form_number=("The answer should be one number.", "答案應該是一個數。"),
    form_choice=(
        "The answer should be one of the letters {options}, in quotes.",
        "答案應該是 {options} 其中一個字母，並加上引號。",
    ),
    form_numbered=("The answer should be one of the numbers {options}.", "答案應該是 {options} 其中一個數。"),
    form_numbered_several=(
        "The answer should be a list of some of the numbers {options}.",
        "答案應該是由 {options} 之中幾個數組成的串列。",
    ),
    form_several=(
        "The answer should be some of the letters {options}, together in quotes.",
        "答案應該是 {options} 之中的幾個字母，一起寫在引號裡。",
    ),
    # General diagnoses
    no_return=(
        "Your function returns nothing here. Does every path end in `return`? Printing is not returning.",
        "函式在這裡沒有回傳任何東西。每一條路徑最後都有 `return` 嗎？印出來並不等於回傳。",
    ),
    not_finite=(
        "The result overflows or is NaN. Find the step that grows too large, divides by 0 or takes log 0.",
        "結果溢位或出現 NaN。請找出哪一步數值太大、除以 0，或是對 0 取了對數。",
    ),
    squeezed=(
        "The numbers are right, but an axis of length 1 has gone. The shape must match exactly.",
        "數值正確，但少了一個長度為 1 的軸。形狀必須完全一致。",
    ),
    extra_axis=(
        "The numbers are right, but there is an extra axis of length 1. The shape must match exactly.",
        "數值正確，但多了一個長度為 1 的軸。形狀必須完全一致。",
    ),
    transposed=("The result is transposed: rows and columns are swapped.", "結果被轉置了：列與行對調了。"),
    flattened=(
        "The numbers are right, but they were flattened into one axis.",
        "數值正確，但是被拉直成一維了。",
    ),
    not_reduced=(
        "You return the separate terms. The question asks for the one number that combines them.",
        "你回傳的是各別的項，題目要的是把它們合起來的那一個數。",
    ),
    wrong_order=("The parts are right, but come in reverse order.", "各部分都正確，但順序相反了。"),
    wrong_sign=("The result has the wrong sign throughout.", "結果的正負號全部相反了。"),
    off_by_factor=(
        "Your result is always the right one {factor}. Check sums against means, and any constant factor.",
        "你的結果都是正確答案 {factor}。請檢查該加總還是平均，以及常數倍率。",
    ),
    off_by_constant=(
        "Your result is always off by {offset}. Look for a term too many or too few.",
        "你的結果都差了 {offset}。請檢查是不是多算或少算了一項。",
    ),
    off_by_function=(
        "Where the right result is `r`, yours is always `{formula}`. Look for a step too many or too few.",
        "若正確答案是 `r`，你的結果都是 `{formula}`。請檢查是不是多做或少做了一個步驟。",
    ),
    cut_short=(
        "What you return is right as far as it goes, but some is missing at one end.",
        "你回傳的部分都正確，但開頭或結尾少了一些。",
    ),
    too_long=(
        "The right result is in what you return, with more before or after it.",
        "你回傳的內容包含正確答案，但前面或後面多了一些。",
    ),
    misplaced=("The right values are all there, but in other places.", "該有的值都有，但排列的位置不對。"),
    some_columns=(
        "Every column is right except {columns}, counting from 0.",
        "除了第 {columns} 行（column，從 0 算起）以外，每一行都正確。",
    ),
    truncated=(
        "The fractions are lost. Were the values rounded, or stored in an integer array?",
        "小數部分不見了。是不是取了整數，或把值存進了整數陣列？",
    ),
    lost_precision=(
        "The result is close, but not close enough. Avoid rounding, float32 and added epsilons.",
        "結果很接近，但精確度不夠。請不要四捨五入、改用 float32，或另外加上很小的常數。",
    ),
    uses_loop=(
        "The result is right, but Python takes more steps as the data grow. Use operations on whole arrays.",
        "結果正確，但資料越大，Python 執行的步數就越多。請改用整個陣列的運算。",
    ),
    helper_not_called=(
        "The result is right, but this question asks you to call {names}.",
        "結果正確，但本題要求呼叫 {names}。",
    ),
    changed_argument=(
        "The result is right, but your function changes its argument, and its caller would see that. Work on a copy.",
        "結果正確，但函式改動了傳入的引數，呼叫端的資料也會跟著變。請先複製一份再處理。",
    ),
)
