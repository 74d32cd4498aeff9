"""An image as numbers, and probe A: how far a cat is from itself."""

from collections.abc import Callable

import ipywidgets as widgets
from pictures import CAT, DOG, brighten, flip, shift_right

from fenshu_student import demonstration, live

from .drawing import tile
from .showing import page, paragraph, row, show, slider, table
from .words import speaker


def cat_as_numbers(language: str) -> None:
    say = speaker(language)
    show(
        [
            tile(CAT, say("What you see", "你看到的"), width=2.8),
            tile(CAT, say("What the computer gets", "電腦拿到的"), width=2.8, numbers=True),
        ]
    )


@demonstration
def moved_cat(l1_distance: Callable, language: str) -> None:
    say = speaker(language)
    shift = slider(say("Shift", "平移"), 0, -2, 2, 1)
    light = slider(say("Brighten", "調亮"), 0, 0, 200, 10)
    mirror = widgets.Checkbox(description=say("Flip", "左右翻轉"), indent=False, layout={"width": "auto"})
    known = [
        tile(CAT, say("Training image: cat", "訓練影像：貓")),
        tile(DOG, say("Training image: dog", "訓練影像：狗")),
    ]

    def view() -> str:
        query = brighten(shift_right(flip(CAT) if mirror.value else CAT, int(shift.value)), int(light.value))
        to_cat, to_dog, apart = (
            float(l1_distance(a, b)) for a, b in [(query, CAT), (query, DOG), (CAT, DOG)]
        )
        distances = table(
            [say("Pair", "比較對象"), say("Your L1 distance", "你的 L1 距離")],
            [
                (say("query ↔ cat", "查詢影像 ↔ 貓"), f"{to_cat:,.0f}"),
                (say("query ↔ dog", "查詢影像 ↔ 狗"), f"{to_dog:,.0f}"),
                (say("cat ↔ dog", "貓 ↔ 狗"), f"{apart:,.0f}"),
            ],
        )
        if to_cat <= to_dog:
            verdict = say("✓ The nearest neighbour is the cat.", "✓ 最近鄰是貓。")
        else:
            verdict = say("✗ The nearest neighbour is the dog!", "✗ 最近鄰變成狗了！")
        changed = tile(query, say("Query: your changed cat", "查詢影像：你改過的貓"))
        remark = say(
            "It is the same cat, yet it is now farther from itself than the original is from the dog.",
            "明明是同一隻貓，它和原圖的距離卻超過了原圖和狗的距離。",
        )
        words = paragraph(verdict, strong=True) + paragraph(remark) * (to_cat > apart)
        return page([changed, *known], distances + words)

    live(view, row(shift, light, mirror))
