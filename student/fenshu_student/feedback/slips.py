"""The usual slips of any question, and the corners in which answers fail, in words."""

from fenshu_student.language import Phrasebook

_SLIPS = {
    "wrong_axis": ("Check which axis it works along.", "請檢查是沿著哪一個軸計算。"),
    "lost_keepdims": (
        "Check how the shapes line up when they broadcast.",
        "請檢查廣播時，各個形狀是怎麼對齊的。",
    ),
    "transposition": (
        "Check which side holds the rows, and which the columns.",
        "請檢查哪一邊是列、哪一邊是行。",
    ),
    "sum_or_mean": ("Check whether a sum or a mean is asked for.", "請檢查題目要的是總和還是平均。"),
    "least_or_greatest": (
        "Check whether the least or the greatest comes first.",
        "請檢查該取最小的，還是最大的。",
    ),
    "dtype": (
        "Check the dtype: it may wrap round, or drop digits.",
        "請檢查 dtype：它可能溢位繞回，或丟失位數。",
    ),
    "epsilon": (
        "A tiny constant shifts the result. Check whether it belongs.",
        "一個極小的常數讓結果偏掉了。請檢查是否需要它。",
    ),
    "off_by_one": ("An index or a count is off by one.", "某個索引或個數差了一。"),
    "boundary": ("Check what should happen when both sides are equal.", "請檢查兩邊相等時該怎麼處理。"),
    "ties": ("Check the order in which equal values come.", "請檢查相等的值該依什麼順序排列。"),
    "comparison": ("Check what a comparison tests, and which way round.", "請檢查比較的條件和方向。"),
    "and_or": (
        "Check whether both conditions must hold, or only one.",
        "請檢查兩個條件是都要成立，還是只要一個。",
    ),
    "sign": ("Check the signs.", "請檢查正負號。"),
    "whole_division": ("Check whether the division should keep its fraction.", "請檢查除法該不該保留小數。"),
    "other_operator": ("Check each operator against the formula.", "請對照公式，檢查每個運算子。"),
    "other_constant": ("Check each constant against the description.", "請對照題目，檢查每個常數。"),
    "other_function": (
        "Check that each function is the one you mean.",
        "請檢查用到的函式是不是你要的那一個。",
    ),
    "other_variable": (
        "Check that each variable is the one you mean.",
        "請檢查用到的變數是不是你要的那一個。",
    ),
    "swapped": ("Check the order of the operands.", "請檢查運算元的順序。"),
    "term": (
        "Check for a term or a factor too many or too few.",
        "請檢查是不是多了或少了一項（或一個因數）。",
    ),
    "lost_absolute": ("Check what happens to negative values.", "請檢查負數是怎麼處理的。"),
    "lost_root": (
        "Check whether the value or its square is asked for.",
        "請檢查題目要的是這個值，還是它的平方。",
    ),
    "indentation": ("Check which block the line belongs in.", "請檢查這一行該放在哪一層縮排。"),
    "index_or_value": (
        "Check whether a value or its position is asked for.",
        "請檢查題目要的是數值，還是它的位置。",
    ),
    "brackets": ("Check what is worked out first, and the brackets.", "請檢查運算的先後順序和括號。"),
    "order_of_steps": ("Check which of two steps should come first.", "請檢查兩個步驟該先做哪一個。"),
    "needless_condition": (
        "Check whether that condition belongs there at all.",
        "請檢查那個條件是不是真的需要。",
    ),
    "unused_argument": ("One of the parameters is never used.", "有一個參數從頭到尾都沒有用到。"),
    "overwritten": ("Check whether the earlier value should be kept.", "請檢查先前的值是不是該保留下來。"),
}
_CORNERS = {
    "empty": ("{one} is empty", "{one} 是空的"),
    "single": ("{one} has length 1", "{one} 的長度是 1"),
    "several": ("{one} has more than one item or row", "{one} 不只一項（列）"),
    "axis_of_one": ("{one} has an axis of length 1", "{one} 有長度為 1 的軸"),
    "square": ("two axes of {one} are equally long", "{one} 有兩個軸一樣長"),
    "oblong": ("the axes of {one} differ in length", "{one} 各軸的長度不同"),
    "one_axis": ("{one} has one axis", "{one} 是一維的"),
    "many_axes": ("{one} has several axes", "{one} 是多維的"),
    "three_axes": ("{one} has three axes or more", "{one} 有三個以上的軸"),
    "integers": ("{one} holds integers", "{one} 是整數陣列"),
    "unsigned": ("{one} is unsigned, such as uint8", "{one} 是 uint8 這類無號整數"),
    "floats": ("{one} holds floats", "{one} 是浮點數陣列"),
    "list": ("{one} is a list", "{one} 是串列"),
    "tuple": ("{one} is a tuple", "{one} 是 tuple"),
    "ties": ("{one} holds equal values", "{one} 裡有相等的值"),
    "negative": ("{one} is or holds a negative number", "{one} 是（或含有）負數"),
    "all_negative": ("all of {one} is negative", "{one} 全是負數"),
    "zero": ("{one} is or holds 0", "{one} 是（或含有）0"),
    "large": ("{one} is or holds a large number", "{one} 是（或含有）很大的數"),
    "tiny": ("all of {one} is near 0", "{one} 全都很接近 0"),
    "fraction": ("{one} is not whole", "{one} 不是整數"),
    "over_one": ("{one} is above 1", "{one} 大於 1"),
    "given": ("{one} is given", "有傳入 {one}"),
    "left_out": ("{one} is left out", "沒有傳入 {one}"),
    "within": ("{one} occurs in {other}", "{one} 出現在 {other} 裡"),
    "repeated": ("{one} occurs more than once in {other}", "{one} 在 {other} 裡出現不只一次"),
    "absent": ("{one} does not occur in {other}", "{one} 不在 {other} 裡"),
    "first": ("{one} equals the first item of {other}", "{one} 等於 {other} 的第一項"),
    "last": ("{one} equals the last item of {other}", "{one} 等於 {other} 的最後一項"),
    "above": ("{one} is greater than all of {other}", "{one} 比 {other} 的每一項都大"),
    "below": ("{one} is less than all of {other}", "{one} 比 {other} 的每一項都小"),
    "length": ("{one} equals the length of {other}", "{one} 等於 {other} 的長度"),
    "strided": ("an array is not contiguous in memory", "陣列在記憶體中不連續"),
}
_say = Phrasebook(
    in_line=("The slip is in the line shown below. {hint}", "問題出在下面標出的那一行。{hint}"),
    as_if=("Your results match those of a common slip. {hint}", "你的結果和一種常見的疏失一致。{hint}"),
    only_when=(
        "Of the cases tried, it fails only when {corners}.",
        "在試過的測資中，只有{corners}的時候會出錯。",
    ),
    either=(", or ", "，或是 "),
    **_SLIPS,
    **{f"when_{name}": text for name, text in _CORNERS.items()},
)

KINDS, CORNERS = tuple(_SLIPS), tuple(_CORNERS)
ONLY_IN_A_CORNER = "only_in_a_corner"


def hint(kind: str, language: str) -> str:
    return _say(language, kind)


def in_line(kind: str, language: str) -> str:
    return _say(language, "in_line", hint=_say(language, kind))


def as_if(kind: str, language: str) -> str:
    return _say(language, "as_if", hint=_say(language, kind))


def only_when(corners: list[tuple[str, ...]], language: str) -> str:
    texts = (
        _say(language, f"when_{kind}", **dict(zip(("one", "other"), (f"`{name}`" for name in names))))
        for kind, *names in corners
    )
    return _say(language, "only_when", corners=_say(language, "either").join(texts))
