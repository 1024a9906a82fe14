"""The fonts of a PDF: which characters they have, and which of them a text needs."""

import re
import string
import unicodedata
from functools import cache
from pathlib import Path

import uharfbuzz
from fpdf import FPDF
from fpdf.fonts import TTFFont

FOLDER = Path(__file__).parents[1] / "fonts"
COMMON, EAST_ASIAN = "DejaVuSans", "wqy-microhei"
SCRIPTS = {file.stem.split("-")[0].removeprefix("NotoSans").upper(): file for file in FOLDER.glob("Noto*-Regular.ttf")}
"""By the word with which Unicode's names for their letters begin."""
INVISIBLE = re.compile("[\u061c\u200b-\u200f\u202a-\u202c\u2066-\u2069]")
"""These steer joining and direction. The two that would turn letters round are left out, so that they show."""


def legible(text: str) -> str:
    """A character that no font has becomes its number, as in "[U+20BB7]"."""
    lines = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text)).replace("\t", " ")
    return "".join(letter if _can_be_set(letter) else f"[U+{ord(letter):04X}]" for letter in lines)


def family_for(text: str) -> str:
    """A script's own font leads, so that a joiner is shaped with the letters on either side of it."""
    return next(filter(None, map(_script_of, text)), COMMON)


def add_fonts(pdf: FPDF, letters: set[str], scratch: Path) -> None:
    """Only those that these letters need. `scratch` must last until the PDF is written."""
    common = set(filter(_is_common, letters | set(string.digits + " ")))  # the digits are for page numbers
    pdf.add_font(COMMON, "", _subset(f"{COMMON}.ttf", common, scratch))
    pdf.add_font(COMMON, "B", _subset(f"{COMMON}-Bold.ttf", common, scratch))
    families = [COMMON, *sorted({*map(_script_of, letters)} - {""})]
    for script in families[1:]:
        bold = SCRIPTS[script].with_name(SCRIPTS[script].name.replace("Regular", "Bold"))
        pdf.add_font(script, "", SCRIPTS[script])
        pdf.add_font(script, "B", bold if bold.exists() else SCRIPTS[script])
    if east_asian := set(filter(_is_east_asian, letters)):
        pdf.add_font(EAST_ASIAN, "", _subset(f"{EAST_ASIAN}.ttc", east_asian, scratch))
        families.append(EAST_ASIAN)
    for font in pdf.fonts.values():
        if isinstance(font, TTFFont):
            font.ttfont.recalcBBoxes = False  # which would unpack every glyph to write it
    pdf.set_fallback_fonts(families, exact_match=False)


def _subset(name: str, letters: set[str], scratch: Path) -> Path:
    """fpdf2 would take 10 MB to read the whole of DejaVu, and 46 MB for Chinese."""
    wanted = uharfbuzz.SubsetInput()
    wanted.unicode_set.update(set(map(ord, letters)))
    wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING
    (file := (scratch / name).with_suffix(".ttf")).write_bytes(wanted.subset(_face(name)).blob.data)
    return file


@cache
def _script_of(letter: str) -> str:
    script = re.split("[ -]", unicodedata.name(letter, ""))[0]
    return script if script in SCRIPTS and ord(letter) in _letters_of(SCRIPTS[script].name) else ""


@cache
def _can_be_set(letter: str) -> bool:
    if letter == "\n" or INVISIBLE.match(letter):
        return True
    shows = letter.isprintable() or unicodedata.category(letter) == "Zs"
    return shows and bool(_is_common(letter) or _script_of(letter) or _is_east_asian(letter))


def _is_common(letter: str) -> bool:
    """DejaVu's Arabic is left out: it lacks some of Urdu's letters, and a word in two fonts would not be joined."""
    return not _script_of(letter) and ord(letter) in _letters_of(f"{COMMON}.ttf")


def _is_east_asian(letter: str) -> bool:
    """Or is in that font alone."""
    elsewhere = letter.isascii() or _is_common(letter) or _script_of(letter)
    return not elsewhere and ord(letter) in _letters_of(f"{EAST_ASIAN}.ttc")


@cache
def _letters_of(name: str) -> uharfbuzz.Set:
    return _face(name).unicodes


def _face(name: str) -> uharfbuzz.Face:
    return uharfbuzz.Face(uharfbuzz.Blob.from_file_path(FOLDER / name))
