"""Every caption and label, in English and in Traditional Chinese."""

from html import escape
from typing import Any

_E_IN, _E_OUT = "<i>E</i><sub>in</sub>", "<i>E</i><sub>out</sub>"

WORDS = {
    "the_problem": {
        "en": "Orange ○ is +1 and blue × is −1. Left: three lines try, and each has both kinds on one side. "
        "Right: one circle is enough.",
        "zh-TW": "橘色 ○ 是 +1，藍色 × 是 −1。左：三條直線都失敗了，總有一側混著兩種點。右：一個圓就夠了。",
    },
    "journey": {
        "en": "Each point keeps its label and heads for where your <code>phi_circle</code> puts it.",
        "zh-TW": "每個點都帶著原來的標籤，朝你的 <code>phi_circle</code> 算出的位置前進。",
    },
    "journey_done": {
        "en": "In Z the green circle has become straight. Drag the slider back to watch the plane unfold.",
        "zh-TW": "到了 Z 空間，綠色的圓變直了。把滑桿往回拉，看平面怎麼攤開。",
    },
    "best_line": {
        "en": "Your functions tried {count:,} lines in X. The best (left) has {E_in} = <b>{line:.2f}</b>; "
        "its mistakes are boxed. The weights (0.6, −1, −1) in Z (right) have {E_in} = <b>{circle:.2f}</b>.",
        "zh-TW": "你的函式在 X 空間試了 {count:,} 條直線，最好的一條（左）{E_in} = <b>{line:.2f}</b>，"
        "方框是分錯的點。改用 Z 空間的權重 (0.6, −1, −1)（右），{E_in} = <b>{circle:.2f}</b>。",
    },
    "verdict": {
        "en": "Your <code>boundary_kind</code> says <b>{kind}</b>, and {E_in} = <b>{error:.2f}</b>.",
        "zh-TW": "你的 <code>boundary_kind</code> 回答 <b>{kind}</b>，{E_in} = <b>{error:.2f}</b>。",
    },
    "kind_circle": {
        "en": "A circle. Flip all three signs: the curve stays and the colours swap.",
        "zh-TW": "這是圓。把三個權重都變號，曲線不動，兩側的顏色對調。",
    },
    "kind_ellipse": {
        "en": "An ellipse. Which weight makes it wider, and which makes it taller?",
        "zh-TW": "這是橢圓。哪個權重會讓它變寬？哪個會讓它變高？",
    },
    "kind_hyperbola": {
        "en": "A hyperbola. Its two branches come from a single line in Z, and may lie outside the view.",
        "zh-TW": "這是雙曲線。兩個分支來自 Z 空間的同一條直線，有時會落在畫面之外。",
    },
    "kind_constant": {
        "en": "No boundary. The line in Z stays in the grey zone, where no point can land.",
        "zh-TW": "沒有邊界。Z 空間的直線整條都在灰色地帶，而沒有任何點到得了那裡。",
    },
    "any_quadratic": {
        "en": "The score is positive in the orange region and negative in the blue one.",
        "zh-TW": "橘色區域的分數為正，藍色區域的分數為負。",
    },
    "six_numbers": {
        "en": "Nothing to draw: the weights must be a list of six finite numbers.",
        "zh-TW": "畫不出來：權重必須是由六個有限數值組成的串列。",
    },
    "your_boundary": {
        "en": "Green dashes: the target. Black: the boundary from your <code>{name}</code>, "
        "if any is in view. The score is positive where it is orange.",
        "zh-TW": "綠色虛線是目標；黑線是你的 <code>{name}</code> 畫出的邊界（如果在畫面內），"
        "橘色區域的分數為正。",
    },
    "target_only": {"en": "Green dashes: the target. ", "zh-TW": "綠色虛線是目標。"},
    "not_weights": {
        "en": "Your <code>{name}</code> did not return one finite weight for each column.",
        "zh-TW": "你的 <code>{name}</code> 沒有為每個特徵各回傳一個有限的權重。",
    },
    "with_points": {"en": "<b>Trained on {count} points.</b> ", "zh-TW": "<b>{count} 個點</b>："},
    "pla_separated": {
        "en": "Your <code>pla</code> separated them: {E_in} = <b>{error:.2f}</b>.",
        "zh-TW": "你的 <code>pla</code> 把它們分開了，{E_in} = <b>{error:.2f}</b>。",
    },
    "pla_gave_up": {
        "en": "Your <code>pla</code> gave up with mistakes left (boxed): {E_in} = <b>{error:.2f}</b>.",
        "zh-TW": "你的 <code>pla</code> 放棄了，還留著分錯的點（方框），{E_in} = <b>{error:.2f}</b>。",
    },
    "no_line_exists": {
        "en": "Failing on the last set is no bug: no line separates it, so a mistake always remains.",
        "zh-TW": "最後一組失敗不是程式的錯：沒有直線分得開它，所以永遠會有分錯的點。",
    },
    "least_squares": {
        "en": "The same <code>least_squares</code> twice. With the plain inputs (left), {E_in} = "
        "<b>{line:.2f}</b>. After your <code>phi2</code> (right), {E_in} = <b>{quadratic:.2f}</b>.",
        "zh-TW": "同一個 <code>least_squares</code> 用了兩次。直接用原始輸入（左），"
        "{E_in} = <b>{line:.2f}</b>；先經過你的 <code>phi2</code>（右），{E_in} = <b>{quadratic:.2f}</b>。",
    },
    "progress": {"en": "X → Z (%)", "zh-TW": "搬移進度（%）"},
    "center_across": {"en": "Centre x₁", "zh-TW": "圓心 x₁"},
    "center_up": {"en": "Centre x₂", "zh-TW": "圓心 x₂"},
    "radius": {"en": "Radius", "zh-TW": "半徑"},
    "degree": {"en": "Degree Q", "zh-TW": "次數 Q"},
    "training_size": {"en": "Points N", "zh-TW": "資料量 N"},
    "tradeoff": {
        "en": "Degree {degree} has {count} weights: {E_in} = <b>{e_in:.3f}</b>, "
        "{E_out} = <b>{e_out:.3f}</b>. The lowest {E_out} is at degree <b>{best}</b>.<br>"
        "Left: one training set and its boundary. Right: averages over {trials} training sets. "
        "The dotted line is the share of flipped labels.",
        "zh-TW": "次數為 {degree} 時有 {count} 個權重：{E_in} = <b>{e_in:.3f}</b>，"
        "{E_out} = <b>{e_out:.3f}</b>。{E_out} 在次數為 <b>{best}</b> 時最低。<br>"
        "左：其中一組訓練資料和學到的邊界。"
        "右：{trials} 組訓練資料的平均，點線是標籤被翻轉的比例。",
    },
}


def say(key: str, language: str, **values: Any) -> str:
    """HTML. Text among the values stays text, since it may come from the student's code."""
    safe = {name: escape(value) if isinstance(value, str) else value for name, value in values.items()}
    unbreakable = WORDS[key][language].replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
    return unbreakable.format(E_in=_E_IN, E_out=_E_OUT, **safe)
