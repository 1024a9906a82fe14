"""Paragraphs, rows and drawings as pages of a PDF, in the reader's direction. Text is never read as markup.

fpdf2 orders the text and breaks its lines, and HarfBuzz shapes it. Lengths are in points, and `x` counts from the
margin at which the reader's lines begin.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, cast

from fpdf import FPDF
from fpdf.bidi import auto_detect_base_direction
from fpdf.enums import TextDirection
from PIL import Image

from proctoring.languages.readers import current_locale
from proctoring.review import fonts

MARGIN, WIDTH = 54, 487
GUTTER = 8
UNBROKEN = 270
"""A block of up to this height is never split between pages."""


class Style(NamedTuple):
    size: int = 9
    leading: int = 14
    before: int = 2
    after: int = 2
    bold: bool = False
    """Also keeps it on the page of what follows."""
    colour: str = "#000000"


BODY = Style()
SMALL = Style(7, 10, 0, 0, colour="#445054")
STRONG = Style(before=6, after=0, bold=True)
HEADING = Style(12, 17, 14, 3, True, "#11605b")
TITLE = Style(17, 24, 0, 3, True, "#11605b")


class Paragraph:
    def __init__(self, text: object, style: Style = BODY, quoted: bool = False) -> None:
        """Each line of a `quoted` one runs in its own direction, whoever reads it."""
        self.text, self.style, self.quoted = fonts.legible(str(text)), style, quoted


class Jpeg:
    def __init__(self, data: bytes, widest: float) -> None:
        width, height = Image.open(BytesIO(data)).size
        scale = min(widest / width, widest * 3 / 4 / height)
        self.data, self.width, self.height = data, width * scale, height * scale


@dataclass(frozen=True)
class Row:
    """Only its last cell may run over a page."""

    cells: Sequence[Sequence[Paragraph | Jpeg]]
    widths: Sequence[float]
    ruled: bool = False


@dataclass(frozen=True)
class Drawing:
    height: float
    boxes: list[tuple[float, float, float, float, str]] = field(default_factory=list)
    """x, y, width, height and colour."""
    labels: list[tuple[float, float, float, Paragraph]] = field(default_factory=list)
    """x, y and width."""


Block = Paragraph | Jpeg | Row | Drawing


def isolated(text: object) -> str:
    """So that a name in another direction does not reorder the words around it."""
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


def typeset(blocks: Sequence[Block], title: str, footer: str) -> bytearray:
    pdf = _Pages(title, Paragraph(footer, SMALL))
    letters = {letter for block in (*blocks, pdf.foot) for text in _texts(block) for letter in text}
    with TemporaryDirectory() as scratch:
        fonts.add_fonts(pdf, letters, Path(scratch))
        pdf.add_page()
        needs = [min(pdf.height_of(block, WIDTH), UNBROKEN) for block in blocks]
        for index, block in reversed(list(enumerate(blocks[:-1]))):
            if isinstance(block, Paragraph) and block.style.bold:
                needs[index] += needs[index + 1]
        for block, need in zip(blocks, needs, strict=True):
            if need < pdf.eph and pdf.will_page_break(need):
                pdf.add_page()
            pdf.place(block, 0, WIDTH)
        return pdf.output()


def _texts(block: Block) -> Iterator[str]:
    if isinstance(block, Paragraph):
        yield block.text
    elif isinstance(block, Row):
        yield from (text for cell in block.cells for part in cell for text in _texts(part))
    elif isinstance(block, Drawing):
        yield from (label.text for *_place, label in block.labels)


class _Pages(FPDF):
    def __init__(self, title: str, foot: Paragraph) -> None:
        super().__init__(unit="pt", format="A4")
        self.foot, self.leftward = foot, current_locale().text_direction == "rtl"
        self.c_margin = 0
        self.set_margin(MARGIN)
        self.alias_nb_pages("")  # or "{nb}" in a reply would become the number of pages
        self.set_title(title)
        self.set_author("Sameface")
        self.set_lang(str(current_locale()).replace("_", "-"))

    def footer(self) -> None:
        shaping = self.text_shaping
        for paragraph, x, width in (self.foot, 0, WIDTH - 20), (Paragraph(self.page, SMALL), WIDTH - 15, 20):
            self.set_y(-36)
            self.place(paragraph, x, width)
        self.text_shaping = shaping

    def height_of(self, block: Block, width: float) -> float:
        if isinstance(block, Paragraph):
            return block.style.before + self._write(block, 0, width, dry_run=True) + block.style.after
        if isinstance(block, Row):
            cells = zip(block.cells, block.widths, strict=False)
            return max(sum(self.height_of(part, wide - GUTTER) for part in cell) for cell, wide in cells)
        return block.height + GUTTER

    def place(self, block: Block, x: float, width: float) -> None:
        top = self.y
        if isinstance(block, Paragraph):
            self.y += block.style.before
            self._write(block, x, width)
            self.y += block.style.after
        elif isinstance(block, Row):
            self._place_row(block)
        elif isinstance(block, Jpeg):
            self.image(block.data, self._left(x, block.width), top + GUTTER - 2, block.width, block.height)
            self.y = top + block.height + GUTTER
        else:
            for x, y, wide, high, colour in block.boxes:
                self.set_fill_color(colour)
                self.rect(self._left(x, wide), top + y, wide, high, "F")
            for x, y, wide, label in block.labels:
                self.y = top + y
                self.place(label, x, wide)
            self.y = top + block.height + GUTTER

    def _place_row(self, row: Row) -> None:
        top, ends = self.y, []
        for index, cell in enumerate(row.cells):
            self.y = top
            for part in cell:
                self.place(part, sum(row.widths[:index]), row.widths[index] - GUTTER)
            ends.append((self.page, self.y))
        self.y = max(ends)[1]
        if row.ruled:
            self.set_draw_color("#d3d3d3")
            self.line(MARGIN, self.y, MARGIN + WIDTH, self.y)

    def _write(self, paragraph: Paragraph, x: float, width: float, dry_run: bool = False) -> float:
        """Returns its height."""
        style, height = paragraph.style, 0.0
        for line in paragraph.text.split("\n"):
            has_leftward = any(unicodedata.bidirectional(letter) in {"R", "AL", "AN"} for letter in line)
            if paragraph.quoted:
                leftward = at_right = auto_detect_base_direction(line) == TextDirection.RTL
            else:
                leftward, at_right = self.leftward and has_leftward, self.leftward
            family = fonts.family_for(line)
            # Shaping is slow, and most lines have no use for it.
            shaped = has_leftward or family != fonts.COMMON or any(unicodedata.category(it)[0] == "M" for it in line)
            self.set_font(family, "B" if style.bold else "", style.size)
            self.set_text_color(style.colour)
            self.set_text_shaping(shaped, direction="rtl" if leftward else "ltr")
            self.x = self._left(x, width)
            text, align = line if shaped else fonts.INVISIBLE.sub("", line), "R" if at_right else "L"
            taken = self.multi_cell(width, style.leading, text, align=align, dry_run=dry_run, output="HEIGHT")
            height += cast("float", taken)
        return height

    def _left(self, x: float, width: float) -> float:
        return MARGIN + (WIDTH - x - width if self.leftward else x)
