"""Words in the student's language."""

from collections.abc import Callable

Say = Callable[[str, str], str]


def speaker(language: str) -> Say:
    """A function that takes the English and the Traditional Chinese, and returns one of them."""
    return lambda english, chinese: chinese if language == "zh-TW" else english


def class_names(say: Say) -> list[str]:
    return [say("cat", "貓"), say("dog", "狗"), say("ship", "船")]
