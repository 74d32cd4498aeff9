"""Plain text as a PDF. It names fonts that every reader has, so none need be installed or embedded."""

import itertools
import textwrap

_COLUMNS, _LINES = 80, 54
_SIGNS = str.maketrans(
    {"✓": "+", "✗": "x", "→": "->", "≈": "~", "≤": "<=", "≥": ">=", "−": "-", "\t": "    "}
)
_CHINESE = "/BaseFont/MSung-Light"
_FONTS = (
    "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    f"<</Type/Font/Subtype/Type0{_CHINESE}/Encoding/UniCNS-UCS2-H/DescendantFonts[5 0 R]>>",
    f"<</Type/Font/Subtype/CIDFontType0{_CHINESE}/DW 1200/FontDescriptor 6 0 R"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering(CNS1)/Supplement 0>>>>",
    "<</Type/FontDescriptor/FontName/MSung-Light/Flags 6/FontBBox[-160 -249 1015 888]"
    "/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 880/StemV 93>>",
)


def text_as_pdf(text: str) -> bytes | None:
    """Gives None if the text has a character that is neither Western European nor Traditional Chinese."""
    text = text.translate(_SIGNS)
    if not all(
        character.encode("cp1252", "ignore") or character.encode("cp950", "ignore") for character in set(text)
    ):
        return None
    lines = [piece for line in text.splitlines() for piece in _wrapped(line)]
    pages = [lines[at : at + _LINES] for at in range(0, len(lines), _LINES)]
    first = 3 + len(_FONTS)
    kids = " ".join(f"{first + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]"
        "/Resources<</Font<</Latin 3 0 R/Chinese 4 0 R>>>>>>",
        *_FONTS,
    ]
    for page in pages:
        stream = f"BT 13.5 TL 57 785 Td\n{' T* '.join(map(_shown, page))}\nET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    return _file(objects)


def _wrapped(line: str) -> list[str]:
    """A Chinese character is as wide as two letters."""
    width = _COLUMNS if all(map(_is_latin, line)) else _COLUMNS // 2
    return textwrap.wrap(line, width) or [""]


def _is_latin(character: str) -> bool:
    return bool(character.encode("cp1252", "ignore"))


def _shown(line: str) -> str:
    """Writes text in hexadecimal, so that none can become an instruction."""
    runs = ((is_latin, "".join(run)) for is_latin, run in itertools.groupby(line, _is_latin))
    return " ".join(
        f"/Latin 10 Tf <{run.encode('cp1252').hex()}> Tj"
        if is_latin
        else f"/Chinese 10 Tf <{run.encode('utf-16-be').hex()}> Tj"
        for is_latin, run in runs
    )


def _file(objects: list[str]) -> bytes:
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + end).encode("ascii")
