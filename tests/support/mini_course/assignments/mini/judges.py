def has_length_five(answer):
    if abs(answer[0] ** 2 + answer[1] ** 2 - 25) > 1e-6:
        return {"en": "Its length is not 5.", "zh-TW": "長度不是 5。"}
    return None
