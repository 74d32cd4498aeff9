"""Why an upload cannot be used, in words that tell the student what to send instead."""

from fenshu_student.language import Phrasebook

_say = Phrasebook(
    empty="The upload is empty.",
    unreadable="{name} could not be read: {why}.",
    too_large="The upload is larger than {limit} MB.",
    unpacks_too_large="The upload unpacks to more than {limit} MB.",
    too_many_files="The upload holds more than {limit} files.",
    too_deep="The upload has more than {limit} levels of folders or archives inside each other.",
    too_much_code="The upload holds more than {limit} KB or {lines} lines of code.",
    broken_zip="{name} could not be unpacked: it is cut off, damaged, locked, or packed in an unusual way.",
    broken_notebook="{name} is not a whole notebook: it is cut off or damaged.",
    pdf="{name} is a PDF, which holds no code that can be run.",
    web_page="{name} is a web page, not a notebook.",
    no_modules="The upload has none of the files that hold your answers: {names}.",
    no_code="The upload holds no notebook and no Python file, only {names}.",
    other_assignment="{name} is for the assignment {theirs}, and this is {ours}.",
    no_answers="{name} answers none of the questions of {ours}, such as {example}. Is it for another assignment?",
    ambiguous="The upload is ambiguous: {names} hold different answers, and only you know which to grade.",
    several_people="The upload seems to hold several people's work: {names}. Staff can unpack it, and give the folder.",
    remedy="Upload one notebook, or the zip that its last cell exports.",
)


class Rejected(Exception):
    def __init__(self, reason: str, /, **fields: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.fields = {key: _shortened(str(value)) for key, value in fields.items()}

    def message(self, language: str) -> str:
        return f"{_say(language, self.reason, **self.fields)} {_say(language, 'remedy')}"


def _shortened(text: str) -> str:
    text = "".join(character if character.isprintable() else "?" for character in text[:301])
    return text if len(text) <= 300 else text[:300] + "…"
