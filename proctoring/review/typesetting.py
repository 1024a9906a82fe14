"""Users' text in a PDF: never markup, and never a silent blank or a name printed backwards."""

import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby
from xml.sax.saxutils import escape

from anyascii import anyascii
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=9, leading=13, spaceAfter=4)
SMALL = ParagraphStyle("small", BODY, fontSize=7, leading=10, textColor="#445054")
STRONG = ParagraphStyle("strong", BODY, fontName=BOLD, spaceBefore=6, spaceAfter=2, keepWithNext=True)
HEADING = ParagraphStyle("heading", STRONG, fontSize=12, leading=16, spaceBefore=14, spaceAfter=5, textColor="#11605b")
TITLE = ParagraphStyle("title", HEADING, fontSize=17, leading=22, spaceBefore=0)


@cache
def load_fonts() -> frozenset[int]:
    """Returns the characters that both weights have."""
    regular, bold = (TTFont(name, files("proctoring") / f"fonts/{name}.ttf") for name in (REGULAR, BOLD))
    for font in (regular, bold):
        pdfmetrics.registerFont(font)
    return frozenset(regular.face.charToGlyph) & frozenset(bold.face.charToGlyph)


def legible(text: str) -> str:
    """What cannot be set is spelled in Latin letters, then given exactly, as in "WangWei [U+738B U+4F1F]"."""
    parts = []
    for can_be_set, run in groupby(unicodedata.normalize("NFC", text), _can_be_set):
        letters = "".join(run)
        codes = "" if can_be_set else " ".join(f"U+{ord(letter):04X}" for letter in letters)
        parts.append(f"{''.join(filter(str.isprintable, anyascii(letters)))} [{codes}]" if codes else letters)
    return "".join(parts)


def paragraph(text: object, style: ParagraphStyle = BODY) -> Paragraph:
    return Paragraph(escape(legible(str(text))).replace("\n", "<br/>"), style)


def _can_be_set(letter: str) -> bool:
    """The font has Arabic and Hebrew, but ReportLab would set them unjoined and from the left."""
    if letter in "\n\t\N{NO-BREAK SPACE}":
        return True
    leftward = unicodedata.bidirectional(letter) in {"R", "AL", "AN"}
    return letter.isprintable() and not leftward and ord(letter) < 0x10000 and ord(letter) in load_fonts()
