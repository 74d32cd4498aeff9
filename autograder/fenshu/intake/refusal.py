"""Why an upload cannot be used, in words that tell the student what to send instead."""

from fenshu_student.language import Phrasebook

_say = Phrasebook(
    empty=("The upload is empty.", "上傳的內容是空的。"),
    unreadable=("{name} could not be read: {why}.", "無法讀取 {name}：{why}。"),
    too_large=("The upload is larger than {limit} MB.", "上傳的檔案超過 {limit} MB。"),
    unpacks_too_large=("The upload unpacks to more than {limit} MB.", "上傳的檔案解壓縮後超過 {limit} MB。"),
    too_many_files=("The upload holds more than {limit} files.", "上傳的內容超過 {limit} 個檔案。"),
    too_deep=(
        "The upload has more than {limit} levels of folders or archives inside each other.",
        "上傳的資料夾或壓縮檔超過 {limit} 層。",
    ),
    too_much_code=(
        "The upload holds more than {limit} KB or {lines} lines of code.",
        "上傳的程式碼超過 {limit} KB 或 {lines} 行。",
    ),
    broken_zip=(
        "{name} could not be unpacked: it is cut off, damaged, locked, or packed in an unusual way.",
        "{name} 無法解壓縮：檔案不完整、已損毀、設有密碼，或使用了少見的壓縮方式。",
    ),
    broken_notebook=(
        "{name} is not a whole notebook: it is cut off or damaged.",
        "{name} 不是完整的筆記本：檔案被截斷或已損毀。",
    ),
    pdf=("{name} is a PDF, which holds no code that can be run.", "{name} 是 PDF，裡面沒有可以執行的程式。"),
    web_page=("{name} is a web page, not a notebook.", "{name} 是網頁，不是筆記本。"),
    no_code=(
        "The upload holds no notebook and no Python file, only {names}.",
        "上傳的內容裡沒有筆記本或 Python 檔，只有 {names}。",
    ),
    other_assignment=(
        "{name} is for the assignment {theirs}, and this is {ours}.",
        "{name} 是作業 {theirs} 的檔案，但這裡收的是 {ours}。",
    ),
    no_answers=(
        "{name} answers none of the questions of {ours}, such as {example}. Is it for another assignment?",
        "{name} 沒有回答 {ours} 的任何一題（例如 {example}）。是不是傳成別份作業了？",
    ),
    ambiguous=(
        "The upload is ambiguous: {names} hold different answers, and only you know which to grade.",
        "無法判斷要批改哪一份：{names} 的答案不一樣。",
    ),
    several_people=(
        "The upload seems to hold several people's work: {names}. Staff can unpack it, and give the folder.",
        "上傳的內容似乎包含好幾個人的作業：{names}。教師或助教可以先解壓縮，再批改該資料夾。",
    ),
    remedy=(
        "Upload one notebook, or the zip that its last cell exports.",
        "請只上傳一份筆記本，或是它最後一個儲存格匯出的 zip 檔。",
    ),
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
